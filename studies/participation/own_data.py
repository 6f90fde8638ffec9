"""Everything stored about one participant, for them to download."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce

from studies.models import Area, Article, ArticleRevision, Exposure, Participant, Rating
from studies.models.events import explanation_was_shown
from studies.models.gaze import Fixation, Look
from studies.models.reminders import Message, Subscription
from studies.participation.cards.exposures import quoted
from studies.participation.cards.stories import taken_down

PROFILE = (
    "code",
    "panel_id",
    "panel_details",
    "link_fields",
    "consent_version",
    "interests",
    "status",
    "joined_at",
    "ended_at",
)
ATTENDANCE = ("last_seen_at", "days_present", "visit")
JUDGEMENTS = ("group", "failed_checks", "exclusion")
CARD = ("id", "step", "time", "slot", "seen_at", "popup_opens", "badge", "byline", "text", "evidence")
BLINDED = ("period", "condition", "levels", "draws", "ranker", "style", "kind", "author", "display", "placement")
ANSWER = ("step", "item", "number", "text", "time")
TRIAL = ("id", "step", "ordinal", "side", "exposure", "explanation", "badge", "byline", "preferred", "shown_at")
TRIAL_BLINDED = ("stimulus", "condition", "levels", "draws")
CONTROL_USE = ("step", "time", "control", "target", "value", "exposure")
FIXATION = ("recording", "step", "browser_time", "duration_ms", "x", "y", "list_y", "exposure", "part")
WORDED = ("text", "explanation", "badge", "byline")  # these can quote a headline
TAKEN_DOWN = "…"


def own_data(participant: Participant) -> dict[str, Any]:
    """Until their part has ended, it leaves out their conditions and the trials ahead, which would spoil the study."""
    ended = participant.status != Participant.Status.ACTIVE
    cards = participant.exposures.all() if ended else participant.exposures.filter(style="")
    withheld = _headlines_taken_down(participant)
    trials = participant.trials.order_by("id").values(*TRIAL, *(TRIAL_BLINDED if ended else ()))
    fixations = Fixation.objects.filter(recording__participant=participant).order_by("browser_time")
    opened = _with_headline(participant.clicks.order_by("id"))
    return {
        "participant": {
            name: getattr(participant, name) for name in PROFILE + ATTENDANCE + (JUDGEMENTS if ended else ())
        },
        "consent": participant.cohort.protocol_at(participant.consent_version).consent.text,
        "steps": list(participant.passages.order_by("id").values("step", "started_at", "ended_at", "active_seconds")),
        "stories_shown": [_without(withheld, row) for row in _stories_shown(cards, ended)],
        "stories_opened": list(opened.values("exposure", "article__title", "time", "active_ms", "scroll_depth")),
        # Not those of trials until the end: one rating of a pair must not be seen while the other is to come.
        "ratings": list(
            Rating.objects.filter(exposure__in=cards)
            .order_by("id")
            .values("exposure", "kind", "value", "points", "time")
        ),
        "answers": list(participant.answers.order_by("id").values(*ANSWER)),
        "article_answers": list(participant.article_answers.order_by("id").values("exposure", *ANSWER)),
        "daily_answers": list(participant.daily_answers.order_by("id").values("day", *ANSWER)),
        "trials": [_without(withheld, row) for row in trials],
        "trial_answers": list(participant.trial_answers.order_by("id").values("ordinal", "about", *ANSWER)),
        "controls": list(participant.control_uses.order_by("id").values(*CONTROL_USE)),
        "emails": list(
            Message.objects.filter(participant=participant).order_by("id").values("occasion", "time", "outcome")
        ),
        "email_address": Subscription.objects.filter(participant=participant).values_list("address", flat=True).first(),
        "screen_areas": list(Area.objects.filter(exposure__in=cards).order_by("id").values()) if ended else [],
        "mouse_clicks": list(participant.mouse_clicks.order_by("id").values()),
        "gaze_recordings": list(participant.gaze_recordings.order_by("id").values()),
        "fixations": list(fixations.values(*FIXATION)),
        "gaze": list(Look.objects.filter(recording__participant=participant).order_by("id").values()),
    }


def _with_headline(events: QuerySet[Any]) -> QuerySet[Any]:
    """Of the version that they saw, unless the article has been taken down."""
    revision = ArticleRevision.objects.filter(article=OuterRef("article"), version=OuterRef("article_version"))
    as_seen = Coalesce(Subquery(revision.values("title")[:1]), F("article__title"))
    headline = Case(
        When(Q(article__state=Article.State.RETRACTED), Value(TAKEN_DOWN)), default=as_seen, output_field=TextField()
    )
    annotated: QuerySet[Any] = events.annotate(article__title=headline)
    return annotated


def _stories_shown(cards: QuerySet[Exposure], ended: bool) -> list[dict[str, Any]]:
    cards = _with_headline(cards.order_by("id")).annotate(on_page=explanation_was_shown())
    rows: list[dict[str, Any]] = list(cards.values("article__title", "on_page", *CARD, *(BLINDED if ended else ())))
    for row in rows:
        shown = row.pop("on_page")
        if ended:
            row["shown"] = shown
        else:
            row["text"] = row["text"] if shown else ""
            del row["evidence"]
    return rows


def _headlines_taken_down(participant: Participant) -> list[str]:
    """In every version, of the articles that their cards showed or quoted. Longest first, as one can hold another."""
    cards = participant.exposures.values_list("article", "evidence")
    on_cards = {article for shown, evidence in cards for article in (shown, *quoted(evidence))}
    revisions = ArticleRevision.objects.filter(article__in=on_cards & taken_down(participant.cohort))
    return sorted(revisions.values_list("title", flat=True), key=len, reverse=True)


def _without(headlines: list[str], row: Mapping[str, Any]) -> dict[str, Any]:
    cleared = dict(row)
    for name in cleared.keys() & WORDED:
        for headline in headlines:
            cleared[name] = cleared[name].replace(headline, TAKEN_DOWN)
    return cleared
