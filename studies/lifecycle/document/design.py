"""The design and the recruitment, in words."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from studies.analysis.writeup.conditions import setting
from studies.analysis.writeup.document import listed
from studies.analysis.writeup.methods import BACKGROUNDS, VARIES
from studies.plurals import counted
from studies.protocol import Protocol
from studies.protocol.base import Part
from studies.protocol.steps import RatingTask

SOURCES = {
    "open": "Anyone with the study’s link can join.",
    "invitation": "People join by personal invitation links.",
    "prolific": "People are recruited on Prolific.",
    "sona": "People are recruited through SONA.",
    "panel": "People are recruited through a panel.",
}


class FactorInWords(NamedTuple):
    name: str
    varies: str
    levels: list[tuple[str, str]]


def settings_in_words(part: Part, leave_out: Collection[str] = ()) -> str:
    """Those that are set, by their names in the protocol."""
    values = part.model_dump(mode="json", exclude=set(leave_out))
    is_set = (name for name, value in values.items() if value or type(part).model_fields[name].default)
    return "; ".join(setting(name, _whole(values[name])) for name in is_set)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def outline(protocol: Protocol) -> Iterator[str]:
    groups, evidence = len(protocol.groups), protocol.evidence
    if groups > 1:
        yield f"Participants are assigned to {groups} groups at random, in permuted blocks, when they consent."
    else:
        yield "All participants are in one group."
    if protocol.phases:
        yield f"Each has {counted(len(protocol.phases), 'analysed reading phase')}."
    limits = settings_in_words(protocol.pool)
    yield f"The articles are from the collection “{protocol.collection}”{f' ({limits})' if limits else ''}."
    sources = ["all participants’ clicks"] if evidence.learn_from == "everyone" else []
    if evidence.background != "none":
        sources.append(BACKGROUNDS[evidence.background])
    yield f"Computed recommendations and explanations rest on {listed(sources)}."
    cards = protocol.all_card_conditions
    cites = protocol.steps_of(RatingTask) or any(card.shows_computed_reasons for card in cards)
    if cites and evidence.learn_from == "everyone":
        yield (
            "So one person’s reading can show on another’s cards, as part of a count or under a made-up name. The "
            f"smallest count that is shown is {evidence.min_readers}."
        )


def factors(protocol: Protocol) -> list[FactorInWords]:
    return [
        FactorInWords(
            factor.name,
            VARIES[factor.varies],
            [
                (level.label or level.name, "; ".join(setting(*each) for each in level.settings.items()))
                for level in factor.levels
            ],
        )
        for factor in protocol.factors
    ]


def recruitment(protocol: Protocol) -> Iterator[str]:
    recruiting = protocol.recruitment
    yield SOURCES[recruiting.source]
    if protocol.screens_out:
        yield "Those who fail a screening question go straight to the end."
    if recruiting.paid_after_days:
        yield f"Payment is earned by finishing, having come on at least {counted(recruiting.paid_after_days, 'day')}."
    when = []
    if days := recruiting.remind_on_days:
        when.append(f"{listed([str(day) for day in days])} days after joining, at {recruiting.remind_at_hour}:00")
    if recruiting.remind_after_waits:
        when.append("when a wait is over")
    if when:
        yield f"Those who ask for it are reminded by e-mail {listed(when)}."
    yield "From any page a participant can download their data, leave, or erase everything that is stored about them."
