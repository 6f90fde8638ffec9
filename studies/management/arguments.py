"""The study, the cohort and the file that a command names."""

from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from studies import full_disk
from studies.models import Cohort, Study


def study_named(slug: str) -> Study:
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        raise CommandError(f"there is no study “{slug}”; the studies are: {known}")
    return study


def cannot_write(path: Path, error: OSError) -> CommandError:
    reason = full_disk.MESSAGE if full_disk.is_full_disk(error) else error.strerror
    return CommandError(f"Cannot write {path}: {reason}")


def add_cohort_options(parser: ArgumentParser) -> None:
    parser.add_argument("slug")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--simulated", action="store_true", help="the dry run's data, in place of the real data")
    instead.add_argument("--pilot", action="store_true", help="the latest pilot's data, in place of the real data")


def chosen_cohort(given: Mapping[str, Any]) -> Cohort:
    study = study_named(given["slug"])
    kind = next((kind for kind in ("simulated", "pilot") if given[kind]), "real")
    if cohort := study.cohort(kind):
        return cohort
    reason = {"real": "it has not been opened", "pilot": "it has had no pilot", "simulated": "run simulate first"}[kind]
    others = [f"--{other}" for other in ("simulated", "pilot") if kind == "real" and study.cohort(other)]
    hint = f"; for the data that it has, add {' or '.join(others)}" if others else ""
    raise CommandError(f"“{study.slug}” has no {kind} data: {reason}{hint}")
