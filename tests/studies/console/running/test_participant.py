from django.contrib.sessions.models import Session

from studies.models import Participant
from studies.participation.erasure import erase
from tests.support.running import PAGE, ROOT, find, logged, person, text
from tests.support.studies import cohort_with, reading
from tests.support.visitor import Visitor, joined

PANEL = {"source": "panel", "id_parameter": "id"}


def address(participant):
    return f"{ROOT}monitor/participants/{participant.code}/"


def test_moving_on_ends_only_the_step_that_the_researcher_saw(console, owner):
    cohort = cohort_with(reading("first"), PAGE, reading("second"), owner=owner)
    visitor = joined()
    act = f"{address(visitor.participant)}move-on/?step=first"
    console.post(act)
    assert "moved on already" in text(console.post(act, follow=True))
    assert visitor.get().step == "intro"
    assert "no longer in that step" in text(console.post(act, follow=True))
    assert visitor.get().step == "intro"
    assert logged(cohort) == [("owner", "moved on", f"{visitor.participant.code} from first")]


def test_someone_excluded_after_a_condition_carries_on_and_can_be_included_again(console, owner):
    cohort_with(reading(), owner=owner)
    visitor = joined()
    page = address(visitor.participant)
    assert "required" in text(console.post(f"{page}exclude/", {"reason": " "}))
    assert "<b>twice</b>" in text(console.post(f"{page}exclude/", {"reason": "<b>twice</b>"}, follow=True))
    assert visitor.read().cards
    assert (visitor.participant.exclusion, visitor.participant.assignment.state) == ("<b>twice</b>", "held")
    console.post(f"{page}include/")
    assert visitor.participant.exclusion == ""


def test_someone_excluded_before_any_condition_gives_their_place_to_the_next(console, owner):
    cohort_with(PAGE, reading(), owner=owner)
    visitor = joined()
    console.post(f"{address(visitor.participant)}exclude/", {"reason": "A test"})
    assert "Debrief text" in visitor.get().text
    assert joined().participant.assignment.place == 0


def test_stopping_asks_first_and_never_takes_a_finishers_code(console, owner):
    cohort = cohort_with(PAGE, owner=owner)
    visitor, finisher = joined(), joined().go_to("finish")
    console.get(f"{address(visitor.participant)}stop/")
    assert visitor.participant.status == "active"
    for each in (visitor, finisher):
        console.post(f"{address(each.participant)}stop/")
    assert (visitor.participant.status, finisher.participant.status) == ("stopped", "finished")
    assert logged(cohort) == [("owner", "stopped", visitor.participant.code)]


def test_no_erasure_leaves_a_reason_or_a_panel_id_in_the_log(console, owner):
    cohort = cohort_with(PAGE, owner=owner, recruitment=PANEL)
    by_researcher, by_themselves = person(cohort, "secret-1"), person(cohort, "secret-2")
    for each in (by_researcher, by_themselves):
        console.post(f"{address(each)}exclude/", {"reason": "A secret illness"})
    assert text(console.get(f"{ROOT}team/")).count("A secret illness") == 2
    console.post(f"{address(by_researcher)}erase/")
    erase(by_themselves)
    assert not Participant.objects.exists()
    assert logged(cohort)[-1] == ("owner", "erased", by_researcher.code)
    assert "secret" not in str(logged(cohort)) + text(console.get(f"{ROOT}team/"))


def test_a_new_link_replaces_the_old_and_is_in_one_response_only(console, owner):
    cohort = cohort_with(reading(), owner=owner)
    old = joined()
    participant = old.participant
    act = find(console.get(address(participant)), "string(//a[contains(@href, 'new-link')]/@href)")
    response = console.post(act)
    link = find(response, "string(//*[@class='copy']/code)")
    token = link.split("/")[-2]
    assert "no-store" in response["Cache-Control"]
    reloaded = console.post(act, follow=True)
    elsewhere = [
        response.headers,
        console.cookies,
        reloaded.content,
        logged(cohort),
        Session.objects.get().get_decoded(),
    ]
    assert token not in str(elsewhere)
    assert Visitor(link).submit().participant == participant
    assert not old.get().cards


def test_the_timeline_has_steps_failed_checks_and_acts_but_no_clicks(console, owner):
    item = {"name": "awake", "text": "Pick b", "options": ["a", "b"], "check": "attention", "accept": [2]}
    cohort_with({"kind": "questionnaire", "name": "ask", "items": [item]}, reading(), owner=owner)
    visitor = joined().answer().read()
    page = console.post(f"{address(visitor.participant)}exclude/", {"reason": "Asleep"}, follow=True)
    assert find(page, "//ol[@class='timeline']//strong/text()") == ["Consented", "ask", "read", "Excluded"]
    assert "Failed the check “awake”" in text(page)
    assert "Headline" not in text(page)


def test_another_studys_participant_is_not_found_through_ones_own(console, owner, outsider):
    cohort_with(PAGE, owner=owner)
    stranger = person(cohort_with(PAGE, slug="other", owner=outsider))
    assert console.post(f"{address(stranger)}erase/").status_code == 404
    assert Participant.objects.exists()
