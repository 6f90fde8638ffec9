"""Filling a list's empty slots from a ranker or a fixed list: filtered, pinned, mixed, varied and steered."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

import recommender
from recommender import Pick, Reason
from recommender.diversity import diversified
from recommender.ordering import shuffled, stable_hash
from recommender.records import Floats, Mask
from studies.models import Exposure
from studies.models.lists import Fallback
from studies.participation.cards.drawing import Card
from studies.participation.cards.exposures import expose
from studies.participation.lists.engines import FALLBACK_RANKER, Method
from studies.participation.lists.filters import both, meeting_all
from studies.participation.lists.graphs import CohortGraph
from studies.participation.lists.holding_back import held_back
from studies.participation.lists.sections import RANKED, Section, sections_of
from studies.participation.lists.steering import Steering
from studies.participation.traces.rewriting import leave_out
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.fields import field_name

CANDIDATES_PER_CARD = 5  # for variety to choose from
SAME_VALUE_LIKENESS = 0.5  # so that each further card of a topic is half as novel as the one before
FIXED = Reason("fixed", 0, 0.0)


class Placed(NamedTuple):
    slot: int
    pick: Pick
    selection: str
    ranker: str


class Composer:
    """For one draw."""

    def __init__(
        self,
        turn: Turn,
        cards: int,
        condition: Condition,
        graph: CohortGraph,
        kept: Collection[int] = (),
        steering: Steering | None = None,
    ) -> None:
        """For a list of so many `cards`, on which the `kept` articles already are."""
        self._turn, self._cards, self._condition, self._graph = turn, cards, condition, graph
        self._steering = steering or Steering(graph.catalogue, {}, ())
        graph.engines.failures.clear()
        self._listed = list(kept)
        participant = turn.participant
        withheld = held_back(turn.protocol, participant.step, participant.seed, graph.graph)
        self.query = graph.query(
            participant,
            turn.now,
            exclude=graph.opened(participant) | withheld,
            among=meeting_all(graph.catalogue, condition.only, turn.fields) if condition.only else None,
        )
        """The latest one asked, whose work an explainer can share."""
        self._allowed = self.query.among
        self._example: int | None = None

    def start_from_example(self) -> None:
        """For someone who has opened nothing: as if they had just read the most read story of their interests."""
        state, query = self._turn.state, self.query
        if "example" not in state:
            for pick in self._graph.engines.rank(Method(FALLBACK_RANKER), replace(query, n=1)):
                state["example"] = pick.article
        if example := state.get("example"):
            self._example, self.query = example, replace(query, history=[(query.session, example, query.now)])

    def fill(self, empty: Collection[int]) -> list[Placed]:
        """A slot for which its section has no article goes to the ranker's next best. Some may stay empty."""
        placed: list[Placed] = []
        sections = sections_of(self._turn, self._cards, self._condition, self._graph.catalogue, self._steering)
        for section, slots in sections:
            placed += self._place(section, [slot for slot in slots if slot in empty])
        if len(sections) > 1:
            placed += self._place(RANKED, sorted(set(empty) - {each.slot for each in placed}))
        return sorted(placed, key=lambda each: each.slot)

    def exposures(self, placed: Sequence[Placed], kept: Sequence[Card] = (), **details: Any) -> list[Exposure]:
        """Unsaved. Count the participant's draws up first."""
        picks = [(each.slot, each.pick) for each in placed]
        exposures = expose(
            self._turn,
            self._cards,
            self._condition,
            self._graph,
            self.query,
            picks,
            kept,
            example=self._example,
            **details,
        )
        for exposure, each in zip(exposures, placed, strict=True):
            exposure.selection, exposure.ranker = each.selection, each.ranker
        leave_out(self._graph.erased, self._turn.cohort, exposures)
        return exposures

    def fallbacks(self) -> list[Fallback]:
        """Unsaved records of what failed in this draw."""
        participant, now = self._turn.participant, self._turn.now
        return [
            Fallback(participant_id=participant.pk, time=now, draw=participant.draws, method=name, cause=cause[:300])
            for name, cause in self._graph.engines.failures.items()
        ]

    def _place(self, section: Section, slots: Sequence[int]) -> list[Placed]:
        if not slots:
            return []
        picks = self._least_seen(section, len(slots))
        selection, ranker = section.selection, section.ranker or self._condition.ranker
        if self._condition.is_fixed and not section.ranker:
            selection, ranker = selection or "fixed", ""
            if self._condition.shuffle:
                self._turn.generator("shuffle", self._turn.participant.draws, slots[0]).shuffle(picks)
        elif ranker in self._graph.engines.failures:
            selection, ranker = "fallback", FALLBACK_RANKER
        if section.reason:
            picks = [replace(pick, reasons=(section.reason, *pick.reasons)) for pick in picks]
        return [Placed(slot, pick, selection, ranker) for slot, pick in zip(slots, picks, strict=False)]

    def _least_seen(self, section: Section, n: int) -> list[Pick]:
        """Articles new to them; failing those, ones that they passed over; failing those, ones from earlier lists."""
        state, among = self._turn.state, both(self._allowed, section.among)
        if self._graph.set_aside and not (section.selection or self._condition.is_fixed):
            among = both(among, ~self._graph.catalogue.mask_of(self._graph.set_aside))
        passed = state.get("passed", ())
        unmet = both(among, ~self._graph.catalogue.mask_of(state["met"])) if state.get("met") else among
        picks = self._steered(section, n, unmet, passed)
        if len(picks) < n and passed:
            if not section.selection:
                state["passed"] = []  # the pool has run out, so start again from the top
            picks += self._steered(section, n - len(picks), unmet, ())
        if len(picks) < n and state.get("met"):
            picks += self._steered(section, n - len(picks), among, ())
        return picks

    def _steered(self, section: Section, n: int, among: Mask | None, passed: Collection[int]) -> list[Pick]:
        steering = self._steering
        unsteered = self._varied(section, n, among, passed)
        if not steering.holds_any_back:
            self._listed += [pick.article for pick in unsteered]
            return unsteered
        picks: list[Pick] = []
        batch = unsteered
        while batch:
            for pick in batch:
                if not steering.objection(pick.article, self._listed):
                    picks.append(pick)
                    self._listed.append(pick.article)
            missing = n - len(picks)
            batch = (
                self._varied(section, missing, both(among, steering.allowed(self._listed)), passed) if missing else []
            )
        return steering.with_reasons(picks, unsteered, self._listed)

    def _varied(self, section: Section, n: int, among: Mask | None, passed: Collection[int]) -> list[Pick]:
        condition, catalogue = self._condition, self._graph.catalogue
        if not condition.variety or condition.is_fixed:
            return self._best(section, n, among, passed)
        field = field_name(condition.variety_by)
        candidates = self._best(section, CANDIDATES_PER_CARD * self._cards, among, passed)
        if field != "words":
            # The ranker's favourites can all be of one kind.
            present = {catalogue.value_of(pick.article, field) for pick in candidates}
            others = both(among, catalogue.where(field, lambda value: value not in present))
            further = self._best(section, self._cards, others, passed)
            candidates += [replace(pick, rank=pick.rank + len(candidates)) for pick in further]
        index = catalogue.articles.index

        def likeness(article: int) -> Floats:
            if field == "words":
                cosines = catalogue.articles.similarity.between(index[article], [index[p.article] for p in candidates])
                # The root, since even stories on one subject share few words.
                return np.array(np.sqrt(cosines.clip(max=1.0)), dtype=np.float64)
            value = catalogue.value_of(article, field)
            same = [catalogue.value_of(pick.article, field) == value for pick in candidates]
            return np.array([SAME_VALUE_LIKENESS if is_same else 0.0 for is_same in same], dtype=np.float64)

        return diversified(candidates, n, condition.variety, likeness, self._listed) if candidates else []

    def _best(self, section: Section, n: int, among: Mask | None, passed: Collection[int]) -> list[Pick]:
        condition = self._condition
        # Skipping what is on screen or passed over, rather than excluding it, leaves each card its true rank.
        skip = {*self._listed, *passed}
        self.query = replace(self.query, n=n, among=among, skip=skip, interests=self._interests_for(section))
        if section.ranker:
            return self._graph.engines.rank(Method(section.ranker), self.query)
        if condition.is_fixed:
            return self._next_fixed()
        return self._graph.engines.rank(Method(condition.ranker, condition.paths, condition.options), self.query)

    def _next_fixed(self) -> list[Pick]:
        query, catalogue = self.query, self._graph.catalogue
        articles, eligible = catalogue.articles, self._graph.graph.context(query).eligible
        if self._condition.articles:
            by_id = catalogue.by_value("id")
            order = [index for key in self._condition.articles for index in by_id.get(key, ()) if eligible[index]]
        else:
            last = self._turn.cohort.last_article or np.inf  # later arrivals would change the list
            offered = np.flatnonzero(eligible & catalogue.mask(("up to", last), lambda: np.array(articles.ids) <= last))
            keys = shuffled(articles.hashes[offered], stable_hash(self._turn.protocol.seed))
            order = offered[keys.argsort()[: query.depth]].tolist()
        picks = [Pick(articles.ids[index], 0.0, (FIXED,), rank) for rank, index in enumerate(order, 1)]
        return [pick for pick in picks if pick.article not in query.skip][: query.n]

    def _interests_for(self, section: Section) -> Sequence[str]:
        wanted = self._condition.start_from_interests
        if wanted is None:
            ranker = recommender.rankers().get(section.ranker or self._condition.ranker)
            wanted = ranker is None or ranker.personal
        interests: list[str] = self._turn.participant.interests
        return interests if wanted else ()
