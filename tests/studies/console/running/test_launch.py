import pytest

from studies.models import Cohort, Invitation, Study
from tests.support.running import PAGE, ROOT, find, logged, rows, text
from tests.support.studies import cohort_with, make_cohort, make_study, reading
from tests.support.visitor import Visitor, joined

LAUNCH = f"{ROOT}launch/"
SONA_URL = "https://x.sona-systems.com/webstudy_credit.aspx?experiment_id=1&survey_code=XXXX"


def link_on(response):
    return find(response, "string(//*[@data-recruitment]//code)")


def test_opening_gives_a_link_that_people_can_join_by(console, owner):
    study = make_study(owner=owner)
    assert "Frozen for good" in text(console.get(LAUNCH))
    link = link_on(console.post(f"{LAUNCH}open/", {"revision": 0}, follow=True))
    assert link == "http://testserver/s/study/"
    assert joined(link).participant.cohort == study.cohort("real")


def test_a_fault_links_to_its_mend_and_keeps_the_study_shut(console, owner):
    study = make_study(owner=owner, recruitment={"source": "prolific"})
    page = console.get(LAUNCH)
    assert find(page, "//button[@disabled]/text()") == ["Open the study"]
    assert find(page, f"//li/a[@href='{ROOT}design/recruitment/']")
    assert "was not opened" in text(console.post(f"{LAUNCH}open/", {"revision": 0}, follow=True))
    assert study.state == "draft"


def test_a_design_that_changed_behind_the_page_is_not_frozen(console, owner):
    study = make_study(owner=owner)
    Study.objects.update(revision=1)
    assert "has changed" in text(console.post(f"{LAUNCH}open/", {"revision": 0}, follow=True))
    assert study.state == "draft"


def test_a_pilots_link_leads_into_the_pilot_alone(console, owner):
    study = make_study(owner=owner)
    link = find(console.post(f"{LAUNCH}pilot/", follow=True), "string(//*[@class='copy']/code)")
    assert joined(link).participant.cohort.kind == "pilot"
    assert study.state == "draft"


@pytest.mark.parametrize(
    ("recruitment", "query", "placeholder"),
    [
        (
            {"source": "prolific"},
            "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
            "{{%PROLIFIC_PID%}}",
        ),
        ({"source": "sona", "return_url": SONA_URL}, "id=%SURVEY_CODE%", "%SURVEY_CODE%"),
        ({"source": "panel", "id_parameter": "rid"}, "rid=", None),
    ],
)
def test_a_panels_link_brings_the_id_that_the_panel_fills_in(console, owner, recruitment, query, placeholder):
    make_cohort(owner=owner, recruitment=recruitment)
    link = link_on(console.get(LAUNCH))
    assert link == f"http://testserver/s/study/?{query}"
    assert joined(link.replace(placeholder, "4711") if placeholder else f"{link}4711").participant.panel_id == "4711"


def test_sona_gets_its_link_before_opening_because_its_credit_url_comes_after(console, owner):
    make_study(owner=owner, recruitment={"source": "sona"})
    assert find(console.get(LAUNCH), "string(//details[@open]//code)").endswith("?id=%SURVEY_CODE%")


@pytest.mark.parametrize(
    ("host", "warned"), [("127.0.0.1:8000", True), ("[::1]:80", True), ("localhost", True), ("testserver", False)]
)
def test_a_loopback_link_comes_with_a_warning(console, owner, host, warned):
    make_cohort(owner=owner)
    assert ("only on this computer" in text(console.get(LAUNCH, HTTP_HOST=host))) is warned


def test_each_invitation_admits_one_person_and_is_not_stored(console, owner):
    cohort = cohort_with(PAGE, owner=owner, recruitment={"source": "invitation"})
    made = [row for count in (2, 1) for row in rows(console.post(f"{LAUNCH}invitations/", {"count": count}))]
    assert [row["panel_id"] for row in made] == ["invitation-1", "invitation-2", "invitation-3"]
    visitor = joined(made[2]["link"])
    assert visitor.participant.panel_id == "invitation-3"
    assert Visitor(made[2]["link"]).submit().participant == visitor.participant
    assert visitor.token not in str([*Invitation.objects.values(), logged(cohort), console.get(LAUNCH).content])

    console.post(f"{LAUNCH}invitations/cancel/")
    assert Visitor(made[0]["link"]).response.status_code == 404
    assert visitor.get().step == "intro"
    assert rows(console.post(f"{LAUNCH}invitations/", {"count": 1}))[0]["panel_id"] == "invitation-4"


@pytest.mark.parametrize("count", ["0", "5001", "many"])
def test_an_impossible_number_of_invitations_is_refused_beside_its_field(console, owner, count):
    make_cohort(owner=owner, recruitment={"source": "invitation"})
    assert find(console.post(f"{LAUNCH}invitations/", {"count": count}), "//*[@class='invalid-feedback']")
    assert not Invitation.objects.exists()


def test_a_pause_keeps_newcomers_out_and_lets_the_others_carry_on(console, owner):
    cohort = cohort_with(PAGE, reading(), owner=owner)
    inside = joined()
    console.post(f"{LAUNCH}pause/")
    console.post(f"{LAUNCH}pause/")
    assert "not taking new participants" in Visitor().text
    assert inside.submit().cards
    console.post(f"{LAUNCH}resume/")
    assert joined().step == "intro"
    assert logged(cohort) == [("owner", "paused", ""), ("owner", "resumed", "")]


def test_closing_asks_first_debriefs_those_inside_and_is_final(console, owner):
    cohort = cohort_with(reading(), owner=owner)
    inside = joined()
    assert "Still taking part: 1" in text(console.get(f"{LAUNCH}close/"))
    assert cohort.study.state == "open"
    console.post(f"{LAUNCH}close/")
    closed_at = Cohort.objects.get().closed_at
    assert "Debrief text" in inside.get().text
    assert inside.participant.ended_at == closed_at
    console.post(f"{LAUNCH}close/")
    assert "closed for good" in text(console.post(f"{LAUNCH}resume/", follow=True))
    assert Cohort.objects.values_list("state", "closed_at").get() == ("closed", closed_at)


def test_releasing_a_wait_says_whom_it_affects_and_lets_everyone_through(console, owner):
    cohort_with(PAGE, {"kind": "wait", "name": "hold", "ends_by": "researcher"}, reading(), owner=owner)
    waiting, behind = joined().submit(), joined()
    question = text(console.get(f"{LAUNCH}release/hold/"))
    assert "In this step now: 1" in question
    assert "Yet to reach it: 1" in question
    assert not waiting.get().cards
    console.post(f"{LAUNCH}release/hold/")
    assert waiting.get().cards
    assert behind.submit().cards
    assert console.post(f"{LAUNCH}release/intro/").status_code == 404


def test_another_studys_cohort_cannot_be_steered_through_ones_own(console, owner, outsider):
    make_cohort(owner=owner)
    other = make_cohort(slug="other", owner=outsider)
    assert console.post(f"{LAUNCH}close/?cohort={other.pk}").status_code == 404
    assert other.study.state == "open"
