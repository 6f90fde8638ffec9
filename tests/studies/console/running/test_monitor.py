from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from playwright.sync_api import expect

from studies.participation.cohorts import start_cohort
from tests.support.running import PAGE, ROOT, find, logged, person, rows, text
from tests.support.studies import cohort_with, make_cohort, make_study, reading

MONITOR = f"{ROOT}monitor/"


def codes(response):
    return find(response, "//tbody//code/text()")


def test_a_pilots_people_appear_only_when_asked_for(console, owner):
    pilot = start_cohort(make_study(owner=owner), "pilot", timezone.now())
    code = person(pilot).code
    assert "Show the pilot" in text(console.get(MONITOR))
    start_cohort(pilot.study, "real", timezone.now())
    assert codes(console.get(f"{MONITOR}participants/")) == []
    assert codes(console.get(f"{MONITOR}participants/?cohort={pilot.pk}")) == [code]
    assert "pilot-payments" in console.get(f"{MONITOR}payments.csv?cohort={pilot.pk}")["Content-Disposition"]


def test_participants_are_paged_filtered_and_found_by_any_of_their_ids(console, owner):
    cohort = cohort_with(PAGE, owner=owner)
    first = person(cohort, "Panel-7", failed_checks=1)
    for _ in range(25):
        person(cohort)
    listed = f"{MONITOR}participants/"
    assert len(codes(console.get(listed))) == 25
    for query in ({"page": 2}, {"q": " panel-7 "}, {"q": first.code.lower()}, {"q": first.receipt}):
        assert codes(console.get(listed, query)) == [first.code]
    assert codes(console.get(listed, {"show": "failed-checks"})) == [first.code]
    assert "Nobody matches" in text(console.get(listed, {"q": "%"}))
    assert "Null characters" in text(console.get(listed, {"q": "\0"}))


def test_no_list_asks_the_database_once_for_each_row(console, owner):
    wait = {"kind": "wait", "name": "hold", "ends_by": "readers", "amount": 50, "code": "WAVE"}
    cohort = cohort_with(wait, reading(), owner=owner, evidence={"background": "none"})
    pages = ["", "overview/", "activity/", "participants/", "payments.csv", "reminders.csv", "assignments.csv"]

    def queries_with(more):
        for _ in range(more):
            cohort.study.log(owner, "excluded", person(cohort, exclusion="Why", exposed_at=timezone.now()).code)
        with CaptureQueriesContext(connection) as queries:
            assert {console.get(MONITOR + page).status_code for page in pages} == {200}
            console.get(f"{ROOT}team/")
        return len(queries)

    assert queries_with(2) == queries_with(12)


def test_a_downloaded_list_is_logged_and_holds_no_formula(console, owner):
    cohort = cohort_with(PAGE, owner=owner)
    person(cohort, "=1+1")
    assert rows(console.get(f"{MONITOR}payments.csv"))[0]["panel_id"] == "'=1+1"
    assert logged(cohort) == [("owner", "downloaded a list", "payments")]


def test_freeing_places_stops_only_those_who_went_away_before_any_condition(console, owner):
    cohort, long_ago = make_cohort(owner=owner), timezone.now() - timedelta(hours=2)
    person(cohort, last_seen_at=long_ago)
    person(cohort, last_seen_at=long_ago, exposed_at=long_ago)
    person(cohort)
    assert "1 person went away" in text(console.get(MONITOR))
    console.post(f"{MONITOR}free-places/")
    assert list(cohort.assignments.order_by("place").values_list("state", flat=True)) == ["free", "held", "held"]


@pytest.mark.django_db(transaction=True)
def test_the_open_page_follows_the_study_until_it_is_held_or_signed_out(console, owner, page, live_server):
    cohort = cohort_with({"kind": "wait", "name": "hold", "ends_by": "researcher"}, owner=owner)
    page.context.add_cookies([{"name": "sessionid", "value": console.session.session_key, "url": live_server.url}])
    page.clock.install()
    page.goto(MONITOR)
    joined = page.locator(".figures dd a").first
    person(cohort)
    page.clock.fast_forward(31_000)
    expect(joined).to_have_text("1")
    expect(page.locator("[data-announcer]")).to_contain_text("1 person is waiting for you")
    expect(page.locator("[data-chart] .scatterlayer .trace")).to_have_count(2)
    page.clock.resume()
    assert Axe().run(page).response["violations"] == []

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_label("Live updates").uncheck()
    page.clock.fast_forward(31_000)
    page.get_by_label("Live updates").check()
    assert requests == []

    console.logout()
    page.clock.fast_forward(11_000)
    expect(page.get_by_role("heading", name="Sign in", level=1)).to_be_visible()
    assert "/sign-in/" in page.url
