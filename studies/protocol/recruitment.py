"""How people get into a study, and how they get back to their panel."""

import re
from datetime import date
from typing import Literal, Self
from urllib.parse import quote

from pydantic import Field, model_validator

from studies.protocol.base import Line, Moment, Name, Part, amendable

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
SONA_SURVEY_CODE = re.compile(r"(?<=[?&]survey_code=)[^&]*")


class Recruitment(Part):
    """Who can join, and what they get at the end."""

    source: Literal["open", "invitation", "prolific", "sona", "panel"] = Field(
        "open", description="An open link, personal invitation links, Prolific, SONA or another panel."
    )
    id_parameter: Name | None = Field(None, description="For another panel: the link parameter with a person's id.")
    return_url: Line = amendable(
        "", description="SONA's credit URL as it gives it, or another panel's return URL with {id} and {code}."
    )
    finished_code: Line = amendable("", description="The code for finishing. Empty gives each person their own.")
    screened_out_code: Line = amendable("", description="The code for those who are screened out.")
    no_consent_code: Line = amendable("", description="The code for those who do not consent.")
    cap: int | None = amendable(None, ge=1, description="The most participants to take.")
    opens: Moment | None = amendable(None, description="Nobody joins before this.")
    closes: Moment | None = amendable(None, description="Nobody joins after this.")
    paid_after_days: int = Field(
        0, ge=0, description="Payment is earned by finishing, and by having come on at least so many days."
    )
    delete_panel_ids_on: date | None = amendable(None, description="The day on which panel ids are deleted.")
    keep_latest: int | None = Field(
        None, ge=1, description="For public demonstrations: erase all but so many of the latest participants."
    )

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.source == "panel" and not self.id_parameter:
            raise ValueError("set id_parameter to the link parameter in which the panel sends a person's id")
        if self.id_parameter in ("key", "group"):
            raise ValueError(f"id_parameter cannot be “{self.id_parameter}”, which pilot and preview links use")
        if self.return_url and not self.return_url.startswith(("https://", "http://")):
            raise ValueError("return_url must start with https://")
        if self.source == "sona" and self.return_url and not SONA_SURVEY_CODE.search(self.return_url):
            raise ValueError("return_url has no survey_code=; paste SONA's client-side completion URL whole")
        if self.opens and self.closes and self.opens >= self.closes:
            raise ValueError("recruitment closes before it opens")
        return self

    @property
    def parameters(self) -> tuple[str, ...]:
        """The link parameters to keep. The first is the person's id."""
        if self.source == "prolific":
            return ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
        if self.source in ("sona", "panel"):
            return (self.id_parameter or "id",)
        return ()

    def return_link(self, code: str, panel_id: str, *, finished: bool) -> str:
        """Where to send someone with this code, or nothing when the panel has no page for them."""
        template = PROLIFIC_RETURN if self.source == "prolific" else self.return_url
        if self.source == "sona":
            template = SONA_SURVEY_CODE.sub("{id}", template)
        # A link that carries no code grants credit by being opened, so it is for finishers alone.
        if not (code if "{code}" in template else finished) or ("{id}" in template and not panel_id):
            return ""
        return template.replace("{code}", quote(code, safe="")).replace("{id}", quote(panel_id, safe=""))
