"""Each part of a design in a few words."""

from typing import NamedTuple

from django.template.defaultfilters import date, truncatechars
from django.utils import timezone

import recommender
from studies.console.builder.edits import comparable
from studies.console.builder.vocabulary import choice_label
from studies.plurals import counted
from studies.protocol import Condition, Protocol
from studies.protocol.orders import balanced_latin_square, between_subjects, counterbalanced
from studies.protocol.questions import Item
from studies.protocol.steps import PairedRating, Questionnaire, Reading, Step, StyleRating, Timed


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
    if isinstance(step, Reading):
        notes = [ending(step), "choosing" * (step.task == "choose"), "with ratings" * bool(step.question)]
        return _joined(*notes, f"“{step.condition}” for everyone" if step.condition else "")
    if isinstance(step, Timed):
        return ending(step)
    if isinstance(step, Questionnaire):
        return _joined(counted(len(step.items), "question"), _only_in(step.conditions))
    if isinstance(step, PairedRating | StyleRating):
        return f"{counted(len(step.styles), 'style')}, {counted(step.trials_per_style, 'trial')} each"
    return truncatechars(step.title or step.text, 70)


def item_summary(item: Item) -> str:
    return _joined(
        item.name,
        choice_label("kind", item.kind),
        f"scale {item.scale}" if item.scale else "",
        "reverse-keyed" * item.reverse,
        "optional" * (not item.required),
        choice_label("check", item.check).lower() if item.check else "",
        _only_in(item.conditions),
    )


def condition_summary(condition: Condition) -> str:
    ranker = f"ranked by {recommender.rankers()[condition.ranker].label}"
    if condition.show == "none":
        return _joined("No explanation", ranker)
    look = f"{choice_label('show', condition.show)} {choice_label('placement', condition.placement).lower()}"
    return _joined(look, recommender.explainers()[condition.explainer].label.partition(":")[0], ranker)


def setting_summaries(protocol: Protocol) -> list[tuple[str, str, str]]:
    """Each settings page's name, heading and gist."""
    recruitment, pool, plan = protocol.recruitment, protocol.pool, protocol.analysis
    limits = _joined(
        counted(pool.size, "article") if pool.size else "",
        ", ".join(pool.categories),
        f"up to {counted(pool.max_age_days, 'day')} old" if pool.max_age_days else "",
    )
    cap = f"up to {recruitment.cap}" if recruitment.cap else ""
    reworded = f"{counted(len(protocol.wording), 'sentence')} of your own" if protocol.wording else "Standard sentences"
    language = choice_label("language", protocol.language)
    return [
        ("basics", "Basics", _joined(protocol.collection, language, protocol.time_zone)),
        ("recruitment", "Recruitment", _joined(choice_label("source", recruitment.source), cap)),
        ("evidence", "Evidence", choice_label("background", protocol.evidence.background)),
        ("wording", "Explanation wording", reworded),
        ("pool", "Article pool", limits or "The whole collection"),
        ("analysis", "Analysis plan", _joined(choice_label("outcome", plan.outcome), plan.scale or "")),
    ]


def schemes(protocol: Protocol) -> list[Scheme]:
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


def _only_in(conditions: list[str]) -> str:
    return f"only in {', '.join(conditions)}" if conditions else ""


def _joined(*notes: str) -> str:
    return " · ".join(filter(None, notes))
