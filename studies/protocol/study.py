"""A whole study, and the rules that tie its parts together."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Any, Self, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator, model_validator

from studies.plurals import counted
from studies.protocol.base import Line, Misfit, Name, Part, amendable, derived, prose, require_unique
from studies.protocol.conditions import EVERYONE, Condition, Group
from studies.protocol.crossing import MOST_CONDITIONS, MOST_GROUPS, cells, crossed, with_levels
from studies.protocol.evidence import Evidence, Pool
from studies.protocol.factors import Factor, Settings
from studies.protocol.languages import LanguageTag
from studies.protocol.plan import AnalysisPlan
from studies.protocol.questions import Item
from studies.protocol.recruitment import Recruitment
from studies.protocol.steps import BaseStep, Consent, Debrief, Finish, Interests, Questionnaire, Reading, Step, Timed
from studies.protocol.translation import Translation
from studies.protocol.upgrades import FORMAT, upgraded
from studies.protocol.wording import Sentences

S = TypeVar("S", bound=BaseStep)


class Link(Part):
    """A link to another study on this site."""

    study: Name = amendable(description="That study's slug.")
    label: Line = prose(description="The link's words.")


class Protocol(Part):
    """A study as data."""

    format: int = derived(FORMAT)
    slug: Name = Field(description="The study's name in its link, which participants see.")
    title: Line = amendable(description="The study's name in the console. Participants never see it.", min_length=1)
    collection: Line = Field(description="The collection of articles to read.", min_length=1)
    site_name: Line = prose("The Courier", description="The news site's name on participants' pages.", min_length=1)
    language: LanguageTag = Field(
        "en",
        description="The language of participants' pages, such as en, fr or pt-BR. English, German and Italian are "
        "built in; for any other you upload a translation.",
    )
    time_zone: str = Field("UTC", description="The zone in which times are shown, such as Europe/Rome.")
    contact: Line = amendable("", description="Whom participants can ask for help, and how.")
    notice: Line = prose("", description="A line on top of every page.")
    seed: int = Field(0, ge=0, description="Seeds assignment and every other random draw.")
    pool: Pool = Pool()
    evidence: Evidence = Evidence()
    common: Settings = Settings()
    factors: list[Factor] = Field([], max_length=6)
    conditions: list[Condition] = Field([], max_length=MOST_CONDITIONS)
    groups: list[Group] = Field([EVERYONE], min_length=1, max_length=MOST_GROUPS)
    steps: list[Step] = Field(max_length=100)
    wording: Sentences = amendable({}, description="Explanation sentences of your own, by kind.")
    recruitment: Recruitment = Recruitment()
    analysis: AnalysisPlan = AnalysisPlan()
    links: list[Link] = Field([], max_length=10)
    translation: Translation = derived(Translation())

    @model_validator(mode="before")
    @classmethod
    def _in_current_format(cls, data: Any) -> Any:
        return upgraded(data) if isinstance(data, dict) else data

    @field_validator("time_zone")
    @classmethod
    def _zone_exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"there is no time zone “{name}”; use a name such as Europe/Rome") from None
        return name

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        self._cross_factors()
        require_unique((condition.name for condition in self.conditions), "conditions")
        require_unique((group.name for group in self.groups), "groups")
        require_unique((step.name for step in self.steps), "steps")
        self._check_step_order()
        for group in self.groups:
            if len(group.order) != len(self.phases):
                raise ValueError(
                    f"group “{group.name}” lists {counted(len(group.order), 'condition')} for "
                    f"{counted(len(self.phases), 'reading phase')}; give it one for each phase that has no condition "
                    "of its own"
                )
        known = [condition.name for condition in self.conditions]
        for where, name in self._condition_references():
            if name not in known:
                raise ValueError(f"{where} names the condition “{name}”; the conditions are: {', '.join(known)}")
        return self

    def _cross_factors(self) -> None:
        """Made afresh each time, so that the conditions and groups can never disagree with the factors."""
        run_ins = {step.condition for step in self.steps_of(Reading)}
        conditions, groups = crossed(self.factors, self.common, self.conditions, self.groups, run_ins, len(self.phases))
        self.__dict__.update(conditions=conditions, groups=groups)  # the model is frozen to everyone else

    def _check_step_order(self) -> None:
        """Missing steps are left to preflight, so that a draft can be built a step at a time."""
        last = len(self.steps) - 1
        for index, step in enumerate(self.steps):
            if step.when and isinstance(step, Consent | Debrief | Finish):
                raise Misfit("when", f"everyone must see “{step.name}”, so it can have no rule")
            if isinstance(step, Consent) and index != 0:
                raise ValueError(f"the consent step “{step.name}” must be the first step")
            if isinstance(step, Finish) and index != last:
                raise ValueError(f"the finish step “{step.name}” must be the last step")
            if isinstance(step, Debrief) and index != last and not isinstance(self.steps[index + 1], Finish):
                raise ValueError(f"only the finish step can follow the debrief “{step.name}”")
            if isinstance(step, Interests) and step.with_consent and index != 1:
                raise ValueError(f"“{step.name}” can share the consent page only if it comes directly after it")

    def _condition_references(self) -> Iterator[tuple[str, str]]:
        for group in self.groups:
            yield from ((f"group “{group.name}”", name) for name in group.order)
        for reading in self.steps_of(Reading):
            if reading.condition:
                yield f"step “{reading.name}”", reading.condition
        if self.analysis.control:
            yield "the analysis plan", self.analysis.control

    def steps_of(self, kind: type[S]) -> list[S]:
        return [step for step in self.steps if isinstance(step, kind)]

    @property
    def phases(self) -> list[Reading]:
        """The reading steps that follow the groups' orders. The first is period 1."""
        return [step for step in self.steps_of(Reading) if step.condition is None]

    @property
    def person_factors(self) -> list[Factor]:
        """Those that vary between people or by phase, which make the conditions."""
        return [factor for factor in self.factors if factor.varies != "card"]

    @property
    def phases_needed(self) -> int:
        """For everyone to meet every level of the factors that vary by phase. 0 when there are none."""
        within = [factor for factor in self.factors if factor.varies == "within"]
        return len(cells(within)) if within else 0

    @property
    def card_factors(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.varies == "card"]

    @property
    def questions(self) -> list[Item]:
        """Of every questionnaire."""
        return [item for step in self.steps_of(Questionnaire) for item in step.items]

    @property
    def screens_out(self) -> bool:
        return any(item.check == "screening" for item in self.questions)

    @property
    def end_index(self) -> int:
        """Where the debrief and the last page begin, which every way out leads to."""
        return sum(not isinstance(step, Debrief | Finish) for step in self.steps)

    @property
    def consent(self) -> Consent:
        """A draft in preview may have none yet."""
        return next(iter(self.steps_of(Consent)), Consent(name="consent"))

    @property
    def spans_days(self) -> bool:
        """Whether participants will have to come back on another day."""
        return any(step.ends_by in ("hours", "days", "date") for step in self.steps_of(Timed))

    def day_of(self, moment: datetime) -> date:
        """In the study's time zone."""
        return moment.astimezone(ZoneInfo(self.time_zone)).date()

    def step(self, name: str) -> Step:
        return next(step for step in self.steps if step.name == name)

    def condition(self, name: str) -> Condition:
        return next(condition for condition in self.conditions if condition.name == name)

    def levels_of(self, group: str) -> dict[str, str]:
        """A group's level of each factor that varies between people, which holds from joining on."""
        found = next(each for each in self.groups if each.name == group)
        levels = self.condition(found.order[0]).levels if found.order else found.levels
        between = [factor.name for factor in self.factors if factor.varies == "between"]
        return {name: level for name, level in levels.items() if name in between}

    def card_conditions(self, condition: Condition) -> list[Condition]:
        """The condition under each combination of the card factors' levels. It keeps its name."""
        return [with_levels(condition, cell) for cell in cells(self.card_factors)]

    @property
    def all_card_conditions(self) -> list[Condition]:
        """`card_conditions` of every condition: each kind of card that the study can show."""
        return [card for condition in self.conditions for card in self.card_conditions(condition)]

    def reading_before(self, step_index: int) -> Reading | None:
        return next((step for step in reversed(self.steps[:step_index]) if isinstance(step, Reading)), None)

    def period_and_condition(self, group: str, step_index: int) -> tuple[int | None, str]:
        """Those of the latest reading step at or before this step, since a questionnaire is about that one."""
        readings = [step for step in self.steps[: step_index + 1] if isinstance(step, Reading)]
        if not readings:
            return None, ""
        if readings[-1].condition:
            return None, readings[-1].condition
        period = sum(step.condition is None for step in readings)
        return period, next(each for each in self.groups if each.name == group).order[period - 1]

    def without_codes(self) -> Self:
        """Whoever has a completion code or SONA's return link can claim payment or credit."""
        blank = {name: "" for name in Recruitment.model_fields if name == "return_url" or name.endswith("_code")}
        steps = [step.model_copy(update={"code": ""}) if hasattr(step, "code") else step for step in self.steps]
        return self.model_copy(update={"steps": steps, "recruitment": self.recruitment.model_copy(update=blank)})

    @classmethod
    def from_stored(cls, design: Mapping[str, Any]) -> Self:
        """Only format 1 stored no version."""
        return cls.model_validate({"format": 1, **design})

    def as_json(self) -> dict[str, object]:
        """With defaults spelled out, so that a stored study keeps its meaning if a default changes."""
        return self.model_dump(mode="json")
