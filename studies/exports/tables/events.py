"""What was shown, and what participants did with it."""

from functools import partial

from studies.exports.tables import schema
from studies.exports.tables.cards import article_as_seen, design_columns
from studies.exports.tables.schema import Column, Table
from studies.models import Area, Click, Exposure, Rating
from studies.models.events import MouseClick, explanation_was_shown

EXPOSURE = Column("exposure", "integer", "Exposure's id", "exposure_id", refers_to="exposures")
PART_LABELS = {part: part.capitalize() for part in ("card", "explanation", "headline", "picture", "badge")}
AFTER_ERASURE = (
    "An erasure can change it: the erased reader is taken out of the counts, and a reason with none left goes."
)
VISIT = Column("visit", "integer", "Participant's visit, from 1")


def _setting(prefix: str) -> tuple[Column, ...]:
    """Whose card it was, and where in the study. `prefix` is the path from the table's model to the exposure."""
    return (
        schema.participant(f"{prefix}participant_id"),
        schema.group(f"{prefix}participant_id"),
        schema.step(prefix),
        schema.period(prefix),
        schema.condition(prefix),
        schema.article(prefix),
    )


def _card(prefix: str) -> tuple[Column, ...]:
    return (
        Column("slot", "integer", "Position on screen, from 1; in trials, order of the first round", f"{prefix}slot"),
        Column("rank", "integer", "Ranker's rank, from 1, among articles not opened", f"{prefix}rank", optional=True),
        Column("style", "string", "Trial's style or meta path; empty on the cards of a list", f"{prefix}style"),
        Column(
            "explanation_kind",
            "string",
            "Kind of explanation, researcher or withheld; empty if there was none",
            f"{prefix}kind",
            note=AFTER_ERASURE,
        ),
        Column(
            "shown",
            "boolean",
            "Whether the explanation was on the page",
            explanation_was_shown(prefix),
            note="Trials are drawn in advance, and one counts as shown once its explanation is rated. So the one trial "
            "at which someone stopped has 0, although its page may have been open.",
        ),
    )


def _filters(prefix: str) -> dict[str, str]:
    return {"step": f"{prefix}step", "group": f"{prefix}participant__group", "time": "time"}


# Clicks and ratings repeat their card's columns, so that each is useful alone.
OF_CARD = (*_setting("exposure__"), *article_as_seen("exposure__"), *_card("exposure__"))

EXPOSURES = Table(
    "exposures",
    "One row for each card placed in a participant's list, and for each rating trial.",
    ("exposure",),
    # With IN, SQLite reads the rows in its index's order; with a join, it sorts them all first.
    lambda cohort: Exposure.objects.filter(participant__in=cohort.participants.all()).order_by(
        "participant_id", "draw", "slot"
    ),
    (
        Column("exposure", "integer", "Exposure's id", "id"),
        *_setting(""),
        *article_as_seen(""),
        Column("time", "datetime", "When the card was placed"),
        VISIT,
        Column("draw", "integer", "Participant's draw, from 1; cards placed together share one"),
        *_card(""),
        Column(
            "clicked",
            "boolean",
            "Whether the article was opened or chosen from this card",
            "id",
            lambda snapshot, ids: list(map(snapshot.clicked.__contains__, ids.tolist())),
        ),
        Column(
            "seen_at",
            "datetime",
            "When it had been half on screen for a second",
            optional=True,
            note="Empty if it never was, or without JavaScript.",
        ),
        Column("ranker", "string", "What ordered the list"),
        Column(
            "selection",
            "string",
            "How the article got its slot; empty if the ranker put it there",
            note="One of fixed, pinned, mix-N (the Nth of the mix, alphabetically), reader (a topic slider) and "
            "fallback (the ranker failed).",
        ),
        Column("score", "number", "Ranker's score", optional=True, note="Empty on a card that an erasure withheld."),
        Column(
            "display",
            "string",
            "How the explanation appeared",
            values={"none": "Not at all", "text": "Text", "bar": "Bar", "both": "Bar and text"},
        ),
        Column(
            "placement",
            "string",
            "Where on the card the explanation stood",
            values={
                "above-title": "Above the title",
                "beside-picture": "Beside the picture",
                "pop-up": "In a pop-up",
                "on-hover": "In a pop-up that opens on hover",
            },
        ),
        Column("popup_opens", "integer", "Times that its pop-up was opened"),
        Column(
            "explanation",
            "string",
            "Explanation's words, recorded whether or not they were shown",
            "text",
            note=AFTER_ERASURE,
        ),
        Column(
            "explanation_author",
            "string",
            "Whose words those are",
            "author",
            values={
                "computed": "NewsExplain's, true of the log",
                "reworded": "The researcher's sentence around facts from the log",
                "researcher": "The researcher's own text, which need not be true",
            },
        ),
        Column("badge_text", "string", "Badge on the card: the researcher's own text", "badge"),
        Column("byline_text", "string", "Line under the headline: the researcher's own text", "byline"),
        Column(
            "evidence",
            "string",
            "Computed reasons, as a JSON list, also where other words stood in their place",
            note="Each has a path, a count and a contribution, and may name an article, category, location or words. "
            "With an example, it supposes that they had read that article. " + AFTER_ERASURE,
        ),
        Column("available", "string", "Kinds of explanation that had evidence, joined by |", note=AFTER_ERASURE),
        Column("drawn", "string", "Kind that the explainer drew"),
        Column("probability", "number", "Probability of the explainer's draw", optional=True),
        schema.version(),
    ),
    _filters(""),
    study_columns=partial(design_columns, prefix=""),
)

