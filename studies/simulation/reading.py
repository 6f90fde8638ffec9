"""A simulated reader in a reading phase."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

import numpy as np

from studies.participation.articles import open_article, rate_article
from studies.participation.cards import Card
from studies.participation.measurements import ArticleProgress, Beacon, Rectangle, record_measurements
from studies.participation.turn import Screen
from studies.protocol.steps import Reading
from studies.simulation.reader import Acts, Reader, form_data

FATIGUE = 0.9  # each period has this share of the articles of the one before
SITTING = timedelta(minutes=10)  # how long they read in a phase that the researcher ends
LONGEST_VISIT = timedelta(hours=2)
HEARTBEAT_SECONDS = 150  # often enough to count as present
SCAN_SECONDS, READ_SECONDS = 8, 35
RATED_SHARE, MORE_STORIES_SHARE, POPUP_SHARE = 0.5, 0.03, 0.25


class Phase:
    def __init__(self, reader: Reader, step: Reading, screen: Screen) -> None:
        self.reader, self.step, self.index = reader, step, reader.participant.step
        self.cards: Sequence[Card] = screen.context["cards"]
        self.seen: set[int] = set()

    def read(self, share: float) -> Acts[None]:
        """Stays to the phase's end, or goes after `share` of it."""
        reader, step = self.reader, self.step
        if step.ends_by == "articles":
            for _ in range(int(share * (step.amount or 0))):
                if self.cards:
                    yield from self._open_one()
        else:
            started = reader.now
            span = self._span()
            leaves = started + share * span
            for begins, seconds in takewhile(lambda slot: slot[0] < leaves, self._timetable(started, span)):
                yield from self._wait_until(begins)
                if self.cards:
                    yield from self._open_one(seconds)
            yield from self._wait_until(leaves)
        if share == 1:
            yield from self._see_it_out()

    def _span(self) -> timedelta:
        if self.step.ends_by == "active-minutes":
            return timedelta(minutes=self.step.amount or 0, seconds=1)
        due = self.step.due(self.reader.participant.step_started_at)
        return max(due - self.reader.now, timedelta()) if due else SITTING

    def _timetable(self, started: datetime, span: timedelta) -> Iterator[tuple[datetime, float]]:
        """When each article begins, and the seconds that it may take.

        The number comes first and the pace follows from it, so that the phase's length cannot cap the effect.
        """
        reader = self.reader
        lift = reader.effect.lift(reader.is_treated, "articles-opened", "click-rate")
        expected = reader.world.usual_articles * reader.activity * FATIGUE ** max(reader.period - 1, 0) * lift
        rng = np.random.default_rng(reader.draw.getrandbits(64))
        in_one_sitting = span <= LONGEST_VISIT or self.step.ends_by == "active-minutes"
        visits = 1 if in_one_sitting else 2 + int(rng.poisson(1))
        for visit, articles in enumerate(rng.poisson(expected / visits, visits).tolist()):
            begins = started + span / visits * (visit + (reader.draw.random() / 2 if visit else 0))
            room = span.total_seconds() / (1 if in_one_sitting else 2 * visits)
            each = min(room / max(articles, 1), 3 * READ_SECONDS)
            yield from ((begins + timedelta(seconds=each * article), each) for article in range(articles))

    def _wait_until(self, time: datetime) -> Acts[None]:
        reader = self.reader
        if self.step.ends_by == "active-minutes":
            while (time - reader.now).total_seconds() > HEARTBEAT_SECONDS:
                yield from reader.pause(HEARTBEAT_SECONDS)
                record_measurements(reader.participant, Beacon(present=True), reader.now)
        was_away = (time - reader.now).total_seconds() > HEARTBEAT_SECONDS
        yield from reader.until(time)
        if was_away:
            self._look()

    def _see_it_out(self) -> Acts[None]:
        """Whatever still holds them: the researcher, a minimum of articles, or the last active seconds."""
        if self.step.ends_by == "researcher":
            yield None
        self._look()
        while self._is_on and self.cards:
            yield from self._open_one()

    @property
    def _is_on(self) -> bool:
        return self.reader.participant.step == self.index

    def _look(self) -> None:
        """Once the phase is over they must not look again here, or they would act in the next step unawares."""
        screen = self.reader.look() if self._is_on else None
        self.cards = screen.context["cards"] if screen and self._is_on else []

    def _open_one(self, allowed: float | None = None) -> Acts[None]:
        reader, step, effect, treated = self.reader, self.step, self.reader.effect, self.reader.is_treated
        if step.task == "read" and reader.draw.random() < MORE_STORIES_SHARE:
            reader.send(action="more", draw=reader.participant.draws)
            self._look()
            if not self.cards:
                return
        scan = reader.seconds(SCAN_SECONDS) * effect.lift(treated, "time-to-choose")
        dwell = reader.seconds(READ_SECONDS) * effect.lift(treated, "reading-time") if step.task == "read" else 0
        if allowed and effect.outcome not in ("time-to-choose", "reading-time"):
            hurry = min(0.95 * allowed / (scan + dwell), 1)
            scan, dwell = scan * hurry, dwell * hurry
        position = reader.choose([(card.story.category, card.story.title) for card in self.cards])
        card, beacon = self.cards[position], self._scroll_to(position)
        yield from reader.pause(scan)
        opened = open_article(reader.participant, card.exposure_id, reader.now)
        if opened:
            yield from reader.pause(dwell)
            depth = min(round(reader.draw.uniform(0.3, 1.4), 2), 1)
            beacon.reading = ArticleProgress(
                exposure=card.exposure_id, active_ms=round(dwell * 1000), scroll_depth=depth
            )
        beacon.seen = dict.fromkeys(beacon.seen, round(max(scan + dwell - 1, 0) * 1000))
        record_measurements(reader.participant, beacon, reader.now)
        if opened and step.question and (effect.outcome == "article-rating" or reader.draw.random() < RATED_SHARE):
            liking = reader.liking(0.6 * reader.attraction(card.story.category, card.story.title) - 0.3, noise=0.8)
            value = effect.rating(liking, len(step.labels), reader.draw, outcome="article-rating", treated=treated)
            rate_article(reader.participant, card.exposure_id, form_data(rating=value), reader.now)
        self._look()

    def _scroll_to(self, position: int) -> Beacon:
        """What the browser reports of a list that is scrolled a little past the chosen card."""
        fresh = [card for card in self.cards[: position + 3] if card.exposure_id not in self.seen]
        self.seen.update(card.exposure_id for card in fresh)
        popups = [card.exposure_id for card in fresh if card.has_popup]
        return Beacon(
            seen={card.exposure_id: 0 for card in fresh},
            popups={exposure: 1 for exposure in popups if self.reader.draw.random() < POPUP_SHARE},
            areas=[self._rectangle(card.exposure_id, card.slot) for card in fresh] if self.step.record_areas else [],
        )

    def _rectangle(self, exposure: int, slot: int) -> Rectangle:
        row, column = divmod(slot - 1, 2)
        return Rectangle(
            exposure=exposure,
            part="card",
            time=round(self.reader.now.timestamp() * 1000),
            x=40 + 610 * column,
            y=160 + 200 * row,
            width=590,
            height=180,
            viewport_width=1280,
            viewport_height=1200,
            screen_x=0,
            screen_y=0,
            pixel_ratio=1,
        )
