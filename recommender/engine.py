"""A ranker and a graph, made into lists."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from recommender import fill
from recommender.graph import Context, Graph
from recommender.ordering import Key, best, shuffled, stable_hash
from recommender.rankers.base import Options, Ranker, Scores
from recommender.records import Floats, Id, Indexes, Pick, Query, Reason
from recommender.registry import chosen_paths, ranker_class


def checked_options(name: str, options: Mapping[str, Any]) -> Options:
    """The named ranker's options, or a ValueError that says what to mend."""
    model = ranker_class(name).options_model
    if unknown := sorted(options.keys() - model.model_fields.keys()):
        known = ", ".join(model.model_fields) or "none"
        raise ValueError(f"The ranker {name!r} has no option {unknown[0]!r}. Its options: {known}.")
    try:
        return model(**options)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ValueError(f"Bad option for the ranker {name!r}. {faults}.") from None


class Recommender:
    """One ranker on one graph. Feed it with `add_article` and `add_click`, which are the graph's.

    Args:
        name: One of `rankers()`.
        paths: The meta paths to use, of those that the ranker offers. By default, all of them.
        graph: A graph to share with other engines. Without it, `window` and `language` make a new one.
        window: How far back clicks count. By default, all do.
        language: That of the articles' texts. By default, English.
        seed: Decides ties, and whatever the ranker draws at random.
        ranker_options: For an option that is named like one of these arguments.
        **options: The ranker's options.
    """

    def __init__(
        self,
        name: str,
        paths: Iterable[str] | None = None,
        *,
        graph: Graph | None = None,
        window: timedelta | None = None,
        language: str | None = None,
        seed: int = 0,
        ranker_options: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        options = {**options, **(ranker_options or {})}
        if graph is not None and (window is not None or language is not None):
            raise ValueError("A shared graph has its own window and language: set them on the Graph.")
        kind = ranker_class(name)
        self.name, self.seed = name, seed
        self.graph = Graph(window, language or "en") if graph is None else graph
        self.ranker = kind(self.graph, chosen_paths(name, kind.paths, paths), checked_options(name, options), seed)
        self._follow_clicks()
        self.add_article = self.graph.add_article
        self.add_click = self.graph.add_click

    def _follow_clicks(self) -> None:
        """A subclass overrides this if it passes clicks on itself, as a study does to time a plug-in."""
        if type(self.ranker).observe is not Ranker.observe:
            self.graph.subscribe(self.ranker)

    def recommend(self, **query: Any) -> list[Pick]:
        """`rank`, with the fields of a Query as keywords."""
        return self.rank(Query(**query))

    def rank(self, query: Query) -> list[Pick]:
        """The best `query.n` articles that the reader has not opened, with their reasons."""
        return self.rank_in(self.graph.context(query))

    def rank_in(self, context: Context) -> list[Pick]:
        """`rank`, for a query that the graph has resolved."""
        query, scores = context.query, self.ranker.score(context)
        if not isinstance(scores, Scores):
            scores = _from_mapping(context, scores)
        picks: list[Pick] = []
        for rank, (article, merit) in enumerate(self._ranking(context, scores), 1):
            if len(picks) < query.n and (name := context.articles.ids[article]) not in query.skip:
                if isinstance(merit, Reason):
                    picks.append(Pick(name, 0.0, (merit,), rank))
                else:
                    reasons = tuple(scores.reasons(article)) if scores.reasons else ()
                    picks.append(Pick(name, merit, reasons, rank, self.ranker.rests_on))
        return picks

    def _ranking(self, context: Context, scores: Scores) -> list[tuple[int, float | Reason]]:
        """Each article with its score or, if it only fills the list, with the reason for that."""
        query = context.query
        articles, free, n = context.articles, context.eligible.copy(), query.depth
        salt = stable_hash(f"{self.seed}/{query.user}")

        def tie_break(some: Indexes) -> NDArray[np.uint64]:
            return shuffled(articles.hashes.take(some), salt)

        scored, values = _above_zero(scores)
        # Sums taken in another order differ in their last bits, which must not decide a tie.
        rounded = values.astype(np.float32)

        ranking: list[tuple[int, float | Reason]] = []
        if query.interests and not context.history and not self.ranker.weighs_interests:
            by_article = np.zeros(len(articles), dtype=np.float32)
            by_article[scored] = rounded
            ranking += fill.by_interest(context, free, n, tie_break, [by_article.take])
        keys: list[Key] = [rounded.take, lambda some: tie_break(scored.take(some))]
        places = best(free.take(scored).nonzero()[0], n - len(ranking), keys)
        chosen = scored.take(places)
        free[chosen] = False
        ranking += zip(chosen.tolist(), values.take(places).tolist(), strict=True)
        ranking += fill.by_interest(context, free, n - len(ranking), tie_break)
        ranking += fill.by_popularity_then_recency(context, free, n - len(ranking), tie_break)
        return ranking


def _from_mapping(context: Context, scores: Mapping[Id, float]) -> Scores:
    try:
        articles = np.array([context.articles.index[article] for article in scores], dtype=np.intp)
    except KeyError as error:
        raise ValueError(f"The ranker scored {error.args[0]!r}, which is not an article of the graph.") from None
    return Scores(np.array(list(scores.values()), dtype=float), articles=articles)


def _above_zero(scores: Scores) -> tuple[Indexes, Floats]:
    """The articles that have a score, and their scores."""
    places = (scores.values > 0).nonzero()[0]
    return places if scores.articles is None else np.take(scores.articles, places), scores.values.take(places)
