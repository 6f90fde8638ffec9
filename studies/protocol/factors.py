"""Factors, whose levels each set a part of a condition."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, create_model, model_validator
from pydantic.fields import FieldInfo

from studies.protocol.base import Line, Misfit, Name, Part, amendable, require_unique
from studies.protocol.cards import CardSettings
from studies.protocol.fields import field_name
from studies.protocol.lists import ListSettings

SETTINGS = ListSettings.model_fields | CardSettings.model_fields


def _optional(field: FieldInfo) -> tuple[Any, Any]:
    checked: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    return checked | None, Field(None, description=field.description, json_schema_extra=field.json_schema_extra)


if TYPE_CHECKING:
    _EachOptional = Part
else:
    _EachOptional = create_model("_EachOptional", __base__=Part, **{n: _optional(f) for n, f in SETTINGS.items()})


class Settings(_EachOptional):
    """Any of a condition's settings. One that is left out keeps the value that it would otherwise have."""

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self if name in SETTINGS and value is not None}


class NamedLevel(Part):
    name: Name = Field(description="Names the level in rules, exports and results.")
    label: Line = amendable("", description="A longer name for charts and reports. Participants never see it.")


class Level(Settings, NamedLevel):
    """One value of a factor: a name, and the settings in which it differs from the other levels."""


class Factor(Part):
    """One thing that the study varies. All factors are crossed."""

    name: Name = Field(description="Names the factor in rules and results, and its column in exports.")
    varies: Literal["between", "within", "card"] = Field(
        "between",
        description="Between people, within each person from phase to phase, or from card to card on each list.",
    )
    levels: list[Level] = Field(
        min_length=2, max_length=12, description="Each has a `name`, a `label` and any of a condition's settings."
    )

    @model_validator(mode="after")
    def _levels_fit(self) -> Self:
        require_unique((level.name.lower() for level in self.levels), "levels")
        for level in self.levels:
            of_lists = level.settings.keys() & ListSettings.model_fields.keys()
            if self.varies == "card" and of_lists:
                raise Misfit(
                    "varies",
                    f"the level “{level.name}” sets {min(of_lists)}, which is the same for a whole list; "
                    "vary it between people or by phase",
                )
        return self

    @property
    def constants(self) -> dict[str, dict[str, int | str]]:
        """By field and level, the draws that leave nothing to chance. They follow from the level alone."""
        draws: dict[str, dict[str, list[int | str]]] = {}
        for level in self.levels:
            for name, values in level.settings.get("draw", {}).items():
                draws.setdefault(field_name(name), {})[level.name] = values
        return {
            name: {level: values[0] for level, values in by_level.items()}
            for name, by_level in draws.items()
            if all(len(values) == 1 for values in by_level.values())
        }

    def level(self, name: str) -> Level:
        return next(level for level in self.levels if level.name == name)
