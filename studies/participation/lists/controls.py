"""The reader's controls over a list. Each use changes the step's state, and is recorded with that change."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext_noop

from studies.models.lists import ControlUse
from studies.participation.cards.stories import headlines, stories_of
from studies.participation.lists import chooser
from studies.participation.lists.feed import condition_in_force, pass_over_list, start_list_afresh
from studies.participation.lists.filters import both, meeting_all
from studies.participation.lists.graphs import graph_of
from studies.participation.lists.steering import Amount
from studies.participation.translating import gettext as _
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.steps import Reading

Control = ControlUse.Control
MOST_SLIDERS, MOST_DISLIKED = 24, 100
AMOUNTS: dict[int, str] = {
    Amount.NONE: gettext_noop("None"),
    Amount.LESS: gettext_noop("Less"),
    Amount.USUAL: gettext_noop("As usual"),
    Amount.MORE: gettext_noop("More"),
    Amount.MUCH_MORE: gettext_noop("Much more"),
}


class Slider(NamedTuple):
    topic: str
    amount: int
    label: str


class Controls(NamedTuple):
    sliders: list[Slider]
    amounts: list[str]
    is_set: bool
    disliked: dict[int, str]
    """Headlines, the latest first."""


def controls(turn: Turn, condition: Condition) -> Controls:
    amounts = turn.state.get("topics", {})
    disliked = list(reversed(turn.state.get("less_like", [])))
    topics = _topics(turn, condition) if "topics" in condition.controls else []
    sliders = [Slider(topic, amounts.get(topic, 0), _(AMOUNTS[amounts.get(topic, 0)])) for topic in topics]
    titles = headlines(stories_of(turn.cohort, disliked).values())
    labels = [_(label) for label in AMOUNTS.values()]
    return Controls(sliders, labels, "topics" in turn.state, {each: titles.get(each, "…") for each in disliked})


def use_control(turn: Turn, step: Reading, data: Mapping[str, Any]) -> None:
    """One that the phase does not offer, or that would change nothing, is ignored."""
    action, condition = data.get("action"), condition_in_force(turn)
    if action == "more" and step.task == "read" and data.get("draw") == str(turn.participant.draws):
        _more_stories(turn)
    elif action == "switch" and step.reader_chooses:
        _switch(turn, data)
    elif action == "topics" and "topics" in condition.controls:
        _set_topics(turn, _topics(turn, condition), data)
    elif "less" in data and "less-like" in condition.controls:
        _less_like(turn, str(data["less"]))
    elif "undo" in data:
        _undo_less_like(turn, str(data["undo"]))


def _topics(turn: Turn, condition: Condition) -> list[str]:
    """The largest that their list can hold."""
    with graph_of(turn.cohort) as graph:
        offered = both(graph.graph.offered, meeting_all(graph.catalogue, condition.only, turn.fields))
        assert offered is not None
        categories = graph.graph.articles.categories
        sizes = {topic: int(np.count_nonzero(offered[categories.members([topic])])) for topic in categories.number}
    largest = sorted((topic for topic in sizes if sizes[topic]), key=lambda topic: (-sizes[topic], topic))
    return sorted(largest[:MOST_SLIDERS])


def _more_stories(turn: Turn) -> None:
    if turn.state.get("list"):
        with turn.saving():
            pass_over_list(turn)
            _record(turn, Control.MORE)


def _switch(turn: Turn, data: Mapping[str, Any]) -> None:
    current = chooser.positions(turn)
    chosen = chooser.read_positions(data, current)
    if chosen != current:
        with turn.saving():
            turn.state["choice"] = chooser.as_choice(chosen)
            start_list_afresh(turn)
            for name, position in chosen.items():
                if position != current[name]:
                    _record(turn, Control.SWITCH, target=name, value=position)


def _set_topics(turn: Turn, topics: Iterable[str], data: Mapping[str, Any]) -> None:
    current = turn.state.get("topics", {})
    positions = {str(amount.value): amount.value for amount in Amount}
    sent = {topic: positions.get(str(data.get(f"topic:{topic}"))) for topic in topics}
    moved = {topic: amount for topic, amount in sent.items() if amount not in (None, current.get(topic, 0))}
    if moved:
        with turn.saving():
            turn.state["topics"] = current | moved
            start_list_afresh(turn)
            for topic, amount in moved.items():
                _record(turn, Control.TOPIC, target=topic, value=str(amount))


def _less_like(turn: Turn, exposure: str) -> None:
    disliked = turn.state.get("less_like", [])
    if exposure not in map(str, turn.state.get("list", ())) or len(disliked) >= MOST_DISLIKED:
        return
    article = turn.participant.exposures.get(pk=exposure).article_id
    if article not in disliked:
        with turn.saving():
            turn.state["less_like"] = [*disliked, article]
            _record(turn, Control.LESS_LIKE, exposure_id=int(exposure))


def _undo_less_like(turn: Turn, article: str) -> None:
    disliked = turn.state.get("less_like", [])
    if article not in map(str, disliked):
        return
    dislikes = turn.participant.control_uses.filter(control=Control.LESS_LIKE, exposure__article=int(article))
    undone = dislikes.latest("id")
    with turn.saving():
        turn.state["less_like"] = [each for each in disliked if str(each) != article]
        start_list_afresh(turn)
        _record(turn, Control.UNDO, exposure_id=undone.exposure_id)


def _record(turn: Turn, control: str, **details: Any) -> None:
    period, condition = turn.period_and_condition()
    ControlUse.objects.create(
        participant_id=turn.participant.pk,
        step=turn.step.name,
        period=period,
        condition=condition,
        time=turn.now,
        draw=turn.participant.draws,
        control=control,
        **details,
    )
