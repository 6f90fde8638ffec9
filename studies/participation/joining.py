"""From a link to a participant. Nothing about a visitor is stored until they consent."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import F

from studies.models import Cohort, Participant
from studies.models.participant import SpentId, hash_token, new_token
from studies.participation.assignment import group_at, is_full, take_place
from studies.participation.cursor import enter_step
from studies.participation.randomness import derive_seed
from studies.participation.replacement import places_for_newcomer, take_reopened_place
from studies.participation.translating import gettext as _
from studies.participation.turn import Turn
from studies.protocol.steps import Consent, Interests, Step


class CannotJoin(Exception):
    """Says why, in the visitor's language."""


class AlreadyStarted(CannotJoin):
    """Their panel id belongs to a participant."""


class TakenPartBefore(CannotJoin):
    """Their panel id belonged to someone who has been erased."""


class TurnedAway(CannotJoin):
    """Through no fault of theirs, so their panel should have them back."""


@dataclass(frozen=True)
class Arrival:
    """What a visitor brings. It travels in the consent form, signed, so that a double click joins once."""

    token: str = field(default_factory=new_token)
    panel_id: str = ""
    panel_details: dict[str, str] = field(default_factory=dict)
    link_fields: dict[str, str] = field(default_factory=dict)
    version: int | None = None  # of the consent text that they read
    group: str = ""  # chosen in a preview; everyone else is assigned
    identity: str = ""  # seeds their draws in place of the token, so that a simulation can be repeated


def check_admission(cohort: Cohort, arrival: Arrival, now: datetime) -> list[int]:
    """Raises CannotJoin. When the study is full but for dropouts' places, it returns those."""
    recruitment = cohort.protocol.recruitment
    if arrival.panel_id and cohort.kind != Cohort.Kind.PREVIEW:
        _check_first_time(cohort, arrival.panel_id)
    if cohort.state == Cohort.State.CLOSED or (cohort.kind == Cohort.Kind.REAL and _every_phase_is_over(cohort, now)):
        raise TurnedAway(_("This study has ended."))
    if cohort.state == Cohort.State.PAUSED:
        raise TurnedAway(_("This study is not taking new participants at the moment. Please try again later."))
    if cohort.kind != Cohort.Kind.REAL:
        return []
    if recruitment.opens and now < recruitment.opens:
        raise TurnedAway(_("This study has not started yet. Please try again later."))
    full = is_full(cohort)
    reopened = places_for_newcomer(cohort, now) if full else []
    if (recruitment.closes and now >= recruitment.closes) or (full and not reopened):
        raise TurnedAway(_("This study is no longer taking new participants."))
    if recruitment.source != "open" and not arrival.panel_id:
        raise CannotJoin(_("This link is incomplete. Please use the whole link from your invitation or your panel."))
    return reopened


def _check_first_time(cohort: Cohort, panel_id: str) -> None:
    if cohort.participants.filter(panel_id=panel_id).exists():
        raise AlreadyStarted(
            _(
                "You have already started this study. To carry on, use the browser that you started in, or your "
                "personal link. If you have neither, ask the researcher for a new link."
            )
        )
    if cohort.erasures and cohort.spent_ids.filter(digest=SpentId.digest_of(cohort, panel_id)).exists():
        raise TakenPartBefore(_("You have taken part in this study before, so you cannot join it again."))


def _every_phase_is_over(cohort: Cohort, now: datetime) -> bool:
    phases = cohort.protocol.phases
    return bool(phases) and all(
        phase.name in cohort.released_steps or (phase.ends_by == "date" and phase.date and phase.date <= now)
        for phase in phases
    )


def join(cohort: Cohort, arrival: Arrival, now: datetime, interests: list[str] | None = None) -> Participant:
    """Creates the participant who consented, or returns the one that this same arrival already made."""
    token_hash = hash_token(arrival.token)
    with transaction.atomic():
        cohort.refresh_from_db(from_queryset=Cohort.objects.select_for_update(no_key=True))
        if known := cohort.participants.filter(token_hash=token_hash).first():
            return known
        reopened = check_admission(cohort, arrival, now)
        if cohort.protocol.recruitment.source == "invitation" and arrival.panel_id:
            _use_invitation(cohort, token_hash)
        if cohort.kind == Cohort.Kind.PREVIEW:  # a panel's test may send the same id every time
            cohort.participants.filter(panel_id=arrival.panel_id).update(panel_id="")
        protocol = cohort.protocol
        place = take_reopened_place(cohort, reopened) if reopened else take_place(cohort)
        participant = Participant.objects.create(
            cohort=cohort,
            token_hash=token_hash,
            panel_id=arrival.panel_id,
            panel_details=arrival.panel_details,
            link_fields=arrival.link_fields,
            seed=derive_seed(protocol.seed, arrival.identity or token_hash),
            group=arrival.group or group_at(protocol, place),
            consent_version=arrival.version or cohort.version,
            interests=interests or [],
            joined_at=now,
            last_seen_at=now,
            step_started_at=now,
        )
        cohort.assignments.create(place=place, group=participant.group, participant=participant, drawn_from=reopened)
        done = [step for step in protocol.steps if _is_on_consent_page(step)]
        turn = Turn(participant, now)
        with turn.saving():
            enter_step(turn, len(done))
    return participant


def _use_invitation(cohort: Cohort, token_hash: str) -> None:
    if not cohort.invitations.filter(token_hash=token_hash, used=False).update(used=True):
        raise CannotJoin(_("This link does not work"))


def _is_on_consent_page(step: Step) -> bool:
    return isinstance(step, Consent) or (isinstance(step, Interests) and step.with_consent)


def count_refusal(cohort: Cohort) -> None:
    Cohort.objects.filter(pk=cohort.pk).update(refusals=F("refusals") + 1)


def reissue_token(participant: Participant) -> str:
    """A new personal link's secret. The old link and cookie stop working."""
    token = new_token()
    Participant.objects.filter(pk=participant.pk).update(token_hash=hash_token(token))
    return token
