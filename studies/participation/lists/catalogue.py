"""A worker's one copy of a collection's articles, which the graphs of all its cohorts share."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from recommender.graph.articles import UNDATED, Articles
from recommender.graph.similarity import Weighting
from recommender.records import Mask
from studies import models
from studies.models import Article, Exposure
from studies.newsroom.bulk import chunks
from studies.newsroom.markup import text_of

MOST_MASKS, BATCH, TEXTS_AT_ONCE = 500, 900, 200
# How many articles can be dealt with while readers wait. Each takes under half a second.
LOADED_AT_ONCE, COMPARED_AT_ONCE, WEIGHED_AT_ONCE = 1_000, 20_000, 40_000
DESCRIPTION = (
    "key",
    "title",
    "summary",
    "category",
    "source",
    "state",
    "locations",
    "published",
    "columns",
    "keywords",
)


class Catalogue:
    """Hold its lock while using it, or any graph that shares it."""

    def __init__(self, collection: models.Collection, similarity: Weighting) -> None:
        self.articles = Articles(collection.language, similarity)
        self.lock = threading.RLock()
        self._collection_id = collection.pk
        self._fingerprints: dict[int, int] = {}
        self._masks: dict[Hashable, Mask] = {}
        self._by_value: dict[str, dict[Hashable, list[int]]] = {}
        self._lacking_text: list[int] = []
        self._put_off = range(0)  # spans their ids

    @property
    def needs_successor(self) -> bool:
        """It has put off new articles, which only a new catalogue, built aside, will have."""
        return bool(self._put_off)

    def load_additions(self) -> None:
        new = [article for article in self._rows().values_list("id", flat=True) if article not in self._fingerprints]
        if self._would_take_long(new) and not connection.in_atomic_block:
            self._put_off = range(new[0], new[-1] + 1)
            self.load_shown()
        else:
            self._load(new)

    def load_shown(self) -> None:
        """Of the articles that it has put off, those that a worker with a newer catalogue has put on a list."""
        if self._put_off:
            cards = Exposure.objects.filter(article__gte=self._put_off.start, article__lt=self._put_off.stop)
            shown = self._rows().filter(id__in=cards.values("article")).values_list("id", flat=True)
            self._load([article for article in shown if article not in self._fingerprints])

    def load_changes_quickly(self) -> bool:
        """False if that would take long. It then only stops offering what has been hidden, taken down or deleted."""
        if len(self.articles) <= COMPARED_AT_ONCE and self.load_changes():
            return True
        visible = self._rows().filter(state=Article.State.VISIBLE).values_list("id", flat=True)
        self.articles.recommendable[: len(self.articles)] &= self.mask_of(visible)
        self.articles.revision += 1
        return False

    def load_changes(self) -> bool:
        """False, with nothing loaded, if it takes a new catalogue. This needs no lock, and takes it only to load."""
        language = models.Collection.objects.values_list("language", flat=True).get(pk=self._collection_id)
        if self.needs_successor or language != self.articles.language:
            return False
        known, current = self._fingerprints.copy(), self._fingerprints_of(self._rows())
        changed = [article for article in current if current[article] != known.get(article)]
        if self._would_take_long(changed) or not known.keys() <= current.keys():
            return False
        with self.lock:
            self._load(changed)
        return True

    def load_all(self) -> None:
        self._load(list(self._rows().values_list("id", flat=True)))
        if len(self.articles) > WEIGHED_AT_ONCE:
            self.articles.similarity.similar_to(0)  # weighs and indexes all words now, and not for the first list

    def load_texts(self) -> None:
        """Only plug-ins read them."""
        while self._lacking_text:
            with self.lock:  # for a batch at a time, since other studies' readers may need it
                batch = self._lacking_text[-TEXTS_AT_ONCE:]
                for article, title, body in Article.objects.filter(id__in=batch).values_list("id", "title", "body"):
                    self.articles.texts[self.articles.index[article]] = f"{title}\n{text_of(body)}"
                del self._lacking_text[-TEXTS_AT_ONCE:]
            time.sleep(0)  # or this thread would take the lock again before any other woke

    def mask(self, key: Hashable, make: Callable[[], Mask]) -> Mask:
        """Kept until an article is added or changed."""
        if key not in self._masks:
            if len(self._masks) >= MOST_MASKS:
                self._masks.clear()
            self._masks[key] = make()
        return self._masks[key]

    def mask_of(self, ids: Iterable[int]) -> Mask:
        found, index = np.zeros(len(self.articles), dtype=bool), self.articles.index
        found[[index[article] for article in ids if article in index]] = True
        return found

    def where(self, field: str, test: Callable[[Any], bool]) -> Mask:
        """The articles whose value passes the test, which is tried once for each distinct value."""
        found = np.zeros(len(self.articles), dtype=bool)
        found[[index for value, members in self.by_value(field).items() if test(value) for index in members]] = True
        return found

    def by_value(self, field: str) -> Mapping[Hashable, list[int]]:
        """The indexes of the articles that have each value. Those without the field are under None."""
        if field not in self._by_value:
            members = defaultdict(list)
            for index, columns in enumerate(self.articles.columns):
                members[columns.get(field)].append(index)
            self._by_value[field] = dict(members)
        return self._by_value[field]

    def has_field(self, field: str) -> bool:
        return any(value is not None for value in self.by_value(field))

    def value_of(self, article: int, field: str) -> object:
        return self.articles.columns[self.articles.index[article]].get(field)

    def _would_take_long(self, ids: list[int]) -> bool:
        """Even one new article changes the weight of every word in every other."""
        return len(ids) > (LOADED_AT_ONCE if len(self.articles) <= WEIGHED_AT_ONCE else 0)

    def _rows(self) -> QuerySet[Article]:
        return Article.objects.filter(collection_id=self._collection_id).order_by("id")

    @staticmethod
    def _fingerprints_of(articles: QuerySet[Article]) -> dict[int, int]:
        """Read as text, which is several times quicker than decoding them."""
        rows = articles.values_list("id", "version", *(Cast(name, TextField()) for name in DESCRIPTION))
        return {row[0]: hash(row) for row in rows.iterator()}

    def _load(self, ids: list[int]) -> None:
        for batch in chunks(ids, BATCH):
            articles = Article.objects.filter(id__in=batch).order_by("id")
            # First, so that an edit between the two queries is loaded again.
            fingerprints = self._fingerprints_of(articles)
            self._masks.clear()
            self._by_value.clear()
            for row in articles.values("id", "words", *DESCRIPTION):
                self._add(row)
            self._fingerprints |= fingerprints
            self._lacking_text += batch

    def _add(self, row: Mapping[str, Any]) -> None:
        places = tuple(dict.fromkeys(filter(None, row["locations"])))
        own = {name: row[name] for name in ("title", "summary", "category", "source")}
        year = row["published"] and row["published"].year
        self.articles.add(
            row["id"],
            categories=(row["category"],) if row["category"] else (),
            locations=places,
            keywords=row["keywords"],
            published=row["published"].timestamp() if row["published"] else UNDATED,
            recommendable=row["state"] == Article.State.VISIBLE,
            words=row["words"],
            columns=own | {"id": row["key"], "place": places, "year": year} | row["columns"],
        )


_catalogues: WeakValueDictionary[tuple[int, str], Catalogue] = WeakValueDictionary()
_building: dict[tuple[int, str], threading.Lock] = {}


def catalogue_of(collection: models.Collection, similarity: Weighting) -> Catalogue:
    """Up to date, and kept for as long as anything uses it. It can take long, but the users of an older one go on."""
    key = collection.pk, similarity
    with _building.setdefault(key, threading.Lock()):
        catalogue = _catalogues.get(key)
        if catalogue is None or not catalogue.load_changes():
            catalogue = Catalogue(collection, similarity)
            catalogue.load_all()
            _catalogues[key] = catalogue
        return catalogue
