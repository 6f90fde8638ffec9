"""A cohort's clicks, replayed from the database into a graph."""

from array import array
from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from recommender import Graph, Query
from recommender.records import Mask
from recommender.registry import EXPLAINERS, RANKERS
from studies.models import Click, Cohort, Participant
from studies.models.prepared import Columns
from studies.participation.lists.catalogue import Catalogue
from studies.participation.lists.engines import Engines, Method
from studies.participation.lists.filters import both
from studies.participation.traces.recounting import History, Opening


class NewClick(NamedTuple):
    sequence: int
    participant_id: int
    article_id: int
    visit: int
    time: datetime
    chosen_only: bool


class Seed(NamedTuple):
    id: int
    seed: int


FEW = 10  # readers; an article with so many has a reason that does not rest on one of them
SEEDS = Columns(Participant, Seed)
CLICKS_AFTER = Columns(Click, NewClick, "cohort_id = %s AND sequence > %s ORDER BY sequence LIMIT 2000")


def reader_name(seed: int) -> str:
    """A participant's name in the graph. It breaks ties, so it comes from their seed, not from when they joined."""
    return f"p{seed}"


class CohortGraph:
    def __init__(self, cohort: Cohort, catalogue: Catalogue) -> None:
        """It only reads the catalogue, so that a large graph can be built while the catalogue is in use."""
        self.protocol, self.epoch, self.catalogue = cohort.protocol, cohort.epoch, catalogue
        self.graph = Graph(self.protocol.evidence.window, articles=catalogue.articles)
        self.engines = Engines(self.graph, catalogue, self.protocol.seed)
        self._readers: dict[int, str] = {}
        self._clicked: dict[str, array[int]] = defaultdict(lambda: array("q"))
        self._history: dict[str, list[tuple[str, int, datetime]]] = defaultdict(list)
        self._cohort_key, self._fixed_pool = cohort.key, list(cohort.pool.values_list("article_id", flat=True))
        self._lenders: dict[int, str] = {}
        self.erased: list[History] = []
        """What erased readers had opened, while this graph serves on until its successor is built."""
        self.set_aside: set[int] = set()
        """Those of their articles that few others have read, which are not ranked meanwhile."""
        self._sequence, self._additions, self._edits = 0, cohort.additions, cohort.epoch - cohort.erasures
        self._load_background(cohort)
        self._load_clicks(cohort)

    def start_engines(self) -> None:
        """Ahead of the first list, since a ranker that learns has to go through every click."""
        conditions = self.protocol.all_card_conditions
        if any(each.explainer not in EXPLAINERS or set(each.rankers) - RANKERS.keys() for each in conditions):
            self.catalogue.load_texts()
        for condition in self.protocol.conditions:
            if condition.ranker in RANKERS and not condition.is_fixed:
                self.engines.engine(Method(condition.ranker, condition.paths, condition.options))

    def catch_up(self, cohort: Cohort) -> None:
        """Call it holding the catalogue's lock."""
        if cohort.additions > self._additions:
            self._additions = cohort.additions
            self.catalogue.load_additions()
        self._load_clicks(cohort)
        if self.protocol.pool.size or self.protocol.pool.categories:
            self.graph.pool = self.catalogue.mask(("pool", self._cohort_key), self._pool)

    def outlive(self, cohort: Cohort) -> None:
        """Serves on after an edit or an erasure, and notes whose clicks it should no longer hold."""
        self.epoch, known = cohort.epoch, self._readers | self._lenders
        present = {participant for participant, _ in SEEDS.with_ids(known)}
        log, articles = self.graph.log, self.graph.articles
        nodes = (log.readers.number.get(known[participant], 0) for participant in known.keys() - present)
        histories = [list(map(log.click, log.readers.clicks[node])) for node in nodes]
        self.erased = [
            [Opening(articles.ids[each.article], each.session, each.time) for each in own] for own in histories
        ]
        gone = Counter(article for own in histories for article in {click.article for click in own})
        self.set_aside = {articles.ids[each] for each in gone if log.readers.degree[each] - gone[each] < FEW}

    def has_missed_edits(self, cohort: Cohort) -> bool:
        """False if only erasures have raised the epoch since it was last asked."""
        seen, self._edits = self._edits, cohort.epoch - cohort.erasures
        return self._edits != seen

    def opened(self, participant: Participant) -> frozenset[int]:
        """The articles that they have opened or chosen."""
        return frozenset(self._clicked.get(reader_name(participant.seed), ()))

    def query(self, participant: Participant, now: datetime, *, latest_visit: bool = False, **details: Any) -> Query:
        """`latest_visit` takes the last visit in which they opened something, even if they have since been away."""
        reader = reader_name(participant.seed)
        history = self._history.get(reader, [])
        return Query(
            user=reader,
            session=history[-1][0] if latest_visit and history else f"{reader}/{participant.visit}",
            now=now,
            published_after=self.protocol.pool.oldest(now),
            min_readers=self.protocol.evidence.min_readers,
            history=None if self.protocol.evidence.learn_from == "everyone" else history,
            interests=participant.interests,
            **details,
        )

    def _pool(self) -> Mask:
        pool, catalogue = self.protocol.pool, self.catalogue
        in_categories = catalogue.articles.categories.mask(pool.categories) if pool.categories else None
        allowed = both(in_categories, catalogue.mask_of(self._fixed_pool) if pool.size else None)
        assert allowed is not None
        return allowed

    def _load_clicks(self, cohort: Cohort) -> None:
        while self._sequence < cohort.click_sequence and (clicks := CLICKS_AFTER.all(cohort.pk, self._sequence)):
            self._add_clicks(clicks)
        self._sequence = max(self._sequence, cohort.click_sequence)  # the last clicks may have been erased

    def _add_clicks(self, clicks: list[NewClick]) -> None:
        if any(click.article_id not in self.catalogue.articles.index for click in clicks):
            with self.catalogue.lock:
                self.catalogue.load_additions()
        if newcomers := {click.participant_id for click in clicks if click.participant_id not in self._readers}:
            self._readers |= {participant: reader_name(seed) for participant, seed in SEEDS.with_ids(newcomers)}
        for click in clicks:
            self._sequence, reader = click.sequence, self._readers.get(click.participant_id)
            if reader is None:
                continue  # erased this very moment; the next request rebuilds
            self._clicked[reader].append(click.article_id)
            if click.chosen_only:
                continue
            session = f"{reader}/{click.visit}"
            if self.protocol.evidence.learn_from == "everyone":
                self.graph.add_click(user=reader, session=session, article=click.article_id, time=click.time)
                self._history[reader].clear()  # the graph has it; only the latest session is needed here
            self._history[reader].append((session, click.article_id, click.time))

    def _load_background(self, cohort: Cohort) -> None:
        rows = cohort.background.order_by("id").values_list(
            "reader", "participant_id", "participant__seed", "session", "article_id", "time"
        )
        for name, participant, seed, session, article, time in rows.iterator():
            reader = reader_name(seed) if participant else f"b{name}"
            if participant:
                self._lenders[participant] = reader
            self.graph.add_click(
                user=reader, session=f"{reader}/b{session}" if session else None, article=article, time=time
            )
