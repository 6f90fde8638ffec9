"""Results in words and tables, once for the page, the report, LaTeX and the terminal."""

from studies.analysis.results import Results
from studies.analysis.writeup import experiment, people, precision, ratings
from studies.analysis.writeup.document import Document, Headline
from studies.analysis.writeup.headline import experiment_headline
from studies.analysis.writeup.methods import methods

LABELS = {
    "simulated": "Simulated data: no real person took part.",
    "pilot": "Pilot data, kept apart from the study’s own.",
}
INTERIM = "Interim results: the study was still running."


def write_up(results: Results) -> Document:
    source = results.source
    label = LABELS.get(source.cohort, "" if source.state == "closed" else INTERIM)
    tasks = [*ratings.paired_sections(results), *ratings.favourite_sections(results)]
    reading = [*experiment.sections(results), *precision.sections(results)]
    about_ratings = results.primary is None
    sections = [*tasks, *reading] if about_ratings else [*reading, *tasks]
    has_data = any(results.flow.analysed.values())
    return Document(
        title=results.protocol.title,
        label=label,
        headline=_headline(results),
        sections=[*(sections if has_data else []), *people.survey_sections(results), people.flow_section(results)],
        methods=methods(results),
    )


def _headline(results: Results) -> Headline:
    if results.primary:
        return experiment_headline(results, results.primary)
    if results.protocol.analysis.outcome == "promotion" and results.paired:
        return ratings.paired_headline(results.paired[0])
    if results.protocol.analysis.outcome == "style-rating" and results.favourites:
        return ratings.favourite_headline(results.favourites[0])
    return Headline("There is no headline result, because the protocol has no step that measures its outcome.")
