"""What every explainer is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar

from recommender.fill import is_fill
from recommender.graph import Context, Graph
from recommender.records import Explanation, Pick, Query, Reason, ReasonKind

READER_PATHS = frozenset(
    {"AUA", "ASA", "UAUA", "UCUA", "ULUA", "SASA", "SCSA", "SLSA", "next", "popular", "collaborative"}
)
"""The paths whose count is a number of other readers."""


STEERING_PATHS = frozenset({"more", "less", "unlike", "variety"})
"""The paths that say why a pick passed others with higher scores. They lead its reasons, and contribute nothing."""


def citable(reason: Reason, query: Query) -> bool:
    """Whether a sentence may cite the reason without pointing at too few readers."""
    return reason.path not in READER_PATHS or reason.count >= query.min_readers


def filler_explanation(pick: Pick, query: Query) -> Explanation:
    """Nothing, unless the pick only fills the list: then it says so."""
    if is_fill(pick) and citable(pick.reasons[0], query):
        return Explanation(pick.reasons[0].path, pick.reasons)
    return Explanation("", ())


def without_steering(pick: Pick) -> Pick:
    """As the ranker gave it."""
    if not pick.reasons or pick.reasons[0].path not in STEERING_PATHS:
        return pick
    return replace(pick, reasons=tuple(reason for reason in pick.reasons if reason.path not in STEERING_PATHS))


def with_steering(pick: Pick, explanation: Explanation) -> Explanation:
    """Whatever the explainer, a pick that was moved into the list says so first."""
    if not pick.reasons or pick.reasons[0].path not in STEERING_PATHS:
        return explanation
    steering = tuple(reason for reason in pick.reasons if reason.path in STEERING_PATHS)
    return replace(explanation, kind=explanation.kind or steering[0].path, reasons=steering + explanation.reasons)


class Explainer:
    """Override `reasons` to explain each pick by itself, or `explain` to decide for a whole list."""

    label: ClassVar[str] = ""
    kind: ClassVar[str] = "other"
    """What its explanations are recorded as."""
    paths: tuple[str, ...] = ()
    """On the class, the paths that can be chosen; on an instance, those that were."""
    default_paths: ClassVar[tuple[str, ...]] = ()
    additive: ClassVar[bool] = False
    """Whether it passes an additive ranker's contributions on, so that they can be drawn as a bar."""
    after_the_fact: ClassVar[bool] = True
    """Whether it looks for evidence of its own, which is true of the log but need not be why the article was picked."""
    reason_kinds: ClassVar[tuple[ReasonKind, ...]] = ()
    """The wording of any paths of its own."""

    def __init__(self, graph: Graph, paths: tuple[str, ...] | None = None, content_share: float | None = None) -> None:
        self.graph, self.content_share = graph, content_share
        self.paths = paths or self.default_paths or self.paths

    def reasons(self, context: Context, article: int) -> Sequence[Reason]:
        """The true reasons for an article (an index into `context.articles`); none if there is no evidence."""
        raise NotImplementedError

    def explain(
        self,
        query: Query,
        picks: Sequence[Pick],
        rng: Random | None = None,
        clicks_by_kind: Mapping[str, int] | None = None,
        slots_total: int = 10,
        kinds_on_screen: Sequence[str] = (),
    ) -> list[Explanation]:
        """One explanation for each pick. The last four arguments matter only to an explainer that mixes kinds.

        Args:
            query: The one that the picks answer.
            picks: From any ranker on the same graph.
            rng: The source of any random draw.
            clicks_by_kind: How often the reader has opened a card with each kind of explanation.
            slots_total: The length of the whole list, of which the picks may be a part.
            kinds_on_screen: Those of the cards that stay beside the picks.
        """
        context = self.graph.context(query)
        return [with_steering(pick, self.explain_pick(context, without_steering(pick))) for pick in picks]

    def explain_pick(self, context: Context, pick: Pick) -> Explanation:
        if reasons := self.citable_reasons(context, pick):
            return Explanation(self.kind, reasons, (self.kind,))
        return filler_explanation(pick, context.query)

    def citable_reasons(self, context: Context, pick: Pick) -> tuple[Reason, ...]:
        article = context.articles.index.get(pick.article)
        # The counts leave out the reader only because the reader has not opened the article.
        if article is None or article in context.opened:
            return ()
        return tuple(reason for reason in self.reasons(context, article) if citable(reason, context.query))
