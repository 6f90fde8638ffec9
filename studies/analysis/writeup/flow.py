"""The section on the flow of participants."""

from studies.analysis.flow import Counts
from studies.analysis.results import Results
from studies.analysis.writeup.document import ResultTable, Section
from studies.plurals import counted

MINUTES_A_DAY = 24 * 60


def flow_section(results: Results) -> Section:
    flow = results.flow
    groups = list(flow.consented) if len(flow.consented) > 1 else []

    def row(name: str, counts: Counts) -> list[str]:
        return [name, *(f"{counts[group]:,}" for group in groups), f"{sum(counts.values()):,}"]

    rows = [
        row("Consented", flow.consented),
        *(row(f"− {reason}", counts) for reason, counts in flow.left_out.items()),
        row("Analysed", flow.analysed),
        row("Of those, finished the study", flow.finished),
    ]
    paragraph = f"{counted(flow.refusals, 'visitor')} declined to take part."
    if results.source.median_minutes is not None:
        paragraph += f" Those who finished took {_duration(results.source.median_minutes)} (median)."
    return Section(
        "flow", "Participants", [paragraph], [ResultTable("Flow of participants", ["Stage", *groups, "All"], rows)]
    )


def _duration(minutes: float) -> str:
    days = minutes / MINUTES_A_DAY
    return counted(round(minutes), "minute") if days < 2 else counted(round(days), "day")
