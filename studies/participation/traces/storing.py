"""Storing rewritten cards, and changing what else holds a copy of their words or article."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from operator import attrgetter

from django.db.models import F

from studies.models import Article, Exposure, Participant, Rating
from studies.models.prepared import update
from studies.models.progress import Trial

REWRITTEN = (
    *("article_id", "article_version", "evidence", "text", "badge", "byline", "author", "kind"),
    *("available", "drawn", "probability", "display", "shown", "score"),
)
LISTS_OF_ARTICLES_SEEN = ("met", "passed")  # in a participant's step_state


@contextmanager
def saving(ids: Collection[int]) -> Iterator[list[Exposure]]:
    """The exposures, of which those that the block changes are stored. Call it in a transaction."""
    exposures, rewritten = list(Exposure.objects.filter(id__in=ids).order_by("id")), attrgetter(*REWRITTEN)
    stored = {exposure.pk: rewritten(exposure) for exposure in exposures}
    articles = {exposure.pk: exposure.article_id for exposure in exposures}
    yield exposures
    changed = [exposure for exposure in exposures if rewritten(exposure) != stored[exposure.pk]]
    # A turn that has already read one of them must find itself overtaken, and read it again.
    viewers = Participant.objects.filter(pk__in={exposure.participant_id for exposure in changed})
    viewers.update(revision=F("revision") + 1)
    lost: dict[int, set[int]] = defaultdict(set)
    for exposure in changed:
        update(exposure, REWRITTEN)
        if exposure.style:
            _update_trial(exposure)
        if exposure.article_id != articles[exposure.pk]:
            lost[exposure.participant_id].add(articles[exposure.pk])
    for viewer, state in viewers.filter(pk__in=lost).values_list("pk", "step_state"):
        for name in state.keys() & LISTS_OF_ARTICLES_SEEN:
            state[name] = [article for article in state[name] if article not in lost[viewer]]
        Participant.objects.filter(pk=viewer).update(step_state=state)


def _update_trial(exposure: Exposure) -> None:
    Rating.objects.filter(exposure=exposure, exposure__article__key=Article.STAND_IN).update(article_version=1)
    Trial.objects.filter(exposure=exposure).update(
        stimulus=str(exposure.article_id),
        explanation=exposure.text if exposure.shown else "",
        badge=exposure.badge,
        byline=exposure.byline,
    )
