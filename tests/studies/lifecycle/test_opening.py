from contextlib import nullcontext, suppress
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils.timezone import now

from studies.jobs.retention import delete_leftovers
from studies.lifecycle import drafting
from studies.lifecycle.drafting import EditConflict, delete_draft, save_design
from studies.lifecycle.opening import NotReady, open_study, start_pilot, start_preview
from studies.models import BackgroundClick, Cohort, Participant, Study
from studies.participation import cohorts
from studies.participation.erasure import erase
from studies.protocol import ProtocolError, validate
from tests.support.studies import SIMULATED, cohort_with, make_study, reading
from tests.support.visitor import joined


def edit(study, **changes):
    save_design(study, validate(study.design | changes), study.revision, None, now())


def test_a_study_opens_once(collection, owner):
    study = make_study()
    open_study(study, owner, now())
    with pytest.raises(ProtocolError, match="opened already"):
        open_study(study, owner, now())
    assert list(study.audit_log.values_list("actor", "action")) == [("owner", "opened")]
    assert joined().participant.cohort.kind == "real"


def test_after_a_preview_the_new_link_leads_to_the_real_study(collection):
    study = make_study()
    researcher = joined(f"/s/study/?key={start_preview(study, now()).key}")
    open_study(study, None, now())
    assert researcher.get("/s/study/").submit().participant.cohort.kind == "real"


def test_a_missing_panel_code_stops_the_opening_but_not_a_pilot(collection):
    study = make_study(recruitment={"source": "prolific"})
    with pytest.raises(NotReady, match="Prolific needs a code"):
        open_study(study, None, now())
    assert (start_pilot(study, None, now()).kind, study.state) == ("pilot", "draft")


def test_nobody_pilots_without_consent(collection):
    study = make_study()
    edit(study, steps=study.design["steps"][1:])
    with pytest.raises(NotReady, match="no consent step"):
        start_pilot(study, None, now())


def test_a_design_that_changed_during_the_checks_is_not_opened(collection):
    study = make_study()
    edit(Study.objects.get(), title="Changed")
    with pytest.raises(EditConflict):
        open_study(study, None, now())
    assert study.state == "draft"


def test_a_changed_design_gets_a_new_pilot_and_the_old_one_keeps_its_data(collection):
    study = make_study()
    first = start_pilot(study, None, now())
    joined(f"/s/study/?key={first.key}")
    assert start_pilot(study, None, now()) == first
    edit(study, site_name="The Herald")
    start_pilot(study, None, now())
    pilots = [(pilot.state, pilot.participants.count()) for pilot in Cohort.objects.order_by("id")]
    assert pilots == [("closed", 1), ("open", 0)]


def test_a_study_can_name_its_own_pilot_as_background_before_the_pilot_has_run(collection):
    study = make_study(evidence={"background": "pilot"})
    pilot = start_pilot(study, None, now())
    joined(f"/s/study/?key={pilot.key}").go_to("phase-1")
    assert start_pilot(study, None, now()) == pilot
    assert open_study(study, None, now()).background.count() == pilot.clicks.count() > 0


def test_a_preview_has_explanations_without_a_background_and_is_replaced_when_the_design_changes(collection):
    study = make_study()
    preview = start_preview(study, now())
    assert joined(f"/s/study/?key={preview.key}&group=explained-first").go_to("phase-1").explanations
    assert start_preview(study, now()) == preview
    edit(study, site_name="The Herald")
    assert start_preview(study, now()) == Cohort.objects.get() != preview
    assert (Participant.objects.count(), Study.objects.get().protocol.evidence.background) == (0, "none")


@pytest.mark.parametrize("start", [open_study, start_pilot])
def test_a_start_that_fails_at_its_last_write_changes_nothing(collection, monkeypatch, start):
    def fail(*_):
        raise OperationalError("disk full")

    study = make_study(evidence=SIMULATED)
    start_preview(study, now())
    start_pilot(study, None, now())
    edit(study, site_name="The Herald")
    before = list(Cohort.objects.values()), BackgroundClick.objects.count()
    with monkeypatch.context() as broken, pytest.raises(OperationalError):
        broken.setattr(Study, "log", fail)
        start(study, None, now())
    assert (list(Cohort.objects.values()), BackgroundClick.objects.count()) == before
    assert start(study, None, now()).background.exists()


