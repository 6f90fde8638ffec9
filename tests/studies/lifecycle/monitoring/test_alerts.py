from datetime import timedelta

import pytest
from django.utils import timezone

from recommender.rankers.simrank import SimRank
from studies.lifecycle import interventions
from studies.lifecycle.monitoring.alerts import alerts
from studies.lifecycle.monitoring.explained import explained_share
from studies.lifecycle.monitoring.progress import balance
from studies.models import Article, Exposure
from studies.participation.articles import open_article
from studies.participation.cursor import current_screen
from tests.support.running import PAGE, person, roster_of
from tests.support.studies import cohort_with, make_cohort, reading

pytestmark = pytest.mark.usefixtures("collection", "clock")


def problems(cohort):
    roster = roster_of(cohort)
    return [alert.problem for alert in alerts(roster, balance(roster), explained_share(roster))]


def finisher(cohort, minutes):
    return person(cohort, status="finished", ended_at=timezone.now() + timedelta(minutes=minutes))


def test_only_uneven_loss_is_called_imbalance():
    cohort = make_cohort()
    for _ in range(10):
        group = person(cohort).group
    assert problems(cohort) == []
    cohort.participants.filter(pk__in=cohort.participants.filter(group=group).values("pk")[:4]).update(
        status="withdrawn"
    )
    [problem] = problems(cohort)
    assert f"1 remain in “{group}” and 5 in" in problem


def test_speeders_are_judged_by_the_median_once_there_is_one():
    cohort = make_cohort(analysis={})
    fast = finisher(cohort, 2)
    for _ in range(3):
        finisher(cohort, 15)
    assert problems(cohort) == []
    finisher(cohort, 15)
    assert problems(cohort) == ["1 person finished in under 5 minutes."]
    interventions.exclude(fast, "Too fast", None, timezone.now())
    assert problems(cohort) == []


def test_the_plans_own_limit_and_failed_checks_warn_from_the_first_person():
    cohort = make_cohort(analysis={"min_minutes": 8})
    finisher(cohort, 7)
    person(cohort, failed_checks=2)
    assert problems(cohort) == ["1 person finished in under 8 minutes.", "1 person failed an attention check."]


def test_those_who_wait_for_the_researcher_are_not_called_away(clock):
    cohort = cohort_with({"kind": "wait", "name": "hold", "ends_by": "researcher"}, PAGE)
    first, _ = person(cohort), person(cohort)
    clock.shift(timedelta(days=5))
    assert problems(cohort) == ["2 people are waiting for you in “hold”."]
    interventions.move_on(first, "hold", None, timezone.now())
    assert problems(cohort) == ["1 person is waiting for you in “hold”."]


@pytest.mark.parametrize(
    ("earlier", "latest", "expected"),
    [
        (10, 9, []),
        (2, 9, []),
        (9, 6, ["The share of explained cards has fallen from 90% to 60%."]),
        (3, 3, ["Only 30% of the latest cards have an explanation."]),
    ],
)
def test_a_falling_or_low_share_of_explained_cards_warns(earlier, latest, expected):
    cohort, now = make_cohort(), timezone.now()
    card = {"participant": person(cohort, exposed_at=now), "article": Article.objects.first(), "time": now}
    Exposure.objects.bulk_create(
        Exposure(**card, version=1, visit=1, draw=draw, slot=slot, shown=False, kind="hybrid" if slot < tenths else "")
        for draw, tenths in enumerate([earlier] * 10 + [latest] * 50)
        for slot in range(10)
    )
    assert problems(cohort) == expected


def test_a_feed_that_has_gone_quiet_warns_without_giving_its_address_away(collection, clock):
    cohort, now = make_cohort(), timezone.now()
    collection.feeds.create(url="https://example.org/rss?key=secret", checked_at=now, added_at=now)
    assert problems(cohort) == []
    collection.feeds.update(added_at=now - timedelta(days=5))
    [problem] = problems(cohort)
    assert "nothing new for 5 days" in problem
    assert "secret" not in problem


def test_a_long_wait_for_readers_who_do_not_come_warns(clock):
    cohort = cohort_with({"kind": "wait", "name": "hold", "ends_by": "readers", "amount": 10}, PAGE)
    person(cohort)
    clock.shift(timedelta(minutes=14))
    assert problems(cohort) == []
    clock.shift(timedelta(minutes=2))
    assert problems(cohort) == ["1 person is waiting for you in “hold”."]


@pytest.mark.parametrize(("limit", "unit"), [("most_clicks", "clicks"), ("most_articles", "opened articles")])
def test_a_ranker_warns_as_it_nears_its_limit_and_counts_only_its_window(monkeypatch, clock, limit, unit):
    monkeypatch.setattr(SimRank, limit, 5)
    cohort = cohort_with(reading(), condition={"ranker": "simrank"}, evidence={"window_hours": 1})
    reader, found = person(cohort), []
    for _ in range(6):
        card = current_screen(reader, timezone.now()).context["cards"][0]
        open_article(reader, card.exposure_id, timezone.now())
        found += problems(cohort)
    assert found == [
        f"SimRank is {state} its limit of 5 {unit}: it has {used}."
        for state, used in (("near", 4), ("near", 5), ("past", 6))
    ]
    clock.shift(timedelta(hours=2))
    assert problems(cohort) == []
