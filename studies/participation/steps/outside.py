"""A survey on another site, from which people come back by a link or with a code."""

from datetime import datetime
from functools import partial
from urllib.parse import quote

from studies.models import Cohort, Participant
from studies.participation.addresses import entry_path
from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.turn import Screen, Turn, take_turn
from studies.protocol.fields import Values, as_text, fill, mentioned
from studies.protocol.steps import OutsideSurvey


class OutsideSurveyBehaviour(Behaviour[OutsideSurvey]):
    def ending(self, turn: Turn, step: OutsideSurvey) -> Ending | None:
        returned = turn.state.get("returned")
        return Ending("returned", datetime.fromisoformat(returned)) if returned else None

    def show(self, turn: Turn, step: OutsideSurvey) -> Screen | Ending:
        return self.ending(turn, step) or _screen(turn, step)

    def submit(self, turn: Turn, step: OutsideSurvey, data: FormData) -> Screen | Ending:
        return Ending("returned") if step.accepts(data.get("code") or "") else _screen(turn, step, refused=True)


def return_path(slug: str, code: str) -> str:
    return f"{entry_path(slug)}return/{code}/"


def note_return(participant: Participant, code: str, now: datetime) -> None:
    """Only the code of the survey that they are at counts. Any other changes nothing."""

    def note(turn: Turn) -> None:
        step, is_open = turn.step, turn.cohort.state != Cohort.State.CLOSED
        if is_open and isinstance(step, OutsideSurvey) and step.accepts(code) and "returned" not in turn.state:
            with turn.saving():
                turn.state["returned"] = now.isoformat()

    take_turn(participant, now, note)


def _screen(turn: Turn, step: OutsideSurvey, refused: bool = False) -> Screen:
    known = turn.fields
    values = {name: known[name] for name in mentioned(step.address) if name in known}
    context = {
        "step": step,
        "refused": refused,
        "return_path": return_path(turn.protocol.slug, step.return_code),
        "address": partial(_address, step, values),
    }
    return Screen("outside_survey", context)


def _address(step: OutsideSurvey, values: Values, return_link: str) -> str:
    return fill(step.address, {**values, "return_link": return_link}, lambda value: quote(as_text(value), safe=""))
