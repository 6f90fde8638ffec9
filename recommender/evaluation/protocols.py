"""The two protocols. In both, a click is predicted before any method has seen it, or its article if that is new."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from recommender import Graph, Query, TooLarge, make_explainer
from recommender.evaluation.experiment import Experiment, Method
from recommender.evaluation.explain_coverage import ReaderEvidence
from recommender.fill import is_fill
from recommender.logs import Log


class Prediction(NamedTuple):
    articles: list[str]
    covered: list[float]
    """For each article, the share of the reader's evidence that its explanation cites."""
    filled: int
    """How many of the articles only fill the list, because the method had no evidence."""


@dataclass
class Predictions:
    by_method: dict[str, dict[int, Prediction]] = field(default_factory=dict)
    """By method and click."""
    refusals: dict[str, str] = field(default_factory=dict)

    def update(self, other: "Predictions") -> None:
        for name, predictions in other.by_method.items():
            self.by_method.setdefault(name, {}).update(predictions)
        self.refusals = other.refusals | self.refusals


class Panel:
    """Methods that share one graph, so that all see the same clicks at the same moment."""

    def __init__(self, experiment: Experiment, methods: Sequence[Method], graph: Graph) -> None:
        self.predictions = Predictions()
        self._log, self._graph = experiment.log, graph
        self._engines = {method.name: method.engine(graph, experiment.settings.seed) for method in methods}
        self._explainer = make_explainer("hybrid", graph)

    def publish(self, start: int, end: int) -> None:
        """Make known the articles of these clicks."""
        for article in dict.fromkeys(self._log.clicked[start:end]):
            if article not in self._graph.articles.index:
                about = self._log.articles[article]
                self._graph.add_article(article, about.category, about.locations, about.text, published=about.published)

    def learn(self, start: int, end: int) -> None:
        log = self._log
        self.publish(start, end)
        for index in range(start, end):
            user, session, article = log.users[index], log.sessions[index], log.clicked[index]
            self._graph.add_click(user=user, session=session, article=article, time=_moment(log, index))

    def predict(self, event: int, query: Query) -> None:
        evidence = ReaderEvidence(self._graph.context(query))
        for name, engine in list(self._engines.items()):
            try:
                picks = engine.rank(query)
            except TooLarge as refusal:
                self.predictions.refusals[name] = str(refusal)
                del self._engines[name]
                continue
            covered = evidence.covered(picks, self._explainer.explain(query, picks))
            self.predictions.by_method.setdefault(name, {})[event] = Prediction(
                [pick.article for pick in picks], covered, sum(map(is_fill, picks))
            )


def replay(
    experiment: Experiment, methods: Sequence[Method], events: Sequence[int], step: Callable[[], None]
) -> Predictions:
    """Every method is updated with every click, and keeps those of a sliding window."""
    log, panel, learnt = experiment.log, Panel(experiment, methods, Graph(experiment.window)), 0
    n = max(experiment.settings.cutoffs)
    for event in events:
        panel.learn(learnt, event)
        learnt = event
        panel.predict(event, Query(user=log.users[event], session=log.sessions[event], now=_moment(log, event), n=n))
        step()
    return panel.predictions


def one_slice(
    experiment: Experiment, methods: Sequence[Method], events: Sequence[int], step: Callable[[], None]
) -> Predictions:
    """The paper's protocol: methods are trained on the slices before the events' own, and then stand still.

    They still know the reader's own clicks up to the one predicted.
    """
    log, panel, n = experiment.log, Panel(experiment, methods, Graph()), max(experiment.settings.cutoffs)
    number = slice_of(experiment, events[0])
    start, published = experiment.starts[max(0, number - experiment.settings.train_slices)], experiment.starts[number]
    panel.publish(0, start)
    panel.learn(start, published)
    clicks: dict[str, list[int]] = {log.users[event]: [] for event in events}
    for index in range(events[-1]):
        if log.users[index] in clicks:
            clicks[log.users[index]].append(index)
    for event in events:
        panel.publish(published, event)
        published = event
        own = clicks[log.users[event]]
        first_recent = bisect_left(own, start)
        old, recent = own[:first_recent], own[first_recent : bisect_left(own, event)]
        query = Query(
            user=log.users[event],
            session=log.sessions[event],
            now=_moment(log, event),
            n=n,
            exclude={log.clicked[index] for index in old},
            history=[(log.sessions[index], log.clicked[index], _moment(log, index)) for index in recent],
        )
        panel.predict(event, query)
        step()
    return panel.predictions


def slice_of(experiment: Experiment, click: int) -> int:
    return bisect_left(experiment.starts, click + 1) - 1


def _moment(log: Log, click: int) -> datetime:
    return datetime.fromtimestamp(log.times[click], UTC)
