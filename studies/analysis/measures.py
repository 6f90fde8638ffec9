"""What can be measured of a participant in a phase."""

from dataclasses import dataclass

from studies.protocol import Protocol


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    unit: str
    definition: str  # completes "The outcome was …"
    ratio: bool = False  # whether it has a true zero, so that "30% more" means something
    loggable: bool = False
    scale: str | None = None


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "articles-opened",
            "Articles opened",
            "articles",
            "the number of articles that a participant opened in a phase",
            ratio=True,
            loggable=True,
        ),
        Measure(
            "click-rate",
            "Click rate",
            "percentage points",
            "the percentage of the cards shown to a participant in a phase that they opened",
            ratio=True,
        ),
        Measure("article-rating", "Article rating", "points", "a participant’s mean rating of articles in a phase"),
        Measure(
            "reading-time",
            "Reading time",
            "seconds",
            "a participant’s mean active reading time per opened article in a phase, in seconds",
            ratio=True,
            loggable=True,
        ),
        Measure(
            "time-to-choose",
            "Time to choose",
            "seconds",
            "a participant’s mean time from the drawing of a list to their choice in a phase, in seconds",
            ratio=True,
            loggable=True,
        ),
    )
}


def scale_measure(scale: str) -> Measure:
    definition = f"the mean of the answered items of the scale “{scale}”, with reverse-keyed items reversed"
    return Measure("scale", f"Scale “{scale}”", "points", definition, scale=scale)


def primary_measure(protocol: Protocol) -> Measure | None:
    """None when the headline is about a rating task."""
    plan = protocol.analysis
    return scale_measure(plan.scale or "") if plan.outcome == "scale" else MEASURES.get(plan.outcome)


def secondary_measures(protocol: Protocol) -> list[Measure]:
    """The others that the design records and does not fix."""
    phases = protocol.phases
    reading = all(phase.task == "read" for phase in phases)
    free = reading and all(phase.ends_by != "articles" for phase in phases)
    applies = {
        "articles-opened": free,
        "click-rate": free,
        "article-rating": reading and any(phase.question for phase in phases),
        "reading-time": reading,
        "time-to-choose": all(phase.task == "choose" for phase in phases),
    }
    scales = dict.fromkeys(item.scale for item in protocol.questions if item.scale)
    measures = [MEASURES[name] for name in applies if applies[name]] + [scale_measure(scale) for scale in scales]
    return [measure for measure in measures if measure != primary_measure(protocol)]
