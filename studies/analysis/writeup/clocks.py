"""The caveat that goes wherever gaze is reported, if a recording rests on the time that its file states."""

from collections.abc import Iterable
from dataclasses import replace

from studies.analysis.measures import catalogue
from studies.analysis.measures.gaze import OfGaze
from studies.analysis.results import Results
from studies.analysis.writeup.document import Section
from studies.plurals import counted

CONSEQUENCE = (
    "No mouse clicks lined their recordings up with the browser, so the time that each file states was trusted. If it "
    "is wrong, fixations were counted on the wrong cards."
)


def clock_caveat(results: Results, measures: Iterable[str]) -> list[str]:
    """No sentence unless one of these measures is of gaze, and a clock was not checked."""
    tracking = results.tracking
    if not tracking or not tracking.clocks_not_checked:
        return []
    of_gaze = {each.name for each in catalogue(results.protocol) if isinstance(each, OfGaze)}
    if of_gaze.isdisjoint(measures):
        return []
    whose = f"{tracking.clocks_not_checked:,} of {counted(tracking.participants, 'tracked participant')}"
    return [f"In the gaze outcomes, clocks were not checked for {whose}.", CONSEQUENCE]


def with_clock_caveat(section: Section, results: Results) -> Section:
    """Its first sentence is under each table too, since a table can be copied alone."""
    if not (caveat := clock_caveat(results, section.measures)):
        return section
    tables = [replace(table, note=f"{table.note} {caveat[0]}".strip()) for table in section.tables]
    return replace(section, paragraphs=[*section.paragraphs, " ".join(caveat)], tables=tables)
