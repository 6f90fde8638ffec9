"""Each event lands once, in the phase that showed it."""

import json
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from studies.models import Answer, Click, Cohort, Exposure, Participant, Passage, Rating
from studies.participation.articles import open_article
from studies.participation.cursor import current_screen, move_on
from studies.participation.measurements import Beacon, record_measurements
from studies.participation.pages import limits
from tests.support.studies import SIMULATED, cohort_with, make_cohort, reading
from tests.support.visitor import Visitor, joined

pytestmark = pytest.mark.usefixtures("collection")

RATED = {"question": "Good?", "labels": ["No", "So-so", "Yes"]}
BREAK = {"kind": "page", "name": "break"}


def beacon(visitor, **measured):
    fields = {"csrfmiddlewaretoken": visitor.client.cookies["csrftoken"].value, "measured": json.dumps(measured)}
    return visitor.client.post("/s/study/beacon/", fields).status_code


def test_opening_an_article_twice_is_one_click_and_the_latest_rating_stands():
    cohort_with(reading(**RATED))
    visitor = joined()
    link = visitor.links[0]
    assert "Choose a rating." in visitor.get(link).submit().text
    visitor.submit(rating=1).get(link).submit(rating=3)
    assert (Click.objects.count(), Rating.objects.get().value, Rating.objects.get().points) == (1, 3, 3)


@pytest.mark.parametrize("header", ["Sec-Purpose", "Purpose", "X-Moz"])
def test_a_prefetch_is_no_click(header):
    cohort_with(reading())
    visitor = joined()
    assert visitor.client.get(visitor.links[0], headers={header: "prefetch"}).status_code == 425
    assert not Click.objects.exists()


def test_two_requests_that_loaded_the_same_state_write_once():
    cohort_with(reading())
    joined()
    exposure, now = Exposure.objects.earliest("id").pk, timezone.now()
    for action in (lambda tab: open_article(tab, exposure, now), lambda tab: current_screen(tab, now)):
        for tab in [Participant.objects.select_related("cohort").get() for _ in range(2)]:
            action(tab)
    assert (Click.objects.count(), Exposure.objects.count(), Cohort.objects.get().click_sequence) == (1, 11, 1)


def test_another_participants_card_cannot_be_opened_or_measured():
    cohort_with(reading())
    theirs = joined().links[0]
    exposure = int(theirs.split("/")[-2])
    beacon(joined().get(theirs), seen={exposure: 0})
    assert not Click.objects.exists()
    assert Exposure.objects.get(pk=exposure).seen_at is None


def test_a_page_left_open_across_a_phase_change_reports_to_the_phase_that_showed_it(clock):
    cohort_with(reading("one", **RATED), reading("two"))
    visitor = joined()
    old_link = visitor.links[0]
    clock.shift(timedelta(days=2))
    assert visitor.get().step == "two"
    visitor.get(old_link).submit(rating=2)
    click = Click.objects.get()
    assert (click.exposure.period, click.late, Rating.objects.get().exposure) == (1, True, click.exposure)
    assert click.article_id not in visitor.cards
    first = Passage.objects.get(step="one")
    assert first.ended_at - first.started_at == timedelta(days=1)


def test_beacons_can_come_twice_and_out_of_order():
    cohort_with(reading())
    visitor = joined().open()
    exposure = Click.objects.get().exposure_id
    for active_ms, depth in ((9000, 0.5), (4000, 0.9), (9000, 0.5)):
        progress = {"exposure": exposure, "active_ms": active_ms, "scroll_depth": depth}
        assert beacon(visitor, reading=progress, seen={exposure: 10**7}) == 204
    click = Click.objects.get()
    assert (click.active_ms, click.scroll_depth) == (9000, 0.9)
    assert click.exposure.seen_at == click.exposure.time


def test_pop_ups_add_up_over_tabs_even_when_one_overtakes_the_other():
    cohort_with(reading())
    joined()
    exposure, later = Exposure.objects.earliest("id"), timezone.now() + timedelta(minutes=1)
    tabs = [Participant.objects.select_related("cohort").get() for _ in range(2)]
    for tab, opens in zip(tabs, (2, 1), strict=True):
        record_measurements(tab, Beacon(present=True, popups={exposure.pk: opens}), later)
    exposure.refresh_from_db()
    assert (exposure.popup_opens, Participant.objects.get().last_seen_at) == (3, later)


