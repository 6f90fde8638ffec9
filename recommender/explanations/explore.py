"""ExplORe's content and collaborative explanations, and its rule for sharing a list between them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from recommender.explanations.base import Explainer, filler_explanation, with_steering, without_steering
from recommender.graph import Context
from recommender.rankers.keywords import closest_of, reader_profile
from recommender.rankers.knn import NEAREST_READERS, nearest_readers
from recommender.records import Explanation, Pick, Query, Reason


class Content(Explainer):
    """Names the article read earlier whose words are closest to the pick's."""

    label = "Content: similar to an article that you read"
    kind = "content"

    def reasons(self, context: Context, article: int) -> list[Reason]:
        cosine, earlier = closest_of(context, article, context.history)
        if cosine <= context.articles.similarity.least_for_articles:
            return []
        words = context.articles.similarity.shared_words(article, earlier)
        return [Reason("content", 1, 0.0, article=context.articles.ids[earlier], words=words)]


class Collaborative(Explainer):
    """Names the nearest reader who read the pick and whose keywords are close to this reader's."""

    label = "Collaborative: a similar reader read it"
    kind = "collaborative"

    def reasons(self, context: Context, article: int) -> list[Reason]:
        if context.query.min_readers > 1:
            return []
        readers = context.window.readers
        nearest, _ = nearest_readers(context, NEAREST_READERS)
        for reader in nearest[readers.mask(readers.audience(article))[nearest]].tolist():
            if _alike(context, reader):
                return [Reason("collaborative", 1, 0.0, reader=readers.nodes.keys[reader])]
        return []


def _alike(context: Context, reader: int) -> bool:
    def compare() -> bool:
        theirs = tuple(dict.fromkeys(context.window.readers.articles_of(reader)))
        similarity = context.articles.similarity
        return float(reader_profile(context) @ similarity.vectors.profile(theirs)) > similarity.least_for_readers

    return context.shared(("alike", reader), compare)


class Explore(Explainer):
    """Draws each slot's kind from an urn that holds what the list still lacks of each kind."""

    label = "ExplORe: content or collaborative, by what the reader clicks"

    def explain(
        self,
        query: Query,
        picks: Sequence[Pick],
        rng: Random | None = None,
        clicks_by_kind: Mapping[str, int] | None = None,
        slots_total: int = 10,
        kinds_on_screen: Sequence[str] = (),
    ) -> list[Explanation]:
        if rng is None:
            raise ValueError("The explainer 'explore' draws at random: pass rng=random.Random(seed).")
        context = self.graph.context(query)
        urn = self._urn(clicks_by_kind or {}, max(slots_total, len(picks) + len(kinds_on_screen)), kinds_on_screen)
        kinds = Content(self.graph), Collaborative(self.graph)
        explanations = []
        for pick, drawn in zip(picks, rng.sample(list(urn), len(picks), counts=list(urn.values())), strict=True):
            found = {each.kind: reasons for each in kinds if (reasons := each.citable_reasons(context, pick))}
            shown = drawn if drawn in found else next(iter(found), "")
            if shown:
                explanation = Explanation(shown, found[shown], tuple(found))
            else:
                explanation = filler_explanation(without_steering(pick), query)
            explanation = with_steering(pick, explanation)
            explanations.append(replace(explanation, drawn=drawn, probability=urn[drawn] / sum(urn.values())))
        return explanations

    def _urn(self, clicks: Mapping[str, int], slots: int, on_screen: Sequence[str]) -> dict[str, int]:
        if self.content_share is None:
            content, collaborative = clicks.get("content", 0), clicks.get("collaborative", 0)
            share = Fraction(content + 1, content + collaborative + 2)
        else:
            share = Fraction(self.content_share).limit_denominator(10_000)
        if slots <= 1:
            # One slot cannot be split, so the share is its chance.
            return {"content": share.numerator, "collaborative": share.denominator - share.numerator}
        wanted = math.floor(share * slots + Fraction(1, 2))
        if 0 < share < 1:
            wanted = min(max(wanted, 1), slots - 1)
        quota = {"content": wanted, "collaborative": slots - wanted}
        return {kind: max(count - on_screen.count(kind), 0) for kind, count in quota.items()}
