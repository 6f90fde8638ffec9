from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from studies.lifecycle.drafting import EditConflict, create_study, delete_draft, save_design
from studies.models import Passage, Study
from studies.participation.cohorts import start_cohort
from studies.protocol import ProtocolError, validate
from tests.support.studies import cohort_with, make_cohort, make_study, reading
from tests.support.visitor import joined


def save(study, revision=None, **changes):
    revision = study.revision if revision is None else revision
    save_design(study, validate(study.design | changes), revision, None, timezone.now())


def test_a_taken_slug_is_refused(db):
    with pytest.raises(ProtocolError, match="is taken"):
        create_study(make_study().protocol, None)


def test_a_save_from_an_old_revision_overwrites_nothing(db):
    study = make_study()
    stale = Study.objects.get()
    save(study, title="First")
    with pytest.raises(EditConflict):
        save(stale, title="Second")
    assert Study.objects.get().protocol.title == "First"


def test_the_slug_never_changes(db):
    with pytest.raises(ProtocolError, match="never changes"):
        save(make_study(), slug="other")


def test_an_amendment_is_a_logged_version_and_the_earlier_one_stays(collection):
    cohort = make_cohort()
    save(cohort.study, recruitment={"cap": 30})
    save(cohort.study, recruitment={"cap": 30})
    cohort.refresh_from_db()
    assert (cohort.version, cohort.protocol.recruitment.cap, cohort.protocol_at(1).recruitment.cap) == (2, 30, None)
    assert [entry.detail for entry in cohort.study.audit_log.all()] == ["Version 2: recruitment › cap"]


def test_an_opened_study_refuses_a_frozen_change_and_an_amendment_that_would_spoil_it(collection):
    study = make_cohort(recruitment={"source": "prolific", "finished_code": "C1"}).study
    with pytest.raises(ProtocolError, match="undo: seed"):
        save(study, seed=2)
    with pytest.raises(ProtocolError, match="Prolific needs a code"):
        save(study, recruitment={"source": "prolific"})
    assert (study.cohort("real").version, Study.objects.get().revision) == (1, 0)


def test_moving_a_date_moves_the_deadline_of_those_still_in_the_step(collection):
    study = cohort_with(reading(ends_by="date", date="2100-01-01T00:00Z")).study
    joined()
    steps = [step | {"date": "2100-02-01T00:00Z"} if step["name"] == "read" else step for step in study.design["steps"]]
    save(study, steps=steps)
    assert Passage.objects.get(step="read").due_at == datetime(2100, 2, 1, tzinfo=UTC)


def test_neither_an_opened_study_nor_a_pilot_that_another_study_rests_on_can_be_deleted(collection):
    pilot = make_cohort(kind="pilot")
    joined(f"/s/study/?key={pilot.key}").go_to("phase-1")
    other = make_study(slug="other", evidence={"background": "pilot", "study": "study"})
    start_cohort(other, "real", timezone.now())
    for study in (pilot.study, other):
        with pytest.raises(ProtocolError, match="cannot be deleted"):
            delete_draft(study)
    assert Study.objects.count() == 2


def test_a_mistyped_past_day_does_not_delete_panel_ids(collection):
    now = timezone.now()
    study = start_cohort(make_study(), "real", now - timedelta(days=30)).study
    with pytest.raises(ProtocolError, match="has passed"):
        save(study, recruitment={"delete_panel_ids_on": now.date() - timedelta(days=5)})
    save(study, recruitment={"delete_panel_ids_on": now.date()})
    assert study.cohort("real").protocol.recruitment.delete_panel_ids_on == now.date()