@pytest.mark.parametrize("is_being_cleared_away", [False, True])
def test_a_study_is_not_open_until_its_background_is_whole(collection, monkeypatch, client, is_being_cleared_away):
    study, fill, meanwhile = make_study(evidence=SIMULATED), cohorts._fill, []

    def fill_and_look(cohort, *rows):
        fill(cohort, *rows)
        meanwhile.append((client.get("/s/study/").status_code, study.reported_cohorts()))
        if is_being_cleared_away:
            Cohort.objects.update(state="paused")

    monkeypatch.setattr(cohorts, "_fill", fill_and_look)
    with pytest.raises(ProtocolError, match="try again") if is_being_cleared_away else nullcontext():
        open_study(study, None, now())
    assert meanwhile == [(404, [])]
    assert [cohort.kind for cohort in study.cohorts.all()] == ([] if is_being_cleared_away else ["real"])
    assert BackgroundClick.objects.exists() != is_being_cleared_away


def before_the_next_fill(monkeypatch, action):
    fill = cohorts._fill

    def act_and_fill(*arguments):
        monkeypatch.setattr(cohorts, "_fill", fill)
        action()
        fill(*arguments)

    monkeypatch.setattr(cohorts, "_fill", act_and_fill)


@pytest.mark.django_db(transaction=True)
def test_an_erasure_in_the_background_while_a_study_opens_is_named_as_the_cause(collection, monkeypatch):
    cohort_with(reading())
    leaver, stayer = joined().read().participant, joined().read().participant
    study = make_study(slug="next", evidence={"background": "study", "study": "study"})
    before_the_next_fill(monkeypatch, lambda: erase(leaver))
    with pytest.raises(ProtocolError, match="someone in its background was erased"):
        open_study(study, None, now())
    assert not study.cohorts.exists()
    assert open_study(study, None, now()).background.get().participant == stayer


@pytest.mark.django_db(transaction=True)
def test_a_draft_that_is_deleted_while_it_opens_is_not_said_to_have_opened(collection, monkeypatch):
    study = make_study(evidence=SIMULATED)
    before_the_next_fill(monkeypatch, lambda: delete_draft(Study.objects.get()))
    with pytest.raises(ProtocolError, match="the draft was deleted"):
        open_study(study, None, now())


def test_a_draft_does_not_open_once_its_deletion_has_begun(collection, monkeypatch):
    def begin_deleting():
        with suppress(ZeroDivisionError):
            delete_draft(study)

    study = make_study(evidence=SIMULATED)
    monkeypatch.setattr(drafting, "delete_cohort", lambda cohort: 1 / 0)
    before_the_next_fill(monkeypatch, begin_deleting)
    with pytest.raises(ProtocolError, match="the draft was deleted"):
        open_study(study, None, now())
    assert study.state == "draft"


def test_of_two_pilots_started_at_once_only_the_one_whose_link_is_shown_stays_open(collection, monkeypatch):
    study = make_study()
    before_the_next_fill(monkeypatch, lambda: start_pilot(study, None, now()))
    start_pilot(study, None, now())
    assert Cohort.objects.get(state="open") == study.cohort("pilot")


def test_an_opening_that_was_killed_is_cleared_away_and_a_dry_run_under_way_is_not(collection, monkeypatch):
    def kill():
        raise SystemExit

    study = make_study(evidence=SIMULATED)
    dry_run = cohorts.start_cohort(study, "simulated", now(), "This dry run has not finished.")
    before_the_next_fill(monkeypatch, kill)
    with pytest.raises(SystemExit):
        open_study(study, None, now())
    delete_leftovers(now())
    assert Cohort.objects.count() == 2
    delete_leftovers(now() + timedelta(minutes=11))
    assert Cohort.objects.get() == dry_run


def test_the_second_of_two_who_press_open_at_once_is_told_that_it_is_open(owner, collection, monkeypatch, client):
    study = make_study(owner=owner)
    client.force_login(owner)
    before_the_next_fill(monkeypatch, lambda: open_study(study, None, now()))
    page = client.post("/console/studies/study/launch/open/", {"revision": study.revision}, follow=True).text
    assert "This study has been opened already." in page and "not opened" not in page
    assert study.cohorts.get().kind == "real"
