"""A simulated reader in a reading phase."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

import numpy as np

from studies.analysis.factorial.design import CHOSEN
from studies.participation.articles import open_article, rate_article
from studies.participation.cards.drawing import Card
from studies.participation.measurements import ArticleProgress, Beacon, Rectangle, record_measurements
from studies.participation.turn import Screen
from studies.protocol.steps import Reading
from studies.simulation.answers import answers_to, past_daily_questions
from studies.simulation.picking import Picker
from studies.simulation.pushes import Push
from studies.simulation.reader import Acts, Reader, form_data

FATIGUE = 0.9  # each period has this share of the articles of the one before
SITTING = timedelta(minutes=10)  # how long they read in a phase that the researcher ends
LONGEST_VISIT = timedelta(hours=2)
HEARTBEAT_SECONDS = 150  # often enough to count as present
SCAN_SECONDS, READ_SECONDS = 8, 35
RATED_SHARE, POPUP_SHARE = 0.5, 0.25


class Phase:
    def __init__(self, reader: Reader, step: Reading, screen: Screen) -> None:
        self.reader, self.step, self.index = reader, step, reader.participant.step
        self.screen, self.picker = screen, Picker(reader, step)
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
        span = max(due - self.reader.now, timedelta()) if due else SITTING
        if self.step.reader_ends_after is None:
            return span
        least = timedelta(minutes=self.step.reader_ends_after)
        most = min(max(span, least), least + SITTING)
        return least + (most - least) * self.reader.rng.uniform(0.5, 1)

    def _timetable(self, started: datetime, span: timedelta) -> Iterator[tuple[datetime, float]]:
        """When each article begins, and the seconds that it may take.

        The pace suits the condition that reads most, and the others skip some turns. So the phase's length cannot cap
        a planted lift, and the lift cannot shorten the time spent on an article.
        """
        reader, push = self.reader, self._appetite()
        fatigue = FATIGUE ** max(reader.period - 1, 0)
        expected = reader.world.usual_articles * reader.activity * fatigue * push.most_lift
        rng = np.random.default_rng(reader.rng.getrandbits(64))
        in_one_sitting = span <= LONGEST_VISIT or self.step.ends_by == "active-minutes"
        visits = 1 if in_one_sitting else 2 + int(rng.poisson(1))
        for visit, turns in enumerate(rng.poisson(expected / visits, visits).tolist()):
            delay = reader.rng.random() / 2 if visit else 0  # as a share of the time between visits
            begins = started + span / visits * (visit + delay)
            room = span.total_seconds() / (1 if in_one_sitting else 2 * visits)
            each = min(room / max(turns, 1), 3 * READ_SECONDS)
            gap = each if self.step.task == "read" else 0  # a pause between two choices would count as choosing
            is_taken = rng.random(turns) < push.lift / push.most_lift
            for turn in np.flatnonzero(is_taken).tolist():
                yield begins + timedelta(seconds=gap * turn), each

    def _appetite(self) -> Push:
        """A factor of people can make every card likelier to be opened only by making people open more."""
        question = self.reader.planting.effect.question
        of_people = question and all(factor.is_of_people for factor in question.factors)
        pushes = map(self.reader.push, ("articles-opened", "click-rate", *([CHOSEN.name] if of_people else [])))
        return next((push for push in pushes if push.size), Push())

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
        if self.step.ends_by == "researcher" and self.step.reader_ends_after is None:
            yield None
        self._look()
        while self._is_on:
            if (seconds := self.screen.context["seconds_until_done"]) is not None:
                yield from self.reader.pause(seconds)
                self.reader.send(action="done")
                self._look()
            elif self.cards:
                yield from self._open_one()
            else:
                return

    @property
    def _is_on(self) -> bool:
        return self.reader.participant.step == self.index

    def _look(self) -> None:
        """Once the phase is over they must not look again here, or they would act in the next step unawares."""
        if self._is_on:
            self.screen = self.reader.look()
        if self._is_on:
            self.screen = past_daily_questions(self.reader, self.screen)
        self.cards = self.screen.context["cards"] if self._is_on else []

    def _open_one(self, allowed: float | None = None) -> Acts[None]:
        reader = self.reader
        if fields := self.picker.control_to_use(self.screen):
            reader.send(**fields)
            self._look()
            if not self.cards:
                return
        position = self.picker.pick(self.cards)
        card, beacon = self.cards[position], self._scroll_to(position)
        scan, dwell = self._seconds_for(card, allowed)
        yield from reader.pause(scan)
        article = open_article(reader.participant, card.exposure_id, reader.now)
        if article:
            yield from reader.pause(dwell)
            depth = min(round(reader.rng.uniform(0.3, 1.4), 2), 1)
            beacon.reading = ArticleProgress(
                exposure=card.exposure_id, active_ms=round(dwell * 1000), scroll_depth=depth
            )
        beacon.seen = dict.fromkeys(beacon.seen, round(max(scan + dwell - 1, 0) * 1000))
        record_measurements(reader.participant, beacon, reader.now)
        if article:
            self._answer_under(card, article)
        self._look()

    def _seconds_for(self, card: Card, allowed: float | None) -> tuple[float, float]:
        """To choose it and to read it. They hurry alike in every condition, so that slower reading costs no article."""
        reader = self.reader
        choosing, reading = reader.push("time-to-choose"), reader.push("reading-time", self.picker.levels(card))
        scan = reader.seconds(SCAN_SECONDS)
        dwell = reader.seconds(READ_SECONDS) if self.step.task == "read" else 0
        longest = scan * choosing.most_lift + dwell * reading.most_lift
        hurry = min(0.95 * allowed / longest, 1) if allowed else 1
        return scan * hurry * choosing.lift, dwell * hurry * reading.lift

    def _answer_under(self, card: Card, article: Screen) -> None:
        reader, step, questions = self.reader, self.step, article.context["questions"]
        levels, opinion = self.picker.levels(card), 0.6 * reader.opinion_of(card.story.title)
        push = reader.push("article-rating", levels)
        fields = answers_to(reader, questions.items, levels, opinion) if questions else {}
        if step.question and (questions or push.size or reader.rng.random() < RATED_SHARE):
            fields["rating"] = push.rating(reader.liking(opinion, noise=0.8), len(step.labels), reader.rng)
        if fields:
            rate_article(reader.participant, card.exposure_id, form_data(**fields), reader.now)

    def _scroll_to(self, position: int) -> Beacon:
        """What the browser reports of a list that is scrolled a little past the chosen card."""
        fresh = [card for card in self.cards[: position + 3] if card.exposure_id not in self.seen]
        self.seen.update(card.exposure_id for card in fresh)
        popups = [card.exposure_id for card in fresh if card.has_popup]
        return Beacon(
            seen={card.exposure_id: 0 for card in fresh},
            popups={exposure: 1 for exposure in popups if self.reader.rng.random() < POPUP_SHARE},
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
