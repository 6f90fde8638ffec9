"""The charts of each section of a write-up, by the section's key."""

from studies.analysis.results import Results
from studies.console.results.charts import ratings, reading, surveys
from studies.console.results.charts.figure import Chart


def charts_of(results: Results) -> dict[str, list[Chart]]:
    return reading.charts(results) | ratings.charts(results) | surveys.charts(results)
