"""How many cards have an explanation. Controls record theirs too, so this tells nothing about conditions."""

from dataclasses import dataclass
from heapq import nlargest

from django.db.models import Count, Q

from studies.lifecycle.monitoring.roster import Roster
from studies.models import Exposure

UNEXPLAINED = ("", "other")  # the second only fills the list
LATEST_CARDS = 500
FEWEST_CARDS = 100
SAMPLED_READERS = 30  # exposures are indexed by participant, so a few readers' are quick to read among millions


@dataclass(frozen=True)
class ExplainedShare:
    latest: float
    earlier: float | None


def explained_share(roster: Roster) -> ExplainedShare | None:
    """Among the latest readers' latest cards, and among the earlier cards of an even sample of all readers."""
    readers = [each.participant for each in roster.standings if each.participant.exposed_at]
    cards = Exposure.objects.filter(style="")
    recent = nlargest(SAMPLED_READERS, readers, key=lambda reader: reader.last_seen_at)
    latest = list(cards.filter(participant__in=recent).order_by("-id").values_list("id", "kind")[:LATEST_CARDS])
    if len(latest) < FEWEST_CARDS:
        return None
    sample = readers[:: len(readers) // SAMPLED_READERS + 1]
    before = cards.filter(participant__in=sample, id__lt=latest[-1][0]).aggregate(
        cards=Count("id"), explained=Count("id", filter=~Q(kind__in=UNEXPLAINED))
    )
    return ExplainedShare(
        latest=sum(kind not in UNEXPLAINED for _, kind in latest) / len(latest),
        earlier=before["explained"] / before["cards"] if before["cards"] >= FEWEST_CARDS else None,
    )
