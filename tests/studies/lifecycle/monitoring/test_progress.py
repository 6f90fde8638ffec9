from datetime import datetime, timedelta

from django.utils import timezone

from studies.lifecycle import interventions, steering
from studies.lifecycle.monitoring.activity import activity
from studies.lifecycle.monitoring.progress import balance, funnel
from tests.support.running import PAGE, person, roster_of
from tests.support.studies import cohort_with, make_cohort, reading
from tests.support.visitor import joined


def counts(cohort):
    return [(stage.step.name, stage.reached, stage.here, stage.left) for stage in funnel(roster_of(cohort))]


def test_the_funnel_accounts_for_everyone_before_and_after_closing(collection):
    cohort = cohort_with(PAGE, reading(ends_by="articles", amount=1))
    joined()
    interventions.stop(joined().participant, None, timezone.now())
    reader = joined().submit()
    joined().go_to("finish")
    assert counts(cohort) == [("consent", 4, 0, 0), ("intro", 4, 1, 1), ("read", 2, 1, 0)]
    steering.close(cohort, None, timezone.now())
    closed = [("consent", 4, 0, 0), ("intro", 4, 0, 2), ("read", 2, 0, 1)]
    assert counts(cohort) == closed
    reader.get()
    assert counts(cohort) == closed


def test_a_freed_place_is_not_counted_and_the_excluded_do_not_remain(collection):
    cohort = make_cohort()
    leaver, excluded = person(cohort), person(cohort, exclusion="Why")
    interventions.stop(leaver, None, timezone.now())
    groups = {group.name: (group.places, group.remaining) for group in balance(roster_of(cohort))}
    assert groups == {leaver.group: (0, 0), excluded.group: (1, 0)}


def test_activity_is_counted_by_the_studys_own_days(collection, clock):
    cohort = cohort_with(reading(amount=30), time_zone="Asia/Kolkata")
    visitor = joined().read()
    clock.move_to("2027-03-20 18:29Z", tick=False)
    visitor.get().read()
    clock.shift(timedelta(minutes=2))
    visitor.read().read()
    counted = activity(cohort)
    assert (counted.interval, counted.starts[0]) == ("day", datetime.fromisoformat("2027-03-01"))
    assert counted.opened == [1, *[0] * 18, 1, 2]
    assert counted.joined == [1, *[0] * 20]


def test_reading_is_left_off_the_chart_when_time_would_give_the_condition_away(collection):
    conditions, groups = [{"name": "a"}, {"name": "b"}], [{"name": "all", "order": ["a", "b"]}]
    cohort = cohort_with(reading("first"), reading("second"), conditions=conditions, groups=groups)
    joined().read()
    assert activity(cohort).opened is None
