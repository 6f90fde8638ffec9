"""The switches of a phase in which readers pick their own ranker, explanation and placement."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from studies.participation.forms import Option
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
    "random": gettext_noop("Chance"),
}
# The key is an explainer and how to show it.
STYLES = {
    "hybrid both": gettext_noop("Bar and sentence"),
    "hybrid bar": gettext_noop("Bar of all reasons"),
    "hybrid text": gettext_noop("All reasons in words"),
    "explore text": gettext_noop("Similar story or reader"),
    "user text": gettext_noop("Readers like you"),
    "item text": gettext_noop("A story you read"),
    "session text": gettext_noop("Read together"),
    "category text": gettext_noop("Same topic"),
    "location text": gettext_noop("Same place"),
    "hybrid none": gettext_noop("No explanation"),
}
PLACEMENTS = {
    "above-title": gettext_noop("Above the headline"),
    "beside-picture": gettext_noop("Beside the picture"),
    "pop-up": gettext_noop("In a pop-up"),
}


class Switch(NamedTuple):
    name: str
    label: str
    options: list[Option]


def chooser(condition: Condition) -> list[Switch]:
    def switch(name: str, label: str, labels: Mapping[str, str], current: str) -> Switch:
        return Switch(name, label, [Option(value, _(text), value == current) for value, text in labels.items()])

    bars = can_draw_bar(condition.ranker, "hybrid")
    styles = {key: label for key, label in STYLES.items() if bars or key.split()[1] not in ("bar", "both")}
    return [
        switch("ranker", _("Rank by"), RANKERS, condition.ranker),
        switch("style", _("Explain with"), styles, f"{condition.explainer} {condition.show}"),
        switch("placement", _("Show it"), PLACEMENTS, condition.placement),
    ]


def read_choice(data: Mapping[str, Any], current: Condition) -> dict[str, Any]:
    """The fields of the condition to replace. A ranker whose score is no sum gets sentences in place of a bar."""

    def chosen(name: str, offered: Mapping[str, str], otherwise: str) -> str:
        return str(data[name]) if data.get(name) in offered else otherwise

    ranker = chosen("ranker", RANKERS, current.ranker)
    explainer, show = chosen("style", STYLES, f"{current.explainer} {current.show}").split()
    if show in ("bar", "both") and not can_draw_bar(ranker, explainer):
        show = "text"
    placement = chosen("placement", PLACEMENTS, current.placement)
    return {"ranker": ranker, "paths": [], "explainer": explainer, "show": show, "placement": placement}
