"""Each part of a design in a few words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.template.defaultfilters import date, truncatechars
from django.utils import timezone

import recommender
from studies.console.builder.edits import comparable
from studies.console.builder.fields import field_for
from studies.console.builder.vocabulary import choice_label, explainer_label, label_of, ranker_label
from studies.plurals import counted
from studies.protocol import Condition, Protocol
from studies.protocol.base import one_or_many
from studies.protocol.factors import SETTINGS, Settings
from studies.protocol.fields import as_text
from studies.protocol.languages import english_name
from studies.protocol.lists import ListSettings
from studies.protocol.orders import balanced_latin_square, between_subjects, counterbalanced
from studies.protocol.questions import Item
from studies.protocol.reference import Setting, settings_of
from studies.protocol.steps import Asking, PairedRating, Reading, Step, StyleRating, Timed, TrialSeries

ALWAYS_SUMMED_UP = ("show", "placement", "explainer", "ranker", "start_from_interests", "same_for_all")


class Scheme(NamedTuple):
    name: str
    label: str
    detail: str
    in_use: bool


def ending(step: Timed) -> str:
    if step.ends_by == "date":
        return f"until {date(timezone.localtime(step.date), 'j M Y, H:i e')}"
    if step.ends_by == "researcher":
        return "until you end it"
    amount = counted(step.amount or 0, step.ends_by.replace("-", " ").removesuffix("s"))
    return f"for {amount}" if step.ends_by == "readers" else amount


def step_summary(step: Step) -> str:
    return _joined(_gist(step), _only_when(step.when))


def _gist(step: Step) -> str:
    if isinstance(step, Reading):
        notes = [ending(step), "choosing" if step.task == "choose" else "", "with ratings" if step.question else ""]
        return _joined(*notes, f"“{step.condition}” for everyone" if step.condition else "")
    if isinstance(step, Timed):
        return ending(step)
    if isinstance(step, TrialSeries):
        return _joined(counted(step.trials_planned, "trial"), counted(len(step.items), "question"))
    if isinstance(step, Asking):
        return counted(len(step.items), "question")
    if isinstance(step, PairedRating | StyleRating):
        return f"{counted(len(step.styles), 'style')}, {counted(step.trials_per_style, 'trial')} each"
    return truncatechars(step.title or step.text, 70)


def item_summary(item: Item) -> str:
    return _joined(
        item.name,
        choice_label("kind", item.kind),
        f"scale {item.scale}" if item.scale else "",
        "reverse-keyed" if item.reverse else "",
        "" if item.required else "optional",
        choice_label("check", item.check).lower() if item.check else "",
        _only_when(item.when),
    )


def condition_summary(condition: Condition) -> str:
    ranker = "a fixed list" if condition.is_fixed else f"ranked by {ranker_label(condition.ranker)}"
    rest = _settings({name: value for name, value in _changed(condition).items() if name not in ALWAYS_SUMMED_UP})
    if condition.show == "none":
        return _joined("No explanation", ranker, rest)
    look = f"{choice_label('show', condition.show)} {choice_label('placement', condition.placement).lower()}"
    return _joined(look, "" if condition.says else _origin_of_reasons(condition), ranker, rest)


def list_summary(cell: Condition, cells: Sequence[Condition]) -> str:
    """How its list differs from the others', which a sample card cannot show."""
    varied = [name for name in ListSettings.model_fields if any(getattr(c, name) != getattr(cell, name) for c in cells)]
    return _settings({name: getattr(cell, name) for name in varied if getattr(cell, name)})


def settings_summary(part: Settings) -> str:
    return _settings(part.settings)


def _origin_of_reasons(condition: Condition) -> str:
    installed = condition.ranker in recommender.rankers() and condition.explainer in recommender.explainers()
    if installed and not recommender.after_the_fact(condition.ranker, condition.explainer):
        return "the ranker's own reasons"
    return explainer_label(condition.explainer)


def _changed(condition: Condition) -> dict[str, Any]:
    return condition.model_dump(include=set(SETTINGS), exclude_defaults=True)


def _settings(values: Mapping[str, Any]) -> str:
    described = settings_of(Condition)
    return _joined(*(f"{label_of(described[name])}: {_value(described[name], values[name])}" for name in values))


def _value(setting: Setting, value: Any) -> str:
    if setting.name in ("ranker", "explainer"):
        return ranker_label(value) if setting.name == "ranker" else explainer_label(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if setting.choices or setting.name == "paths":
        return ", ".join(choice_label(setting.name, each) for each in one_or_many(value)) or "none"
    words = field_for(setting).prepare_value(value)
    return truncatechars("; ".join(as_text(words).splitlines()), 80) or "none"


def setting_summaries(protocol: Protocol) -> list[tuple[str, str, str]]:
    """Each settings page's name, heading and gist."""
    recruitment, pool, plan = protocol.recruitment, protocol.pool, protocol.analysis
    limits = _joined(
        counted(pool.size, "article") if pool.size else "",
        ", ".join(pool.categories),
        f"up to {counted(pool.max_age_days, 'day')} old" if pool.max_age_days else "",
    )
    cap = f"up to {recruitment.cap}" if recruitment.cap else ""
    finishers = f"{counted(number, 'finisher')} in each group" if (number := recruitment.finishers_per_group) else ""
    reworded = f"{counted(len(protocol.wording), 'sentence')} of your own" if protocol.wording else "Standard sentences"
    language = english_name(protocol.language)
    return [
        ("basics", "Basics", _joined(protocol.collection, language, protocol.time_zone)),
        ("recruitment", "Recruitment", _joined(choice_label("source", recruitment.source), finishers, cap)),
        ("evidence", "Evidence", choice_label("background", protocol.evidence.background)),
        ("wording", "Explanation wording", reworded),
        ("pool", "Article pool", limits or "The whole collection"),
        ("analysis", "Analysis plan", _joined(choice_label("outcome", plan.outcome), plan.scale or "")),
        (
            "hypotheses",
            "Hypotheses",
            counted(len(plan.hypotheses), "hypothesis", "hypotheses") if plan.hypotheses else "None stated",
        ),
    ]


def schemes(protocol: Protocol) -> list[Scheme]:
    if protocol.person_factors:
        from_factors = Scheme("crossed", "From the factors", "every cell, every order", in_use=False)
        return [] if protocol.groups[0].crossed else [from_factors]
    conditions, phases = comparable(protocol), len(protocol.phases)
    if len(conditions) < 2:
        return []
    size, orders = len(conditions), sorted(group.order for group in protocol.groups)
    between = sorted(group.order for group in between_subjects(conditions, phases))
    within = sorted(group.order for group in counterbalanced(conditions, phases))
    added = f"; adds {counted(size - phases, 'phase')}" if phases < size else ""
    return [
        Scheme("between", "Between subjects", f"{size} groups, one condition each", phases > 0 and orders == between),
        Scheme(
            "counterbalanced",
            "AB/BA" if size == 2 else "Balanced Latin square",
            f"{len(balanced_latin_square(size))} groups, each meets all{added}",
            phases >= size and orders == within,
        ),
    ]


def _only_when(rules: list[str]) -> str:
    return f"only when {' and '.join(rules)}" if rules else ""


def _joined(*notes: str) -> str:
    return " · ".join(filter(None, notes))
