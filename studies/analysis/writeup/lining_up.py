"""The caveat that goes wherever gaze is reported, if no mouse clicks checked how a recording lines up."""

from collections.abc import Iterable
from dataclasses import replace

from studies.analysis.measures import catalogue
from studies.analysis.measures.gaze import LINING_UP, OfGaze
from studies.analysis.results import Results
from studies.analysis.writeup.document import Section
from studies.plurals import counted


def gaze_caveat(results: Results, measures: Iterable[str]) -> list[str]:
    """No sentence unless one of these measures is of gaze, and a clock or a screen was not checked."""
    tracking = results.tracking
    if not tracking or not any(tracking.not_checked.values()):
        return []
    of_gaze = {each.name for each in catalogue(results.protocol) if isinstance(each, OfGaze)}
    if of_gaze.isdisjoint(measures):
        return []
    tracked = counted(tracking.participants, "tracked participant")
    missed = [check for check in LINING_UP if tracking.not_checked[check.subject]]
    whose = [
        f"{each.subject} were not checked for {tracking.not_checked[each.subject]:,} of {tracked}" for each in missed
    ]
    return [f"In the gaze outcomes, {', and '.join(whose)}.", *(check.otherwise for check in missed)]


def with_gaze_caveat(section: Section, results: Results) -> Section:
    """Its first sentence is under each table too, since a table can be copied alone."""
    if not (caveat := gaze_caveat(results, section.measures)):
        return section
    tables = [replace(table, note=f"{table.note} {caveat[0]}".strip()) for table in section.tables]
    return replace(section, paragraphs=[*section.paragraphs, " ".join(caveat)], tables=tables)
