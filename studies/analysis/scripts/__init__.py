"""The Python and R scripts that recompute an export's headline result."""

import json
from importlib.resources import files
from string import Template

from studies.analysis.contrasts import conditions_of, contrasts_of, measured_periods
from studies.analysis.measures import primary_measure
from studies.protocol import Protocol
from studies.protocol.steps import PairedRating, StyleRating

Setting = str | float | bool | list[str]


def scripts_for(protocol: Protocol) -> dict[str, str]:
    """By file name. Only names and numbers are written into them, never a researcher's free text."""
    plan, settings = protocol.analysis, dict[str, Setting]()
    if measure := primary_measure(protocol):
        kind = "phases"
        contrasts = contrasts_of(protocol, measured_periods(protocol, measure.name, measure.scale))
        settings = {
            "OUTCOME": measure.name,
            "SCALE": measure.scale or "",
            "LOG_SCALE": measure.loggable and plan.log_scale,
            "CONTROL": next(iter(conditions_of(protocol)), ""),
            "TREATMENTS": [contrast.treatment for contrast in contrasts],
            "METHODS": [str(contrast.method) for contrast in contrasts],
            "PERIODS": [" ".join(map(str, contrast.periods)) for contrast in contrasts],
        }
    else:
        kind, paired = "ratings", plan.outcome == "promotion"
        tasks = [*protocol.steps_of(PairedRating)] if paired else [*protocol.steps_of(StyleRating)]
        settings = {
            "PAIRED": paired,
            "STEP": tasks[0].name if tasks else "",
            "STYLES": [*tasks[0].styles] if tasks else [],
            "MARGIN": plan.equivalence_margin,
            "MAX_FAILED_CHECKS": 10**6 if plan.max_failed_checks is None else plan.max_failed_checks,
            "MIN_MINUTES": plan.min_minutes or 0,
        }
    lines = {
        "py": [f"{name} = {value!r}" for name, value in settings.items()],
        "R": [f"{name} <- {_in_r(value)}" for name, value in settings.items()],
    }
    return {
        f"headline.{language}": Template(
            files(__name__).joinpath(f"{kind}.{language}.txt").read_text("utf-8")
        ).safe_substitute(SETTINGS="\n".join(written))
        for language, written in lines.items()
    }


def _in_r(value: Setting) -> str:
    if isinstance(value, list):
        return f"c({', '.join(map(_in_r, value))})"
    return str(value).upper() if isinstance(value, bool) else json.dumps(value)
