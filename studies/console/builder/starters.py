"""What a new study, step or question starts as. The words are the ready-made designs', so they are translated."""

import secrets
from functools import cache

from studies.console.builder.edits import changed, free_name
from studies.protocol import Protocol, from_design
from studies.protocol.questions import Item
from studies.protocol.steps import (
    Asking,
    DailyQuestions,
    Debrief,
    Finish,
    OutsideSurvey,
    Page,
    Questionnaire,
    Reading,
    Step,
    TrialSeries,
    Wait,
)


@cache
def _design(name: str, language: str) -> Protocol:
    return from_design(name, slug="starter", collection="starter", language=language)


def blank_study(slug: str, collection: str, language: str) -> Protocol:
    """Only the steps that every study needs. What the study is about is left for the researcher to write."""
    swap = _design("phase-swap-short", language)
    steps = [starter_step(swap, kind).model_copy(update={"name": kind}) for kind in ("consent", "debrief", "finish")]
    return Protocol(
        slug=slug,
        title="Untitled study",
        collection=collection,
        language=swap.language,
        site_name=swap.site_name,
        seed=secrets.randbelow(10**9),
        steps=steps,
    )


def copied_study(source: Protocol, slug: str) -> Protocol:
    """With a seed of its own, and without the panel's codes, which belong to the original's listing."""
    own_pilot = source.evidence.background == "pilot" and not source.evidence.study
    return changed(
        source.without_codes(),
        slug=slug,
        title=f"Copy of {source.title}"[:500],
        seed=secrets.randbelow(10**9),
        evidence=dict(source.evidence, study=source.slug) if own_pilot else source.evidence,
    )


def starter_step(protocol: Protocol, kind: str) -> Step:
    taken = [step.name for step in protocol.steps]
    name = free_name("phase", taken, numbered=True) if kind == "reading" else free_name(kind, taken)
    swap = _design("phase-swap-short", protocol.language)
    match kind:
        case "reading":
            step: Step = protocol.phases[-1] if protocol.phases else Reading(name=name, amount=5)
        case "page":
            step = Page(name=name)
        case "questionnaire":
            step = Questionnaire(name=name)
        case "trial-series":
            step = TrialSeries(name=name)
        case "daily-questions":
            step = DailyQuestions(name=name)
        case "outside-survey":
            address = "https://survey.example/42?code={participant}"
            step = OutsideSurvey(name=name, address=address, return_code=secrets.token_hex(4))
        case "wait":
            step = Wait(name=name, amount=24)
        case "consent":
            # The first paragraph describes that design; the others are true of every study on this site.
            step = swap.consent.model_copy(update={"text": swap.consent.text.partition("\n\n")[2]})
        case "debrief":
            step = Debrief(name=name, title=swap.steps_of(Debrief)[0].title)
        case "finish":
            step = swap.steps_of(Finish)[0]
        case _:
            design = {"style-rating": "favourite-style", "paired-rating": "satisfaction-promotion"}.get(kind)
            steps = (_design(design, protocol.language) if design else swap).steps
            step = next(each for each in steps if each.kind == kind)
    return step.model_copy(update={"name": name})


def agreement_labels(language: str) -> list[str]:
    return next(item.options for item in _design("phase-swap-short", language).questions if item.kind == "likert")


def item_names(protocol: Protocol) -> set[str]:
    """Of the whole study, since a name that is used twice means the same question."""
    return {item.name for step in protocol.steps_of(Asking) for item in step.items}


def starter_item(protocol: Protocol, step: Asking) -> Item:
    """Not yet valid, since it has no text. It carries on the grid and labels of the Likert item before it.

    It never joins that item's scale unasked, which would change the scale's scores.
    """
    name = free_name("q", item_names(protocol), numbered=True, joint="")
    if step.items and (last := step.items[-1]).kind == "likert":
        return Item.model_construct(name=name, text="", options=last.options, grid=last.grid)
    return Item.model_construct(name=name, text="", options=agreement_labels(protocol.language))
