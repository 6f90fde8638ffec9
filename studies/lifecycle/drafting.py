"""Creating a study, saving its design, and amending it once it has opened."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from studies.lifecycle.preflight import check_design
from studies.models import BackgroundClick, Cohort, Passage, Study
from studies.models.deleting import delete_cohort
from studies.protocol import Protocol, ProtocolError
from studies.protocol.amendments import changes, frozen_changes
from studies.protocol.steps import Timed


class EditConflict(ProtocolError):
    """Someone else saved the study after this edit began."""


def create_study(protocol: Protocol, owner: User | None) -> Study:
    """A draft. Only admins see one that has no owner."""
    try:
        with transaction.atomic():
            study = Study.objects.create(slug=protocol.slug, owner=owner, design=protocol.as_json())
            study.log(owner, "created")
    except IntegrityError:
        taken = f"the link name “{protocol.slug}” is taken; choose another"
        raise ProtocolError(taken, {taken: "slug"}) from None
    return study


def save_design(study: Study, protocol: Protocol, revision: int, actor: User | None, now: datetime) -> None:
    """`revision` is the one that the edit started from. Saving an opened study makes its next version."""
    if protocol.slug != study.slug:
        raise ProtocolError(f"slug: this study is “{study.slug}”, and a slug never changes; make a copy instead")
    with transaction.atomic():
        stored = Study.objects.select_for_update().get(pk=study.pk)
        changed = ", ".join(changes(stored.protocol, protocol))
        if changed and stored.revision != revision:
            raise EditConflict("someone else saved this study while you were editing it")
        if changed:
            real = Cohort.objects.select_for_update().filter(study=study, kind=Cohort.Kind.REAL).first()
            if real:
                _amend(real, protocol, now)
                study.log(actor, "amended", f"Version {real.version}: {changed}")
            else:
                study.log(actor, "edited", changed)
            stored.design, stored.revision = protocol.as_json(), revision + 1
            stored.save(update_fields=["design", "revision"])
    study.design, study.revision = stored.design, stored.revision


def delete_draft(study: Study) -> None:
    """Takes its previews, pilots and dry runs with it."""
    with transaction.atomic():
        # One that is still being filled would otherwise become the real cohort while it is deleted.
        study.cohorts.filter(kind=Cohort.Kind.SIMULATED).update(state=Cohort.State.PAUSED)
        _refuse_deleting(study)
        rehearsals = list(study.cohorts.exclude(kind=Cohort.Kind.REAL))
    for cohort in rehearsals:
        delete_cohort(cohort)  # a little at a time, so that no other study's readers wait
    with transaction.atomic():
        _refuse_deleting(Study.objects.select_for_update().get(pk=study.pk))
        study.delete()


def _refuse_deleting(study: Study) -> None:
    if study.state != "draft":
        raise ProtocolError("this study has opened, so it cannot be deleted")
    borrowed = BackgroundClick.objects.filter(participant__cohort__study=study).exclude(cohort__study=study)
    if borrowed.exclude(cohort__kind=Cohort.Kind.PREVIEW).exists():
        raise ProtocolError("this draft's pilot is the background of another study, so it cannot be deleted")


def _amend(cohort: Cohort, protocol: Protocol, now: datetime) -> None:
    old = cohort.protocol
    if frozen := list(frozen_changes(old, protocol)):
        raise ProtocolError(
            f"the study has opened, so only its wording, cap, dates and codes can change; undo: {', '.join(frozen)}"
        )
    day, today = protocol.recruitment.delete_panel_ids_on, protocol.day_of(now)
    if day and day != old.recruitment.delete_panel_ids_on and day < today:
        raise ProtocolError(
            f"recruitment › delete_panel_ids_on: {day} has passed, so panel ids would be deleted at once and for good; "
            "give a later day, or today if that is what you want"
        )
    # Judged as on the opening day, so that a date may be moved into the past to end a phase at once.
    known = check_design(old, cohort.started_at)
    if faults := [new for new in check_design(protocol, cohort.started_at) if new.blocking and new not in known]:
        raise ProtocolError("\n".join(map(str, faults)))
    cohort.version += 1
    cohort.versions.create(number=cohort.version, design=protocol.as_json(), created_at=now)
    cohort.save(update_fields=["version"])
    for was, step in zip(old.steps_of(Timed), protocol.steps_of(Timed), strict=True):
        if step.ends_by == "date" and step.date != was.date:
            unfinished = Passage.objects.filter(participant__cohort=cohort, step=step.name, ended_at=None)
            unfinished.update(due_at=step.date)
