"""A cohort's rankers and explainers, each with a stand-in for when it fails."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from recommender import Explainer, Explanation, Graph, Pick, Query, Recommender, make_explainer
from recommender.registry import EXPLAINERS, RANKERS
from studies.participation.lists.catalogue import Catalogue
from studies.participation.lists.plug_ins import PlugInEngine, Stalled, Timekeeper, check_reasons

FALLBACK_RANKER, FALLBACK_EXPLAINER = "popular", "own"
SLOW_LIST = 2.0  # seconds of CPU
MOST_SLOW_LISTS = 3  # in a row
REST = 60.0  # seconds


class Method(NamedTuple):
    """A ranker as a condition sets it up."""

    ranker: str
    paths: Sequence[str] = ()
    options: Mapping[str, Any] = {}


class Pace:
    """Rests a built-in ranker that has become too slow.

    Unlike a plug-in it cannot be abandoned halfway through a list, because it works on the shared graph.
    """

    def __init__(self) -> None:
        self._slow_lists, self._rests_until = 0, 0.0

    def rank(self, engine: Recommender, query: Query) -> list[Pick]:
        if time.monotonic() < self._rests_until:
            raise Stalled(f"{MOST_SLOW_LISTS} lists in a row took over {SLOW_LIST:g} seconds each")
        started = time.thread_time()  # not the clock's, or a busy machine would change people's lists
        picks = engine.rank(query)
        self._slow_lists = self._slow_lists + 1 if time.thread_time() - started > SLOW_LIST else 0
        if self._slow_lists >= MOST_SLOW_LISTS:
            self._rests_until = time.monotonic() + REST
        return picks


class Engines:
    def __init__(self, graph: Graph, catalogue: Catalogue, seed: int) -> None:
        self._graph, self._catalogue, self._seed = graph, catalogue, seed
        self._engines: dict[tuple[object, ...], Recommender | PlugInEngine] = {}
        self._timekeepers: dict[str, Timekeeper] = defaultdict(Timekeeper)
        self._paces: dict[Recommender, Pace] = defaultdict(Pace)
        self.failures: dict[str, str] = {}
        """Why each method failed. Whoever draws a list empties it first."""

    def engine(self, method: Method) -> Recommender | PlugInEngine:
        name, paths, options = method.ranker, list(method.paths) or None, method.options
        key = (name, *method.paths, *options.items())
        if key not in self._engines:
            if name in RANKERS:
                self._engines[key] = Recommender(name, paths, graph=self._graph, seed=self._seed, **options)
            else:
                self._engines[key] = PlugInEngine(name, self._graph, self._seed, paths, options)
        return self._engines[key]

    def rank(self, method: Method, query: Query) -> list[Pick]:
        if method.ranker not in RANKERS:
            self._catalogue.load_texts()
        if method.ranker not in self.failures:
            try:
                engine = self.engine(method)
                if isinstance(engine, PlugInEngine):
                    return engine.rank(query)
                return self._paces[engine].rank(engine, query)
            except Exception as error:
                self._note(method.ranker, error)
        return self.engine(Method(FALLBACK_RANKER)).rank(query)

    def explain(
        self, name: str, content_share: float | None, ask: Callable[[Explainer], list[Explanation]], count: int
    ) -> list[Explanation]:
        """`ask` gets `count` explanations from the explainer that it is given."""

        def attempt() -> list[Explanation]:
            return ask(make_explainer(name, self._graph, content_share=content_share))

        if name in EXPLAINERS:
            return attempt()
        self._catalogue.load_texts()
        try:
            explanations = self._timekeepers[name].run(attempt)
            check_reasons(self._graph, (reason for each in explanations for reason in each.reasons))
            if len(explanations) != count:
                raise ValueError(f"it gave {len(explanations)} explanations for {count} articles")
        except Exception as error:
            self._note(name, error)
            return ask(make_explainer(FALLBACK_EXPLAINER, self._graph))
        return explanations

    def _note(self, name: str, error: Exception) -> None:
        self.failures[name] = f"{type(error).__name__}: {error}"
        logging.getLogger(__name__).warning("%s failed, so a stand-in was used", name, exc_info=error)
