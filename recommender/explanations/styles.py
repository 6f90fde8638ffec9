"""The session paper's styles of explanation: one meta path, or several together."""

from typing import ClassVar

from recommender.explanations.base import Explainer, citable, filler_explanation
from recommender.fill import is_fill
from recommender.graph import Context
from recommender.metapaths import ITEM_PATHS, PATHS, follow
from recommender.records import Explanation, Pick, Reason


class Own(Explainer):
    """The reasons for which the ranker picked the article, and no others."""

    label = "The ranker's own reason"
    additive = True
    after_the_fact = False

    def explain_pick(self, context: Context, pick: Pick) -> Explanation:
        if is_fill(pick):
            return filler_explanation(pick, context.query)
        if any(reason.contribution for reason in pick.reasons):
            return Explanation("hybrid", pick.reasons, ("hybrid",))  # all of them, so that a bar adds up
        found = pick.reasons or [_along(context, path, context.articles.index[pick.article]) for path in pick.rests_on]
        if reasons := tuple(reason for reason in found if reason and citable(reason, context.query)):
            return Explanation(reasons[0].path, reasons, (reasons[0].path,))
        return Explanation("", ())


def _along(context: Context, path: str, article: int) -> Reason | None:
    if path == "chance":
        return Reason(path, 0, 0.0)
    if path == "popular":
        return Reason(path, int(context.window.readers.degree[article]), 0.0)
    return follow(context, path).reason(article)


class Hybrid(Explainer):
    """An additive ranker's own reasons; for any other ranker, whatever the item-based paths show."""

    label = "Hybrid: every path that contributes"
    kind = "hybrid"
    additive = True
    paths: tuple[str, ...] = PATHS
    default_paths: ClassVar[tuple[str, ...]] = ITEM_PATHS

    def reasons(self, context: Context, article: int) -> list[Reason]:
        return [reason for path in self.paths if (reason := follow(context, path).reason(article))]

    def explain_pick(self, context: Context, pick: Pick) -> Explanation:
        if is_fill(pick):
            return filler_explanation(pick, context.query)
        if any(reason.contribution for reason in pick.reasons):
            reasons = pick.reasons
        elif not (reasons := self.citable_reasons(context, pick)):
            reasons = tuple(reason for reason in pick.reasons if citable(reason, context.query))
        return Explanation(self.kind, reasons, (self.kind,)) if reasons else Explanation("", ())


class Style(Explainer):
    """One sentence, from whichever of the style's paths has the highest count."""

    def reasons(self, context: Context, article: int) -> list[Reason]:
        found = [follow(context, path).reason(article) for path in self.paths]
        usable = [reason for reason in found if reason and citable(reason, context.query)]
        return [max(usable, key=lambda reason: reason.count)] if usable else []


class UserStyle(Style):
    label = "User style: readers like you"
    kind = "user"
    paths = ("UAUA",)


class ItemStyle(Style):
    label = "Item style: readers of an article that you read"
    kind = "item"
    paths = ("AUA",)


class SessionStyle(Style):
    label = "Session style: read in the same visit"
    kind = "session"
    paths = ("SASA", "ASA")


class CategoryStyle(Style):
    label = "Category style: the same category"
    kind = "category"
    paths = ("ACA", "UCUA", "SCSA")
    default_paths = ("ACA",)


class LocationStyle(Style):
    label = "Location style: the same place"
    kind = "location"
    paths = ("ALA", "ULUA", "SLSA")
    default_paths = ("ALA",)