def test_beacons_have_a_form_a_size_and_a_rate(monkeypatch):
    cohort_with(reading())
    visitor = joined()
    assert (beacon(visitor, seen={"x": -1}), beacon(visitor, padding="x" * 70_000)) == (400, 413)
    monkeypatch.setattr(limits, "BEACONS", limits.RateLimit(1, seconds=10**9))
    assert [beacon(visitor), beacon(visitor)] == [204, 429]


def test_a_failed_save_keeps_the_answers_and_gives_no_code(monkeypatch):
    item = {"name": "why", "kind": "text", "text": "Why?"}
    cohort_with({"kind": "questionnaire", "name": "last", "items": [item]})
    visitor = joined()

    def disk_full(*args):
        raise OperationalError("database or disk is full")

    with monkeypatch.context() as broken:
        broken.setattr(Answer.objects, "bulk_create", disk_full)
        visitor.submit(**{"q-why": 'Because "<b>"'})
    assert (visitor.response.status_code, visitor.code, visitor.participant.status) == (503, "", "active")
    assert visitor.submit().step == "debrief"
    assert Answer.objects.get().text == 'Because "<b>"'


def test_a_given_trial_rating_is_locked_and_the_article_is_absent_from_its_explanation():
    make_cohort("satisfaction-promotion", evidence={"background": "simulated"})
    visitor = joined().go_to("ratings")
    trial = Exposure.objects.exclude(style="").get(slot=1)
    assert trial.article.title not in visitor.html
    assert "illustrations/" not in visitor.html
    assert visitor.get(f"/s/study/read/{trial.pk}/").step == "ratings"
    first, again = visitor.form(rating=5), visitor.form(rating=1)
    assert "Rating 2 of 28" in visitor.send(first).send(again).text
    assert (Rating.objects.get().exposure, Rating.objects.get().value) == (trial, 5)


def test_the_article_can_be_rated_first_and_with_no_evidence_there_are_no_trials():
    paired = {"kind": "paired-rating", "name": "pairs", "actual_question": "Liked?", "order": "article-first", **RATED}
    steps = reading(ends_by="articles", amount=5, condition="only"), paired
    cohort_with(*steps, evidence=SIMULATED)
    visitor = joined().go_to("pairs")
    assert ("Liked?" in visitor.text, visitor.explanations) == (True, [])
    cohort_with(*steps, slug="alone")
    passage = joined("/s/alone/").go_to("debrief").participant.passages.get(step="pairs")
    assert (passage.trials_planned, passage.trials_drawn) == (14, 0)


def test_active_minutes_count_only_while_someone_is_there(clock):
    cohort_with(reading(ends_by="active-minutes", amount=3), BREAK)
    visitor = joined()
    steps = []
    for minutes in (2, 20, 2):
        clock.shift(timedelta(minutes=minutes))
        steps.append(visitor.get().step)
    assert steps == ["read", "read", "break"]


def test_a_minimum_keeps_a_phase_open_and_marks_the_late_clicks(clock):
    cohort_with(reading(min_articles=2), BREAK)
    visitor = joined().read()
    clock.shift(timedelta(days=3))
    assert "1 more story to go" in visitor.get().text
    assert visitor.read().step == "break"
    assert list(Click.objects.order_by("id").values_list("late", flat=True)) == [False, True]


def test_a_shared_date_that_passed_without_them_is_missed(clock):
    cohort_with(BREAK, reading(ends_by="date", date=timezone.now() + timedelta(days=1)))
    visitor = joined()
    clock.shift(timedelta(days=2))
    assert visitor.submit().step == "debrief"
    assert (Passage.objects.get(step="read").ended_by, Exposure.objects.count()) == ("missed", 0)


def test_a_washout_holds_until_its_time_and_shows_the_waves_code(clock):
    cohort_with({"kind": "wait", "name": "washout", "ends_by": "days", "amount": 2, "code": "WAVE1"}, BREAK)
    visitor = joined()
    assert visitor.code == "WAVE1"
    assert visitor.token.encode() in visitor.client.get("/s/study/you/reminder.ics").content.replace(b"\r\n ", b"")
    clock.shift(timedelta(days=2))
    assert visitor.get().step == "break"


