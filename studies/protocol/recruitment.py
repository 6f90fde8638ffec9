"""How people get into a study, and how they get back to their panel."""

import re
from datetime import date
from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import Field, model_validator

from studies.protocol.base import Line, Misfit, Moment, Name, Part, amendable, prose, require_unique
from studies.protocol.fields import field_name

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
SONA_SURVEY_CODE = re.compile(r"(?<=[?&]survey_code=)[^&]*")
OWN_PARAMETERS = ("key", "group", "newcomer")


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
    turned_away_code: Line = amendable("", description="The code for those who find the study full, paused or over.")
    cap: int | None = amendable(None, ge=1, description="The most participants to take. Dropouts keep their places.")
    finishers_per_group: int | None = amendable(
        None, ge=1, le=1_000_000, description="Recruit until each group has so many finishers, replacing dropouts."
    )
    away_after_minutes: int | None = amendable(
        None,
        ge=5,
        le=1_000_000,
        description="The silence after which someone counts as away and can be replaced. Empty is an hour, or three "
        "days in a study that spans days.",
    )
    link_parameters: list[Name] = Field(
        [], max_length=20, description="Link parameters to keep as fields. They are exported, so name no personal id."
    )
    opens: Moment | None = amendable(None, description="Nobody joins before this.")
    closes: Moment | None = amendable(None, description="Nobody joins after this.")
    paid_after_days: int = Field(
        0, ge=0, description="Payment is earned by finishing, and by having come on at least so many days."
    )
    delete_panel_ids_on: date | None = amendable(None, description="The day on which panel ids are deleted.")
    remind_on_days: list[Annotated[int, Field(ge=1, le=3650)]] = Field(
        [], max_length=100, description="Offer e-mail reminders, sent so many days after joining."
    )
    remind_at_hour: int = Field(9, ge=0, le=23, description="The hour of those reminders, in the study's time zone.")
    remind_after_waits: bool = Field(False, description="Offer an e-mail reminder when a wait is over.")
    reminder_text: Line = prose("", description="What a reminder says above its link. Empty gives a neutral sentence.")
    keep_latest: int | None = Field(
        None, ge=1, description="For public demonstrations: erase all but so many of the latest participants."
    )

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.source == "panel" and not self.id_parameter:
            raise Misfit("id_parameter", "set id_parameter to the link parameter that carries a person's id")
        if self.id_parameter in OWN_PARAMETERS:
            raise Misfit("id_parameter", f"“{self.id_parameter}” cannot be used, since the site's own links use it")
        require_unique(map(field_name, self.link_parameters), "link parameters", setting="link_parameters")
        for name in self.link_parameters:
            if name in OWN_PARAMETERS:
                raise Misfit("link_parameters", f"“{name}” cannot be used, since the site's own links use it")
            if name in self.parameters:
                raise Misfit("link_parameters", f"leave out “{name}”: the panel's ids are kept, but never exported")
        if self.return_url and not self.return_url.startswith(("https://", "http://")):
            raise Misfit("return_url", "return_url must start with https://")
        if self.source == "sona" and self.return_url and not SONA_SURVEY_CODE.search(self.return_url):
            raise Misfit("return_url", "return_url has no survey_code=; paste SONA's client-side completion URL whole")
        if self.opens and self.closes and self.opens >= self.closes:
            raise Misfit("closes", "recruitment closes before it opens")
        return self

    @property
    def parameters(self) -> tuple[str, ...]:
        """The link parameters to keep. The first is the person's id."""
        if self.source == "prolific":
            return ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
        if self.source in ("sona", "panel"):
            return (self.id_parameter or "id",)
        return ()

    @property
    def link_fields(self) -> dict[str, str]:
        """The link parameter behind each field, by the field's name."""
        return {field_name(name): name for name in self.link_parameters}

    @property
    def reminds(self) -> bool:
        return bool(self.remind_on_days or self.remind_after_waits)

    def most_places(self, groups: int) -> int | None:
        limits = (self.cap, self.finishers_per_group and self.finishers_per_group * groups)
        return min(filter(None, limits), default=None)

    def return_link(self, code: str, panel_id: str, *, finished: bool) -> str:
        """Where to send someone with this code, or nothing when the panel has no page for them."""
        template = PROLIFIC_RETURN if self.source == "prolific" else self.return_url
        if self.source == "sona":
            template = SONA_SURVEY_CODE.sub("{id}", template)
        # A link that carries no code grants credit by being opened, so it is for finishers alone.
        is_due = bool(code) if "{code}" in template else finished
        if not is_due or ("{id}" in template and not panel_id):
            return ""
        return template.replace("{code}", quote(code, safe="")).replace("{id}", quote(panel_id, safe=""))
