"""Writing very many rows in transactions so short that no participant waits, with none of them seen before the last."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import TypeVar

from django.db import DatabaseError, transaction
from django.db.models import Max, Q
from django.utils import timezone

from studies.models import Article, Collection, LoggedClick
from studies.models.newsroom import NONE_ARRIVING
from studies.newsroom.bulk import write_in_turns
from studies.newsroom.errors import NewsroomError

T = TypeVar("T")
Kind = type[Article] | type[LoggedClick]

MARKS: dict[Kind, str] = {LoggedClick: "clicks_arriving_from", Article: "articles_arriving_from"}
ROWS_AT_ONCE: dict[Kind, int] = {LoggedClick: 900, Article: 50}
PRESUMED_DEAD = timedelta(seconds=30)
LONGEST_WAIT_SECONDS = 600


class ImportHold:
    """One import's hold on a collection.

    The collection's mark is an id from which on the default managers hide rows, so the new ones stay unseen.
    """

    def __init__(self, collection: Collection, kind: Kind) -> None:
        self.collection, self.kind = collection, kind
        self._row = Collection.objects.filter(pk=collection.pk)
        self._alive_at = timezone.now()

    def take_hold(self) -> bool:
        self._alive_at = timezone.now()
        free = Q(import_alive_at=None) | Q(import_alive_at__lt=self._alive_at - PRESUMED_DEAD)
        return bool(self._row.filter(free).update(import_alive_at=self._alive_at))

    def let_go(self) -> None:
        self._row.filter(import_alive_at=self._alive_at).update(import_alive_at=None)

    @contextmanager
    def turn(self) -> Iterator[None]:
        now = timezone.now()
        with transaction.atomic():
            if not self._row.filter(import_alive_at=self._alive_at).update(import_alive_at=now):
                raise NewsroomError(f"This import stalled, and another into {self.collection} took over. Run it again.")
            yield
        self._alive_at = now

    def write(self, rows: Sequence[T], work: Callable[[Sequence[T]], int], kind: Kind | None = None) -> int:
        return write_in_turns(rows, work, self.turn, ROWS_AT_ONCE[kind or self.kind])

    def hide_from(self, first_id: int) -> None:
        with self.turn():
            self._row.update(**{MARKS[self.kind]: first_id})

    def publish(self, announce: Callable[[], None] = lambda: None) -> None:
        with self.turn():
            self._row.update(**{MARKS[self.kind]: NONE_ARRIVING})
            announce()

    def discard_unseen(self) -> None:
        for kind, mark in MARKS.items():
            first_id = self._row.values_list(mark, flat=True).first()
            if first_id is not None and first_id != NONE_ARRIVING:
                self._discard(kind, first_id)
                with self.turn():
                    self._row.update(**{mark: NONE_ARRIVING})

    def _discard(self, kind: Kind, first_id: int) -> None:
        unseen = kind._base_manager.filter(collection=self.collection, pk__gte=first_id)
        if kind is Article:  # an erasure may have added its stand-in meanwhile
            unseen = unseen.exclude(pk__in=Article._base_manager.filter(key=Article.STAND_IN).values("pk"))
        ids = list(unseen.values_list("pk", flat=True))
        self.write(ids, lambda some: kind._base_manager.filter(pk__in=some).only("pk").delete()[0], kind)


@contextmanager
def arriving(collection: Collection, kind: Kind) -> Iterator[ImportHold]:
    """Waits for any other import into the collection. What has not been published at the end is removed again."""
    arrival, deadline = ImportHold(collection, kind), time.monotonic() + LONGEST_WAIT_SECONDS
    while not arrival.take_hold():
        if time.monotonic() > deadline or not Collection.objects.filter(pk=collection.pk).exists():
            raise NewsroomError(f"{collection} is busy with another import, or has been deleted.")
        time.sleep(1)
    try:
        arrival.discard_unseen()  # of an import that was killed
        arrival.hide_from((kind._base_manager.aggregate(last=Max("pk"))["last"] or 0) + 1)
        yield arrival
    finally:
        with suppress(DatabaseError, NewsroomError):  # then the rows stay unseen until `clear_dead_imports`
            arrival.discard_unseen()
            arrival.let_go()


def remove_all(collection: Collection, kind: Kind) -> None:
    """They vanish at once, and are then deleted a few at a time."""
    with arriving(collection, kind) as arrival:
        arrival.hide_from(0)


def clear_dead_imports() -> None:
    for collection in Collection.objects.exclude(import_alive_at=None):
        arrival = ImportHold(collection, Article)
        if arrival.take_hold():
            arrival.discard_unseen()
            collection.announce_changes()  # it may have corrected some articles
            arrival.let_go()
