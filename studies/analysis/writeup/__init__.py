"""Results in words and tables, once for the page, the report, LaTeX and the terminal."""

from collections.abc import Iterator
from dataclasses import replace

from studies.analysis.flow import UNFINISHED
from studies.analysis.measures.styles import RATING_TASKS
from studies.analysis.results import Exploration, MainResult, Results
from studies.analysis.writeup import experiment, favourites, paired, precision
from studies.analysis.writeup.document import Document, Figure, Headline, Section
from studies.analysis.writeup.factorial import sections as factorial
from studies.analysis.writeup.flow import flow_section
from studies.analysis.writeup.headline import experiment_headline, sentences, with_pace, with_staying
from studies.analysis.writeup.lining_up import gaze_caveat, with_gaze_caveat
from studies.analysis.writeup.methods import methods
from studies.analysis.writeup.surveys import survey_sections
from studies.plurals import counted

LABELS = {
    "simulated": "Simulated data: no real person took part.",
    "pilot": "Pilot data, kept apart from the study’s own.",
}
INTERIM = "Interim results: the study was still running."
EXPLORATORY = "exploratory"  # begins the keys of those sections
NOT_PLANNED = (
    "This was not planned: it was chosen once there was data, and its p values are not corrected for whatever else was "
    "tried. Treat it as an idea for the next study."
)


def write_up(results: Results) -> Document:
    source = results.source
    findings = _findings(results) if any(results.flow.analysed.values()) else []
    sections = [
        *findings,
        *_exploratory(results.exploratory),
        *survey_sections(results),
        flow_section(results),
    ]
    return Document(
        title=results.protocol.title,
        label=LABELS.get(source.cohort, "" if source.state == "closed" else INTERIM),
        headline=_with_people(_with_lining_up(_headline(results), results), results),
        sections=[with_gaze_caveat(section, results) for section in sections],
        methods=methods(results),
    )


def _headline(results: Results) -> Headline:
    if found := _of_conditions(results):
        found = replace(found, details=[*_hypotheses(results), *found.details])
        return with_staying(found, results.protocol, results.staying)
    if results.protocol.analysis.outcome == "promotion" and results.paired:
        return paired.paired_headline(results.paired[0].bias)
    if results.protocol.analysis.outcome == "style-rating" and results.favourites:
        return favourites.favourite_headline(results.favourites[0])
    return Headline("There is no headline result, because the protocol has no step that measures its outcome.")


def _hypotheses(results: Results) -> Iterator[str]:
    """The headline itself answers those on the primary outcome, and a factorial one states its own."""
    if not results.primary:
        return
    protocol, others = results.protocol, {each.measure.name: each for each in results.secondary}
    for number, hypothesis in enumerate(protocol.analysis.hypotheses, 1):
        stated = f"Hypothesis {number} was: “{hypothesis.text}”"
        if hypothesis.outcome in (None, results.primary.measure.name):
            yield stated
        elif outcome := others.get(hypothesis.outcome or ""):
            yield " ".join([stated, *sentences(protocol, outcome)])
        else:
            yield f"{stated} There is no data on its outcome."


def _of_conditions(main: MainResult) -> Headline | None:
    if main.factorial:
        return with_pace(factorial.headline(main.factorial), main.protocol, main.seconds_per_article)
    return experiment_headline(main.protocol, main.primary) if main.primary else None


def _sections_of(main: MainResult) -> Iterator[Section]:
    if main.factorial:
        yield from factorial.sections(main.factorial)
    elif main.primary and main.checks:
        yield from experiment.primary_sections(main.protocol, main.primary, main.checks)


def _exploratory(tried: Exploration | None) -> Iterator[Section]:
    """Every section and table carries the label, since each can be copied alone."""
    if tried is None:
        return
    headline = _of_conditions(tried) or Headline("This design cannot compare that outcome between conditions.")
    paragraphs = [NOT_PLANNED, headline.sentence, *headline.details]
    yield Section(EXPLORATORY, "Exploratory result", paragraphs, [], tried.protocol.analysis.outcomes)
    for section in _sections_of(tried):
        if section.key != "further-outcomes":
            tables = [replace(table, title=f"Exploratory: {table.title}") for table in section.tables]
            yield replace(
                section, key=f"{EXPLORATORY}-{section.key}", title=f"Exploratory: {section.title}", tables=tables
            )


def _with_lining_up(headline: Headline, results: Results) -> Headline:
    plan = results.protocol.analysis
    quoted = [plan.primary, *(each.outcome for each in plan.hypotheses if each.outcome), *plan.mediators]
    caveat = gaze_caveat(results, quoted)
    return replace(headline, details=[*headline.details, " ".join(caveat)]) if caveat else headline


def _with_people(headline: Headline, results: Results) -> Headline:
    flow, details = results.flow, list(headline.details)
    if waiting := sum(flow.left_out.get(UNFINISHED, {}).values()):
        why = "whose phases were cut short" if results.source.state == "closed" else "whose phases are not over yet"
        why = why if results.protocol.phases else "who had not finished"
        details.append(f"This leaves out {counted(waiting, 'participant')} {why}.")
    analysed, consented = sum(flow.analysed.values()), sum(flow.consented.values())
    figure = Figure("Participants analysed", f"{analysed:,}", f"of {consented:,} who consented")
    return replace(headline, details=details, figures=[*headline.figures, figure])


def _findings(results: Results) -> list[Section]:
    """What the headline is about comes first."""
    reading = [*_sections_of(results), *experiment.staying_sections(results), *experiment.secondary_sections(results)]
    reading += precision.sections(results)
    tasks = [*paired.paired_sections(results), *favourites.favourite_sections(results)]
    tasks += factorial.sections(results.task_by_factor) if results.task_by_factor else []
    about_tasks = results.protocol.analysis.outcome in RATING_TASKS
    return [*tasks, *reading] if about_tasks else [*reading, *tasks]
