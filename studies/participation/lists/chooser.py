"""The switches of a phase in which readers pick their own ranker, explanation and placement."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

import recommender
from studies.participation.cards.stories import headlines, stories_of
from studies.participation.cards.wording import Wording
from studies.participation.forms import Option
from studies.participation.translating import gettext as _
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.conditions import can_draw_bar

RANKERS = {
    "trending": gettext_noop("Trending for you"),
    "session": gettext_noop("Visits like yours"),
    "item": gettext_noop("Your last story"),
    "user": gettext_noop("Readers like you"),
    "user-knn": gettext_noop("Your nearest neighbours"),
    "keywords": gettext_noop("Shared words"),
    "popular": gettext_noop("Popularity"),
    "newest": gettext_noop("Newest first"),
    "random": gettext_noop("Chance"),
}
NEED_NO_READING = ("trending", "popular", "newest", "random")
# The key is an explainer and how to show it.
STYLES = {
    "own both": gettext_noop("Bar and sentence"),
    "own bar": gettext_noop("Bar of all reasons"),
    "own text": gettext_noop("All reasons in words"),
    "explore text": gettext_noop("Similar story or reader"),
    "user text": gettext_noop("Readers like you"),
    "item text": gettext_noop("A story you read"),
    "session text": gettext_noop("Read together"),
    "category text": gettext_noop("Same topic"),
    "location text": gettext_noop("Same place"),
    "own none": gettext_noop("No explanation"),
}
PLACEMENTS = {
    "above-title": gettext_noop("Above the headline"),
    "beside-picture": gettext_noop("Beside the picture"),
    "pop-up": gettext_noop("In a pop-up"),
    "on-hover": gettext_noop("When pointed at"),
}


class Switch(NamedTuple):
    name: str
    label: str
    options: list[Option]


class Chooser(NamedTuple):
    switches: list[Switch]
    notes: list[str]
    """Why the list is not all that the switches promise."""


def positions(turn: Turn) -> dict[str, str]:
    """Of each switch, as the reader last set it."""
    _period, name = turn.period_and_condition()
    condition = turn.protocol.condition(name).model_copy(update=turn.state.get("choice"))
    explainer = "own" if condition.explainer == "hybrid" or condition.show == "none" else condition.explainer
    return {"ranker": condition.ranker, "style": f"{explainer} {condition.show}", "placement": condition.placement}


def read_positions(data: Mapping[str, Any], current: Mapping[str, str]) -> dict[str, str]:
    offered = {"ranker": RANKERS, "style": STYLES, "placement": PLACEMENTS}
    return {name: str(data[name]) if data.get(name) in offered[name] else current[name] for name in offered}


def as_choice(chosen: Mapping[str, str]) -> dict[str, Any]:
    """The settings of the condition to replace."""
    explainer, show = chosen["style"].split()
    ranking = {"ranker": chosen["ranker"], "paths": [], "options": {}}
    return ranking | {"explainer": explainer, "show": show, "placement": chosen["placement"]}


def chosen_condition(turn: Turn, start: Condition) -> Condition:
    """A bar that cannot be drawn gives way to words. The wish stays, for a ranker that has one."""
    condition = start.model_copy(update=turn.state["choice"])
    if condition.has_bar and not can_draw_bar(condition.ranker, condition.explainer):
        return condition.model_copy(update={"show": "text"})
    return condition


def needs_reading(turn: Turn) -> bool:
    """Whether the switches, as they stand, have nothing to work from before a first story."""
    chosen = positions(turn)
    return chosen["ranker"] not in NEED_NO_READING or not chosen["style"].startswith("own ")


def chooser(turn: Turn) -> Chooser:
    chosen = positions(turn)

    def switch(name: str, label: str, labels: Mapping[str, str]) -> Switch:
        return Switch(name, label, [Option(value, _(text), value == chosen[name]) for value, text in labels.items()])

    switches = [
        switch("ranker", _("Rank by"), RANKERS),
        switch("style", _("Explain with"), STYLES),
        switch("placement", _("Show it"), PLACEMENTS),
    ]
    return Chooser(switches, [*_example_note(turn), *_notes(chosen)])


def _example_note(turn: Turn) -> list[str]:
    if "example" not in turn.state or turn.state.get("opened") or not needs_reading(turn):
        return []
    example = {"path": "other", "count": 0, "article": turn.state["example"]}
    wording = Wording(turn.protocol, headlines(stories_of(turn.cohort, [turn.state["example"]]).values()))
    note = _("Until you open a story, this works from an example story: %(headline)s.")
    return [note % {"headline": wording.fact(example, "article")}]


def _notes(chosen: Mapping[str, str]) -> list[str]:
    ranker = chosen["ranker"]
    explainer, show = chosen["style"].split()
    if ranker not in RANKERS or chosen["style"] not in STYLES:
        return []
    names = {"ranker": _(RANKERS[ranker]), "style": _(STYLES[chosen["style"]])}
    notes = []
    if show in ("bar", "both") and not can_draw_bar(ranker, explainer):
        notes.append(_("“%(style)s” needs a score with several parts. “%(ranker)s” gives its reason in words.") % names)
    elif recommender.after_the_fact(ranker, explainer):
        notes.append(_("“%(style)s” is true of a story, but need not be why it was picked.") % names)
    elif show == "none":
        notes.append(_("Choose an explanation to see where it goes."))
    return notes
