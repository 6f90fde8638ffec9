"""A participant, and their place in the assignment sequence."""

import hashlib
import secrets

from django.db import models
from django.utils.crypto import salted_hmac

from studies.models.study import Cohort
from studies.protocol.recruitment import Recruitment


def new_code(prefix: str = "P") -> str:
    """Short enough to read aloud, with no letters that pass for digits or make a spreadsheet see a number."""
    return prefix + "".join(secrets.choice("BCDFGHJKMNPQRSTVWXZ23456789") for _ in range(9))


def new_receipt() -> str:
    return new_code("C")


def new_token() -> str:
    return secrets.token_urlsafe(24)


def hash_token(token: str) -> str:
    """Only hashes are stored, so that a copy of the database opens nobody's link."""
    return hashlib.sha256(token.encode()).hexdigest()


class Participant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        FINISHED = "finished"
        SCREENED_OUT = "screened-out"
        WITHDRAWN = "withdrawn"
        STOPPED = "stopped"  # by the researcher, or because the study closed

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="participants")
    code = models.CharField(max_length=10, unique=True, default=new_code, help_text="Their id in exports.")
    token_hash = models.CharField(max_length=64, unique=True)
    receipt = models.CharField(max_length=10, default=new_receipt, help_text="Their own completion code.")
    panel_id = models.CharField(max_length=200, blank=True)
    panel_details = models.JSONField(default=dict, blank=True)
    link_fields = models.JSONField(default=dict, blank=True, help_text="The link parameters that the protocol names.")
    seed = models.BigIntegerField(help_text="Seeds their random draws.")
    group = models.CharField(max_length=40)
    consent_version = models.PositiveIntegerField()
    interests = models.JSONField(default=list, blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    exclusion = models.CharField(max_length=300, blank=True, help_text="Why the researcher excluded them.")
    failed_checks = models.PositiveIntegerField(default=0)
    joined_at = models.DateTimeField()
    exposed_at = models.DateTimeField(null=True, blank=True, help_text="When they first saw a list or a trial.")
    ended_at = models.DateTimeField(null=True, blank=True)
    last_seen_at = models.DateTimeField()
    days_present = models.PositiveIntegerField(default=1, help_text="Calendar days in the study's time zone.")

    # The cursor. Change it only through studies.participation, which guards it with `revision`.
    step = models.PositiveIntegerField(default=0, help_text="An index into the protocol's steps.")
    step_started_at = models.DateTimeField()
    step_state = models.JSONField(default=dict, blank=True)
    active_seconds = models.FloatField(default=0, help_text="In the current step.")
    visit = models.PositiveIntegerField(default=1)
    draws = models.PositiveIntegerField(default=0)
    clicks_by_kind = models.JSONField(default=dict, blank=True)
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["cohort", "panel_id"], condition=~models.Q(panel_id=""), name="one_participant_per_panel_id"
            )
        ]

    def __str__(self) -> str:
        return self.code

    def completion_code(self, recruitment: Recruitment, status: str) -> str:
        if status == self.Status.FINISHED:
            return recruitment.finished_code or self.receipt
        return recruitment.screened_out_code if status == self.Status.SCREENED_OUT else ""


class Assignment(models.Model):
    """One taking of a place in the cohort's seeded sequence of groups. Kept after erasure, with nobody attached."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="assignments")
    place = models.PositiveIntegerField(help_text="Counted from 0.")
    group = models.CharField(max_length=40)
    participant = models.OneToOneField(Participant, models.SET_NULL, null=True, related_name="assignment")

    class State(models.TextChoices):
        HELD = "held"
        FREE = "free"  # its holder left before seeing any condition
        REUSED = "reused"
        REPLACED = "replaced"  # its holder dropped out, and stays in the data

    state = models.CharField(max_length=8, choices=State, default=State.HELD)
    drawn_from = models.JSONField(default=list, blank=True, help_text="For a replacement: the places that were open.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["cohort", "place"], condition=models.Q(state="held"), name="one_holder_per_place"
            )
        ]
        indexes = [
            models.Index(fields=["cohort", "place"], name="assignments_by_place"),
            models.Index(fields=["cohort", "state"], name="assignments_by_state"),
        ]


class Invitation(models.Model):
    """A personal link that lets one person join, and then stays their link for coming back."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="invitations")
    number = models.PositiveIntegerField()
    token_hash = models.CharField(max_length=64, unique=True)
    used = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohort", "number"], name="one_invitation_per_number")]

    @property
    def panel_id(self) -> str:
        return f"invitation-{self.number}"


class SpentId(models.Model):
    """A keyed hash of an erased person's panel id, tied to no data, so that erasing is no way to a second try."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="spent_ids")
    digest = models.CharField(max_length=64, unique=True)

    @staticmethod
    def digest_of(cohort: Cohort, panel_id: str) -> str:
        return salted_hmac(f"spent id in {cohort.key}", panel_id, algorithm="sha256").hexdigest()


class Erasure(models.Model):
    """The random code of someone who was erased, so that restoring a backup can erase them again."""

    code = models.CharField(max_length=10, unique=True)


class PendingErasure(models.Model):
    """What an erased person had opened, for as long as other people's cards in this cohort still count them."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="pending_erasures")
    openings = models.JSONField(help_text="Oldest first: article, visit and seconds since the epoch.")
    cleared_to = models.BigIntegerField(default=0, help_text="The id of the last exposure that has been rewritten.")
    last_exposure = models.BigIntegerField(help_text="Later ones never counted them.")
