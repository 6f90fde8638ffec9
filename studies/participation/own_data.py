"""Everything stored about one participant, for them to download."""

from typing import Any

from django.db.models import QuerySet

from studies.models import Area, Exposure, Participant, Rating
from studies.models.events import explanation_was_shown

PROFILE = ("code", "panel_id", "panel_details", "consent_version", "interests", "status", "joined_at", "ended_at")
ATTENDANCE = ("last_seen_at", "days_present", "visit")
JUDGEMENTS = ("group", "failed_checks", "exclusion")
CARD = ("id", "article__title", "step", "time", "slot", "seen_at", "popup_opens")
BLINDED = ("period", "condition", "ranker", "style", "kind", "text", "evidence", "display", "placement")


def own_data(participant: Participant) -> dict[str, Any]:
    """Until their part has ended, it leaves out their conditions and the trials ahead, which would spoil the study."""
    ended = participant.status != Participant.Status.ACTIVE
    cards = participant.exposures.all() if ended else participant.exposures.filter(style="")
    return {
        "participant": {
            name: getattr(participant, name) for name in PROFILE + ATTENDANCE + (JUDGEMENTS if ended else ())
        },
        "consent": participant.cohort.protocol_at(participant.consent_version).consent.text,
        "steps": list(participant.passages.order_by("id").values("step", "started_at", "ended_at", "active_seconds")),
        "stories_shown": _stories_shown(cards, ended),
        "stories_opened": list(
            participant.clicks.order_by("id").values("exposure", "article__title", "time", "active_ms", "scroll_depth")
        ),
        # A given rating is never shown again while its pair is still to come.
        "ratings": list(
            Rating.objects.filter(exposure__in=cards)
            .order_by("id")
            .values("exposure", "kind", "value", "points", "time")
        ),
        "answers": list(participant.answers.order_by("id").values("step", "item", "number", "text", "time")),
        "screen_areas": list(Area.objects.filter(exposure__in=cards).order_by("id").values()) if ended else [],
    }


def _stories_shown(cards: QuerySet[Exposure], ended: bool) -> list[dict[str, Any]]:
    if not ended:
        return list(cards.order_by("id").values(*CARD))
    rows: Any = cards.order_by("id").values(*CARD, *BLINDED)
    return list(rows.annotate(shown=explanation_was_shown()))
