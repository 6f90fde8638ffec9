"""Taking erased readers out of a cohort's cards, in transactions so short that nobody waits for them.

An erasure notes what is to be done in its own transaction, and each batch notes how far it has got. So whoever comes
next, such as the runner after a crash or an export, carries on from there.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import F, Max, Q, QuerySet

from studies.models import Cohort, Exposure, Participant, PendingErasure
from studies.models.deleting import let_writers_in
from studies.newsroom.bulk import chunks
from studies.participation.traces.recounting import Erased, Opening, Recount, counted_history
from studies.participation.traces.rewriting import gives_its_article_away, rewrite
from studies.participation.traces.storing import saving
from studies.participation.traces.withholding import ACTS, with_decoys, withhold_explanation
from studies.participation.translating import speaking

CARDS_AT_ONCE = 500
QUICK_CLICKS = 5_000  # a cohort with more takes too long to recount while a page waits


class _Overtaken(Exception):
    """Another process has cleared some cards, someone else has been erased, or a card has been opened meanwhile."""


def note_traces(participant: Participant, cohorts: Sequence[Cohort]) -> None:
    """Call in the transaction that deletes them, with the cohorts whose cards may count them."""
    for cohort in cohorts:
        if history := counted_history(cohort, participant.pk):
            cohort.pending_erasures.create(openings=history, last_exposure=_last_exposure())


def note_earlier_traces() -> None:
    """Of those who were erased by a version that left them. Nobody knows their articles, so all are looked at."""
    for cohort in Cohort.objects.filter(epoch__gt=0):
        if cohort.erasures or cohort.protocol.evidence.background in ("study", "pilot"):
            cohort.pending_erasures.create(openings=[], last_exposure=_last_exposure())


def is_quick_to_clear(cohort: Cohort) -> bool:
    if cohort.click_sequence + cohort.background.count() > QUICK_CLICKS:
        return False
    return _Clearing(cohort).cards().count() <= CARDS_AT_ONCE


def clear_traces(cohort: Cohort | None = None) -> None:
    """In that cohort, or in all."""
    pending = PendingErasure.objects.filter(cohort=cohort) if cohort else PendingErasure.objects.all()
    while oldest := pending.select_related("cohort").order_by("id").first():
        try:
            with speaking(oldest.cohort.protocol):
                _Clearing(oldest.cohort).run()
        except _Overtaken:
            continue


def _last_exposure() -> int:
    return Exposure.objects.aggregate(last=Max("id"))["last"] or 0


class _Clearing:
    """All of a cohort's pending erasures together, since each one's recount must know of the others."""

    def __init__(self, cohort: Cohort) -> None:
        self._cohort, pending = cohort, list(cohort.pending_erasures.all())
        self._progress = {each.pk: each.cleared_to for each in pending}
        self._cleared_to = min(self._progress.values(), default=0)
        self._last_exposure = max((each.last_exposure for each in pending), default=0)
        erased = [
            Erased([Opening(*row) for row in each.openings], range(each.cleared_to + 1, each.last_exposure + 1))
            for each in pending
        ]
        openings = [opening for each in erased for opening in each.history]
        are_known = all(each.history for each in erased)  # those from `note_earlier_traces` are not
        self._articles = {opening.article for opening in openings} if are_known else None
        self._recount = Recount(cohort, erased)
        self._since = datetime.fromtimestamp(min((each.time for each in openings if are_known), default=0), UTC)

    def cards(self) -> QuerySet[Exposure]:
        """Those that may still count an erased reader, trials included."""
        cards = Exposure.objects.filter(
            participant__cohort=self._cohort, id__gt=self._cleared_to, id__lte=self._last_exposure
        )
        return cards if self._articles is None else cards.filter(article__in=self._articles)

    def run(self) -> None:
        # These first, or the other cards beside them would have lost their article, unlike a decoy's.
        for act in ACTS:
            self._withhold_explanations(act)
        self._rewrite_the_rest()
        with self._transaction():
            self._cohort.pending_erasures.all().delete()

    def _withhold_explanations(self, act: Q) -> None:
        tell_tales = [card for batch in self._loaded(self.cards().filter(act)) for card in self._tell_tales(batch, act)]
        for batch in _in_batches(with_decoys(tell_tales, act, self._recount, self._since)):
            with self._transaction(), saving(batch) as cards:
                for card in cards:
                    withhold_explanation(card)

    def _rewrite_the_rest(self) -> None:
        for batch in self._loaded(self.cards()):
            with self._transaction():
                if any(self._tell_tales(batch, act) for act in ACTS):
                    raise _Overtaken
                with saving(batch) as exposures:
                    rewrite(exposures, self._recount)
                self._cohort.pending_erasures.filter(cleared_to__lt=batch[-1]).update(cleared_to=batch[-1])
                self._progress = self._stored_progress()

    def _loaded(self, cards: QuerySet[Exposure]) -> Iterator[Sequence[int]]:
        """In batches. What the recount needs for each is read first, so outside its transaction."""
        for batch in _in_batches(sorted(cards.values_list("id", flat=True))):
            self._recount.load(list(Exposure.objects.filter(id__in=batch)))
            yield batch

    def _tell_tales(self, batch: Sequence[int], act: Q) -> list[Exposure]:
        cards = Exposure.objects.filter(act, id__in=batch, style="")
        return [card for card in cards if gives_its_article_away(card, self._recount)]

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with transaction.atomic():
            # It takes the lock that a click takes first, and makes workers draw their cards afresh.
            Cohort.objects.filter(pk=self._cohort.pk).update(additions=F("additions") + 1)
            if self._stored_progress() != self._progress:
                raise _Overtaken
            yield

    def _stored_progress(self) -> dict[int, int]:
        return dict(self._cohort.pending_erasures.values_list("pk", "cleared_to"))


def _in_batches(ids: list[int]) -> Iterator[Sequence[int]]:
    for done, batch in enumerate(chunks(ids, CARDS_AT_ONCE)):
        if done:
            let_writers_in()
        yield batch
