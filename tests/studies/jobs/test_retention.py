import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from studies import erasure_log
from studies.jobs import retention
from studies.models import Assignment, Cohort, Erasure, Exposure, Job, Participant
from studies.participation.cohorts import start_cohort
from studies.participation.erasure import erase
from studies.participation.joining import Arrival, join
from tests.support.studies import cohort_with, make_cohort, reading
from tests.support.visitor import joined


def test_panel_ids_go_from_every_cohort_at_midnight_in_the_studys_zone(collection):
    real = make_cohort(time_zone="Europe/Rome", recruitment={"delete_panel_ids_on": "2030-06-01"})
    pilot, other = start_cohort(real.study, "pilot", timezone.now()), make_cohort(slug="other")
    for cohort in (real, pilot, other):
        join(cohort, Arrival(panel_id="abc", panel_details={"SESSION_ID": "s"}), timezone.now())
    midnight = datetime(2030, 5, 31, 22, tzinfo=UTC)

    retention.delete_due_panel_ids(midnight - timedelta(seconds=1))
    assert Participant.objects.filter(panel_id="abc").count() == 3
    retention.delete_due_panel_ids(midnight)
    retention.delete_due_panel_ids(midnight)
    left = Participant.objects.order_by("id").values_list("panel_id", "panel_details")
    assert list(left) == [("", {}), ("", {}), ("abc", {"SESSION_ID": "s"})]
    assert real.study.audit_log.get().action == "deleted panel ids"


def test_a_public_demonstration_does_not_grow(collection):
    cohort, other = cohort_with(reading(), recruitment={"keep_latest": 2}), cohort_with(reading(), slug="other")
    bystanders = [joined("/s/other/").participant for _ in range(3)]
    for wave in (1, 2):
        visitors = [joined().read() for _ in range(4)]
        retention.prune_demonstrations(timezone.now())
        assert set(cohort.participants.all()) == {visitor.participant for visitor in visitors[2:]}
        assert Assignment.objects.filter(cohort=cohort).count() == 2 and not Erasure.objects.exists()
        assert Exposure.objects.filter(participant__cohort=cohort).count() == 22
        assert list(Cohort.objects.order_by("id").values_list("epoch", flat=True)) == [4 * wave - 2, 0]
    assert visitors[0].get().step == "consent" and visitors[3].read().cards
    assert list(other.participants.order_by("id")) == bystanders

    erase(visitors[3].participant)
    erase(bystanders[0])
    retention.prune_demonstrations(timezone.now())
    assert (cohort.assignments.count(), other.assignments.count()) == (1, 3)


def test_only_idle_previews_and_old_jobs_are_cleared_away(collection):
    now = timezone.now()
    real = make_cohort()
    _idle, used = (start_cohort(real.study, "preview", now) for _ in range(2))
    join(used, Arrival(), now + timedelta(days=30))
    Job.objects.create(finished_at=now)
    waiting = Job.objects.create()
    retention.delete_leftovers(now + timedelta(days=31))
    assert set(Cohort.objects.all()) == {real, used} and Job.objects.get() == waiting


@pytest.mark.django_db(transaction=True)
def test_what_is_erased_is_soon_gone_from_the_disk(collection, settings, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("this reads the SQLite files")
    settings.HOME, database = tmp_path, Path(connection.settings_dict["NAME"])

    def on_disk():
        """From another process: closing one of these files here would drop the locks that SQLite holds on it."""
        return subprocess.check_output(["cat", *database.parent.glob(f"{database.name}*")])

    participant = join(make_cohort(), Arrival(panel_id="a-rare-panel-id"), timezone.now())
    assert b"a-rare-panel-id" in on_disk()
    erase(participant)
    Erasure.objects.create(code="PELSEWHERE")
    retention.finish_erasures(timezone.now())
    assert b"a-rare-panel-id" not in on_disk()
    assert erasure_log.recorded() == {participant.code, "PELSEWHERE"}
