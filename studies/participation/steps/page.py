"""A page of text."""

from studies.participation.steps.base import Behaviour, Ending, FormData
from studies.participation.turn import Screen, Turn
from studies.protocol.steps import Page


class PageBehaviour(Behaviour[Page]):
    def show(self, turn: Turn, step: Page) -> Screen:
        link = turn.protocol.recruitment.return_link(step.code, turn.participant.panel_id, finished=False)
        return Screen("page", {"step": step, "code": step.code, "return_link": link})

    def submit(self, turn: Turn, step: Page, data: FormData) -> Ending:
        return Ending()
