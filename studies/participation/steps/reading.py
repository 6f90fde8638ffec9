"""A phase of reading from the recommended list."""

from dataclasses import replace
from datetime import datetime

from studies.participation.chooser import chooser, read_choice
from studies.participation.feed import condition_in_force, current_cards, pass_over_list
from studies.participation.rendering import moment
from studies.participation.steps.base import Behaviour, Ending, FormData, ended_by_clock_or_researcher
from studies.participation.translating import gettext as _
from studies.participation.translating import ngettext
from studies.participation.turn import Screen, Turn
from studies.protocol.steps import Reading


class ReadingBehaviour(Behaviour[Reading]):
    def show(self, turn: Turn, step: Reading) -> Screen | Ending:
        if over := self.ending(turn, step):
            return over
        opened, ending = turn.state.get("opened", 0), time_is_up(turn, step)
        cards = current_cards(turn, step)
        if not cards and (ending or step.ends_by in ("articles", "active-minutes")):
            return Ending("no-articles")
        due = step.due(turn.participant.step_started_at)
        seconds_left = int((due - turn.now).total_seconds()) + 1 if due and not ending else 0
        target = step.min_articles if ending else int(step.amount or 0) if step.ends_by == "articles" else 0
        context = {
            "step": step,
            "cards": cards,
            "draw": turn.participant.draws,
            "has_bars": any(card.has_bar for card in cards),
            "seconds_left": seconds_left,
            "remaining": _remaining(target - opened, seconds_left, due),
            "chooser": chooser(condition_in_force(turn)) if step.reader_chooses else None,
        }
        return Screen("reading", context)

    def ending(self, turn: Turn, step: Reading) -> Ending | None:
        ending = time_is_up(turn, step)
        if ending and ending.reason in ("date", "researcher") and "list" not in turn.state:
            return replace(ending, reason="missed")
        released = step.name in turn.cohort.released_steps or "released" in turn.state
        return ending if released or turn.state.get("opened", 0) >= step.min_articles else None

    def submit(self, turn: Turn, step: Reading, data: FormData) -> None:
        action = data.get("action")
        if action == "more" and data.get("draw") == str(turn.participant.draws) and turn.state.get("list"):
            with turn.saving():
                pass_over_list(turn)
        elif action == "switch" and step.reader_chooses:
            choice = read_choice(data, condition_in_force(turn))
            if choice != turn.state.get("choice"):
                with turn.saving():
                    turn.state.update(choice=choice, list=[], passed=[])


def _remaining(articles: int, seconds: int, due: datetime | None) -> str:
    if articles > 0:
        return ngettext("%(count)s more story to go", "%(count)s more stories to go", articles) % {"count": articles}
    if not (seconds and due):
        return ""
    if seconds >= 3600:
        return _("This part runs until %(time)s") % {"time": moment(due)}
    minutes = max(round(seconds / 60), 1)
    text = ngettext("About %(count)s minute left in this part", "About %(count)s minutes left in this part", minutes)
    return text % {"count": minutes}


def time_is_up(turn: Turn, step: Reading) -> Ending | None:
    """Whether the current phase's own rule has ended it, whatever its minimum activity."""
    if ending := ended_by_clock_or_researcher(turn, step):
        return ending
    reached = {"articles": turn.state.get("opened", 0), "active-minutes": turn.participant.active_seconds / 60}
    return Ending(step.ends_by) if step.amount and reached.get(step.ends_by, 0) >= step.amount else None
