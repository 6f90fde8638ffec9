"""Letting people into a study: real participants, a pilot's, or the researcher in a preview."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import IntegrityError

from studies.lifecycle import preflight
from studies.lifecycle.drafting import EditConflict
from studies.models import Cohort, Study
from studies.models.deleting import delete_cohort
from studies.participation.cohorts import start_cohort
from studies.protocol import Protocol, ProtocolError


class NotReady(ProtocolError):
    """Carries one line for each blocking finding."""

    def __init__(self, findings: list[preflight.Finding]) -> None:
        super().__init__("\n".join(map(str, findings)))


def open_study(study: Study, actor: User | None, now: datetime) -> Cohort:
    """Freezes the design and lets real participants join."""
    opened_before = ProtocolError(f"“{study.slug}” has been opened already")
    if study.cohort(Cohort.Kind.REAL):
        raise opened_before
    if faults := [finding for finding in preflight.check(study, now) if finding.blocking]:
        raise NotReady(faults)

    def record(cohort: Cohort) -> None:
        # The checks and the background take too long to hold a lock, so look now for an edit made meanwhile.
        if Study.objects.select_for_update(no_key=True).get(pk=study.pk).protocol != study.protocol:
            raise EditConflict("someone changed the design while it was being opened; look it over and open it again")
        study.log(actor, "opened")

    try:
        cohort = start_cohort(study, Cohort.Kind.REAL, now, actor=actor, with_it=record)
    except IntegrityError:
        raise opened_before from None
    _delete_previews_before(cohort)
    return cohort


def start_pilot(study: Study, actor: User | None, now: datetime) -> Cohort:
    """The running pilot if the design is unchanged. Otherwise a new one; the older closes and keeps its data."""
    protocol, earlier = study.protocol, study.cohort(Cohort.Kind.PILOT)
    if earlier is None and protocol.evidence.background == "pilot" and protocol.evidence.study in (None, study.slug):
        protocol = _with_evidence(protocol, background="none", learn_from="everyone")  # it cannot start from itself
    if earlier and earlier.state != Cohort.State.CLOSED and _differ_only_in_own_pilot(earlier.protocol, protocol):
        return earlier
    if faults := [finding for finding in preflight.check(study, now, protocol) if finding.blocks_pilot]:
        raise NotReady(faults)

    def record(pilot: Cohort) -> None:
        # Of two that are started at once, the later one can be ready first.
        Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        pilots = study.cohorts.filter(kind=Cohort.Kind.PILOT)
        older = pilots.filter(pk__lt=pilots.latest("pk").pk).exclude(state=Cohort.State.CLOSED)
        older.update(state=Cohort.State.CLOSED, closed_at=now)
        study.log(actor, "started a pilot")

    return start_cohort(study, Cohort.Kind.PILOT, now, protocol=protocol, actor=actor, with_it=record)


def start_preview(study: Study, now: datetime, actor: User | None = None) -> Cohort:
    """A study with no background gets simulated readers here, or there would be no explanations to look at."""
    protocol, earlier = study.protocol, study.cohort(Cohort.Kind.PREVIEW)
    if protocol.evidence.background == "none":
        protocol = _with_evidence(protocol, background="simulated")
    if earlier and earlier.protocol == protocol:
        return earlier
    preview = start_cohort(study, Cohort.Kind.PREVIEW, now, protocol=protocol, actor=actor)
    _delete_previews_before(preview)
    return preview


def _delete_previews_before(cohort: Cohort) -> None:
    for preview in cohort.study.cohorts.filter(kind=Cohort.Kind.PREVIEW, pk__lt=cohort.pk):
        delete_cohort(preview)


def _differ_only_in_own_pilot(piloted: Protocol, design: Protocol) -> bool:
    """Naming the running pilot as the background must not replace it with an empty one."""
    evidence = design.evidence
    if evidence.background == "pilot" and evidence.study in (None, design.slug):
        kept = piloted.evidence.model_dump(include={"background", "study", "learn_from"})
        design = _with_evidence(design, **kept)
    return piloted == design


def _with_evidence(protocol: Protocol, **settings: object) -> Protocol:
    return protocol.model_copy(update={"evidence": protocol.evidence.model_copy(update=settings)})
