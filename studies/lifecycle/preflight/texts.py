"""Whether the steps' rules, fields and pictures can work."""

from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from studies.lifecycle.preflight.finding import Finding, fault, warning
from studies.participation.fields import design_fields
from studies.participation.rendering import pictures_in
from studies.protocol import Protocol
from studies.protocol.fields import Chosen, field_name, mentioned
from studies.protocol.pictures import OWN_PICTURE
from studies.protocol.rules import Comparison, fields_of, parse
from studies.protocol.steps import (
    Asking,
    BaseStep,
    Consent,
    DailyQuestions,
    OutsideSurvey,
    Questionnaire,
    Reading,
    Step,
    TrialSeries,
)


def check(protocol: Protocol) -> Iterator[Finding]:
    for index, step in enumerate(protocol.steps):
        yield from _fields(protocol, step, index)
        yield from _pictures(step)


def _fields(protocol: Protocol, step: Step, index: int) -> Iterator[Finding]:
    known = set() if isinstance(step, Consent) else known_at(protocol, _last_asked(protocol, step, index))
    yield from _rules(protocol, step, step.when, known)
    yield from _mentions(step, mentioned(f"{step.title}\n{step.text}"), known)
    if isinstance(step, OutsideSurvey):
        yield from _mentions(step, mentioned(step.address), known | {"return_link"})
    if isinstance(step, TrialSeries):
        yield from _mentions(step, mentioned(step.preference), known)
        texts = "\n".join(f"{stimulus.title}\n{stimulus.text}" for stimulus in step.stimuli)
        yield from _mentions(step, mentioned(texts), known | _of_trials(protocol, step))
        if step.shows == "one":  # a question about a pair has the fields of neither
            known |= _of_trials(protocol, step)
    if asks_about_articles(step):
        return
    for item in step.items if isinstance(step, Asking) else ():
        yield from _rules(protocol, step, item.when, known)
        yield from _mentions(step, sorted(item.fields_used.difference(fields_of(item.when))), known)
        if isinstance(step, Questionnaire):
            known |= item.fields_given


def asks_about_articles(step: BaseStep) -> bool:
    """Whether its questions can also use an article's columns, so that they are checked with the cards."""
    return isinstance(step, Reading) or (
        isinstance(step, TrialSeries) and (step.source, step.shows) == ("cards", "one")
    )


def _last_asked(protocol: Protocol, step: Step, index: int) -> int:
    """Daily questions come up in their phases, wherever they stand among the steps."""
    if not isinstance(step, DailyQuestions):
        return index
    phases = (at for at, each in enumerate(protocol.steps) if isinstance(each, Reading) and step.runs_in(each))
    return max(phases, default=index)


def known_at(protocol: Protocol, index: int) -> set[str]:
    asked = [step for step in protocol.steps[:index] if isinstance(step, Questionnaire)]
    return {
        "participant",
        *protocol.recruitment.link_fields,
        *design_fields(protocol, protocol.groups[0].name, index, ""),
        *(name for step in asked for item in step.items for name in item.fields_given),
    }


def _of_trials(protocol: Protocol, step: TrialSeries) -> set[str]:
    drawn = {name for condition in protocol.conditions for name in condition.draw}
    drawn |= {name for factor in protocol.factors for level in factor.levels for name in level.settings.get("draw", ())}
    named = {*drawn, *(factor.name for factor in protocol.card_factors), "stimulus", "title"}
    return {*map(field_name, named), *(name for stimulus in step.stimuli for name in stimulus.columns)}


def _mentions(step: Step, names: list[str], known: set[str]) -> Iterator[Finding]:
    if unknown := [name for name in names if name not in known]:
        problem = f"“{step.name}” has {{{unknown[0]}}}, which is no field at that point, so it stays as typed."
        report = fault if isinstance(step, OutsideSurvey) else warning
        yield report(problem, _choose_from(known), step)


def _rules(protocol: Protocol, step: Step, rules: list[str], known: set[str]) -> Iterator[Finding]:
    if unknown := [name for name in fields_of(rules) if name not in known]:
        problem = f"A rule in “{step.name}” uses “{unknown[0]}”, which is not known at that point."
        yield fault(problem, _choose_from(known), step)
        return
    for comparison in (each for line in rules for each in parse(line).comparisons):
        values = values_of(protocol, comparison.field)
        for text in filter(None, comparison.texts if values and comparison.verb in ("is", "is not") else ()):
            if not Comparison("", "is", (text,), ()).holds({"": values}):
                problem = f"A rule in “{step.name}” compares “{comparison.field}” with “{text}”, which it never is."
                yield fault(problem, f"Choose from: {', '.join(values)}.", step)


def values_of(protocol: Protocol, name: str) -> list[str]:
    """All that a field can be, or none if it can be anything."""
    plain = name.removeprefix("next_")
    if plain in ("condition", "group"):
        return [each.name for each in (protocol.conditions if plain == "condition" else protocol.groups)]
    for factor in protocol.factors:
        if field_name(factor.name) == plain:
            return [level.name for level in factor.levels]
        if plain in factor.constants:
            return list(map(str, factor.constants[plain].values()))
    items = [item for item in protocol.questions if field_name(item.name) == name]
    if any(item.is_numeric or item.kind == "text" or "{" in "".join(item.options) for item in items):
        return []
    return [Chosen(label or str(number), number) for item in items for number, label in enumerate(item.options, 1)]


def _choose_from(known: set[str]) -> str:
    return f"The fields there are: {', '.join(sorted(known)[:30])}." if known else "Nothing is known before consent."


def _pictures(step: Step) -> Iterator[Finding]:
    stimuli = step.stimuli if isinstance(step, TrialSeries) else []
    addresses = [address for part in (step, *stimuli) if "![" in part.text for address in pictures_in(part.text)]
    addresses += [f"/pictures/{stimulus.picture}" for stimulus in stimuli if stimulus.picture]
    for address in addresses:
        own = OWN_PICTURE.fullmatch(address)
        if not (own and (Path(settings.PICTURES_DIR) / own[1]).is_file()):
            problem = f"“{step.name}” shows the picture {address[:80]}, which is not on this site."
            yield fault(problem, "Upload it, and use the address that it gets.", "pictures")
            return
