from contextlib import nullcontext

import pytest
from django.db import OperationalError
from django.utils.timezone import now

from studies.lifecycle.drafting import EditConflict, save_design
from studies.lifecycle.opening import NotReady, open_study, start_pilot, start_preview
from studies.models import BackgroundClick, Cohort, Participant, Study
from studies.participation import cohorts
from studies.protocol import ProtocolError, validate
from tests.support.studies import SIMULATED, make_study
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
