"""A phase of reading from the recommended list."""

import math
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from studies.participation.lists.chooser import chooser
from studies.participation.lists.controls import controls, use_control
from studies.participation.lists.feed import condition_in_force, current_cards
from studies.participation.rendering import moment
from studies.participation.steps.base import Behaviour, Ending, FormData, ended_by_clock_or_researcher
from studies.participation.translating import Words, current_words, ngettext
from studies.participation.translating import gettext as _
from studies.participation.turn import Screen, Turn
from studies.protocol.steps import Reading


class ReadingBehaviour(Behaviour[Reading]):
    def show(self, turn: Turn, step: Reading) -> Screen | Ending:
        if over := self.ending(turn, step):
            return over
        overtime = time_is_up(turn, step) is not None  # they stay only to open the phase's minimum
        cards, condition = current_cards(turn, step), condition_in_force(turn)
        if not cards and (overtime or step.ends_by in ("articles", "active-minutes")):
            return Ending("no-articles")
        due = step.due(turn.participant.step_started_at)
        seconds_left = turn.seconds_until(due) if due and not overtime else 0
        articles_left = _articles_wanted(step, overtime) - turn.state.get("opened", 0)
        is_whole_fixed_list = 0 < len(condition.articles) <= step.cards
        context = {
            "step": step,
            "cards": cards,
            "cards_html": b"".join(card.html for card in cards).decode(),
            "draw": turn.participant.draws,
            "has_bars": any(card.has_bar for card in cards),
            "seconds_left": seconds_left,
            "remaining": _remaining(articles_left, seconds_left, due),
            "minutes_left": _minutes_left_texts(current_words()) if seconds_left and articles_left <= 0 else "",
            "seconds_until_done": _seconds_until_done(turn, step),
            "layout": condition.layout,
            "even_columns": next((columns for columns in (3, 4, 5, 2) if len(cards) % columns == 0), 3),
            "has_more": cards and step.task == "read" and not is_whole_fixed_list,
            "chooser": chooser(turn) if step.reader_chooses else None,
            "controls": controls(turn, condition) if condition.controls else None,
        }
        return Screen("reading", context)

    def ending(self, turn: Turn, step: Reading) -> Ending | None:
        ending = time_is_up(turn, step)
        if ending and ending.reason in ("date", "researcher") and "list" not in turn.state:
            return replace(ending, reason="missed")
        released = step.name in turn.cohort.released_steps or "released" in turn.state
        return ending if released or turn.state.get("opened", 0) >= step.min_articles else None

    def submit(self, turn: Turn, step: Reading, data: FormData) -> Ending | None:
        if ending := self.ending(turn, step):
            return ending
        if data.get("action") == "done":
            return Ending("reader") if _seconds_until_done(turn, step) == 0 else None
        use_control(turn, step, data)
        return None


def _articles_wanted(step: Reading, overtime: bool) -> int:
    """The number that the page counts down from, or 0."""
    if overtime:
        return step.min_articles
    return int(step.amount or 0) if step.ends_by == "articles" else 0


def _seconds_until_done(turn: Turn, step: Reading) -> int | None:
    """Until the reader may end the phase. None if waiting alone will not bring that about."""
    if step.reader_ends_after is None or turn.state.get("opened", 0) < step.min_articles:
        return None
    spent = (turn.now - turn.participant.step_started_at).total_seconds()
    return max(math.ceil(60 * step.reader_ends_after - spent), 0)


def _remaining(articles: int, seconds: int, due: datetime | None) -> str:
    if articles > 0:
        return ngettext("%(count)s more story to go", "%(count)s more stories to go", articles) % {"count": articles}
    if not (seconds and due):
        return ""
    if seconds >= 3600:
        return _("This part runs until %(time)s") % {"time": moment(due)}
    return _minutes_left(max(round(seconds / 60), 1))


def _minutes_left(minutes: int) -> str:
    text = ngettext("About %(count)s minute left in this part", "About %(count)s minutes left in this part", minutes)
    return text % {"count": minutes}


@lru_cache(maxsize=64)
def _minutes_left_texts(words: Words) -> str:
    """For the page to count the last hour down with. `words` are those in force, and only key the cache."""
    return "|".join(map(_minutes_left, range(1, 61)))


def time_is_up(turn: Turn, step: Reading) -> Ending | None:
    """Whether the current phase's own rule has ended it, whatever its minimum activity."""
    if ending := ended_by_clock_or_researcher(turn, step):
        return ending
    reached = {"articles": turn.state.get("opened", 0), "active-minutes": turn.participant.active_seconds / 60}
    return Ending(step.ends_by) if step.amount and reached.get(step.ends_by, 0) >= step.amount else None