CLICKS = Table(
    "clicks",
    "One row for each article that a participant opened or chose. Opening it again adds none.",
    ("exposure",),
    lambda cohort: Click.objects.filter(cohort=cohort).order_by("sequence"),
    (
        EXPOSURE,
        *OF_CARD,
        Column("time", "datetime", "When it was opened"),
        Column("shown_at", "datetime", "When its card was placed", "exposure__time"),
        VISIT,
        Column("sequence", "integer", "Order in which the recommender learnt of the clicks"),
        Column("late", "boolean", "Whether it came after the end of the phase that showed the card"),
        Column("active_ms", "integer", "Active reading time in ms; empty without JavaScript", optional=True),
        Column("scroll_depth", "number", "Share of the article scrolled into view, from 0 to 1", optional=True),
        schema.version("exposure__"),
    ),
    _filters("exposure__"),
    study_columns=partial(design_columns, prefix="exposure__"),
)

RATINGS = Table(
    "ratings",
    "One row for each rating. A paired trial has two, with the same exposure.",
    ("exposure", "kind"),
    lambda cohort: Rating.objects.filter(exposure__participant__cohort=cohort).order_by(
        "exposure__participant_id", "time", "id"
    ),
    (
        EXPOSURE,
        *OF_CARD,
        Column(
            "kind",
            "string",
            "What was rated",
            values={
                "article": "An article opened in a reading phase",
                "explanation": "An article from its explanation alone (E)",
                "actual": "That article after reading it (A)",
                "style": "An explanation itself",
            },
        ),
        Column("value", "integer", "Rating, from 1 to points"),
        Column("points", "integer", "Points on the rating's scale"),
        Column("time", "datetime", "When it was given"),
        Column("response_ms", "integer", "In trials, ms since the rating before or the start", optional=True),
        schema.version(),
    ),
    _filters("exposure__"),
    study_columns=partial(design_columns, prefix="exposure__"),
)

AREAS = Table(
    "areas",
    "Areas of interest for an eye tracker: where a card or a part of it was, from browser_time until its next row.",
    ("exposure", "part", "browser_time"),
    lambda cohort: Area.objects.filter(exposure__participant__cohort=cohort).order_by(
        "exposure__participant_id", "browser_time", "id"
    ),
    (
        EXPOSURE,
        *_setting("exposure__"),
        Column("part", "string", "What the rectangle holds", values=PART_LABELS),
        Column("browser_time", "datetime", "From when, by the participant's computer"),
        Column("x", "number", "Left edge in the viewport, in CSS pixels"),
        Column("y", "number", "Top edge in the viewport, in CSS pixels"),
        Column("width", "number", "Width in CSS pixels; 0 while it is hidden or gone"),
        Column("height", "number", "Height in CSS pixels; 0 while it is hidden or gone"),
        Column("viewport_width", "number", "Viewport's width in CSS pixels"),
        Column("viewport_height", "number", "Viewport's height in CSS pixels"),
        Column("screen_x", "number", "Viewport's left edge on the screen, in CSS pixels"),
        Column("screen_y", "number", "Viewport's top edge on the screen, in CSS pixels"),
        Column("pixel_ratio", "number", "Device pixels for each CSS pixel"),
    ),
    _filters("exposure__") | {"time": "browser_time"},
)

MOUSE_CLICKS = Table(
    "mouse_clicks",
    "One row for each press of the mouse where areas are recorded, to line up an eye tracker's clock and screen.",
    ("participant", "browser_time"),
    lambda cohort: MouseClick.objects.filter(participant__cohort=cohort).order_by("participant_id", "browser_time"),
    (
        schema.participant(),
        schema.group(),
        schema.step(),
        Column("browser_time", "datetime", "When, by the participant's computer"),
        Column("x", "number", "From the viewport's left edge, in CSS pixels"),
        Column("y", "number", "From the viewport's top edge, in CSS pixels"),
        Column("screen_x", "number", "From the screen's left edge, as the browser reports it"),
        Column("screen_y", "number", "From the screen's top edge, as the browser reports it"),
        Column("screen_width", "number", "Screen's width, as the browser reports it"),
        Column("screen_height", "number", "Screen's height, as the browser reports it"),
        Column("pixel_ratio", "number", "Device pixels for each CSS pixel"),
    ),
    _filters("") | {"time": "browser_time"},
)