def test_the_researcher_can_end_a_phase_for_one_or_for_all():
    cohort_with(reading(ends_by="researcher"), BREAK)
    one, other = joined(), joined()
    move_on(one.participant, "read", timezone.now())
    assert (one.get().step, other.get().step) == ("break", "read")
    Cohort.objects.update(released_steps={"read": timezone.now().isoformat()})
    assert other.get().step == "break"


def test_an_article_that_was_only_chosen_is_never_cited_as_read():
    cohort_with(reading(task="choose"), condition={"explainer": "content"})
    visitor = joined()
    chosen = visitor.cards[0]
    assert chosen not in visitor.open().open().cards
    assert (Click.objects.count(), Exposure.objects.filter(kind="content").count()) == (2, 0)


def test_an_old_card_cannot_be_opened_among_the_trials():
    make_cohort("satisfaction-promotion", evidence={"background": "simulated"})
    visitor = joined().go_to("seeding")
    unopened = visitor.links[-1]
    assert visitor.go_to("ratings").get(unopened).get(unopened).step == "ratings"
    assert Click.objects.count() == 10


def test_the_researchers_release_overrides_a_minimum(clock):
    cohort_with(reading(min_articles=2), BREAK)
    visitor = joined()
    clock.shift(timedelta(days=2))
    Cohort.objects.update(released_steps={"read": timezone.now().isoformat()})
    assert visitor.get().step == "break"


def test_closing_keeps_the_code_of_someone_whose_last_phase_had_run_out(clock):
    cohort_with(reading())
    early = joined()
    clock.shift(timedelta(days=2))
    late = joined()
    Cohort.objects.update(state="closed", closed_at=timezone.now())
    clock.shift(timedelta(days=2))
    assert [bool(each.get().submit().code) for each in (early, late)] == [True, False]


def test_answers_after_a_missed_phase_belong_to_no_condition_and_nobody_joins_after_it(clock):
    ask = {"kind": "questionnaire", "name": "ask", "items": [{"name": "a", "text": "A?", "options": ["No", "Yes"]}]}
    cohort_with(BREAK, reading(ends_by="date", date=timezone.now() + timedelta(days=1)), ask)
    visitor = joined()
    clock.shift(timedelta(days=2))
    visitor.submit().answer()
    assert list(Answer.objects.values_list("period", "condition")) == [(None, "")]
    assert "This study has ended" in Visitor().text


def test_a_wait_that_is_already_over_still_shows_its_code():
    cohort_with({"kind": "wait", "name": "hold", "ends_by": "researcher", "code": "WAVE1"}, BREAK)
    Cohort.objects.update(released_steps={"hold": timezone.now().isoformat()})
    visitor = joined()
    assert (visitor.code, visitor.get().step) == ("WAVE1", "break")


def test_a_rating_is_acknowledged_only_when_it_is_stored():
    cohort_with(reading(**RATED))
    visitor = joined().open()
    statuses = []
    for status in ("active", "stopped"):
        Participant.objects.update(status=status)
        statuses.append(visitor.client.post(*visitor.form(rating=1), headers={"X-Requested-With": "fetch"}).status_code)
    assert statuses == [204, 409]


def test_a_reading_step_and_a_reload_take_a_fixed_number_of_queries(clock, django_assert_max_num_queries):
    cohort_with(reading(**RATED), evidence=SIMULATED)
    visitor = joined().read().read()
    with django_assert_max_num_queries(16):
        visitor.read()
    with django_assert_max_num_queries(1):
        visitor.get()


def test_a_rating_step_takes_a_fixed_number_of_queries(clock, django_assert_max_num_queries):
    task = {"kind": "paired-rating", "name": "pairs", "actual_question": "Liked?", "styles": ["feature"], **RATED}
    cohort_with(reading(ends_by="articles", amount=3, condition="only"), task)
    visitor = joined().go_to("pairs").answer()
    with django_assert_max_num_queries(7):
        visitor.answer()
    assert Rating.objects.count() == 2
