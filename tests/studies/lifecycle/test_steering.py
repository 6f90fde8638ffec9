from datetime import timedelta

from django.utils import timezone

from studies.lifecycle import steering
from studies.models import Cohort
from tests.support.studies import cohort_with, reading


def test_acts_on_a_stale_copy_lose_no_counter_and_no_other_release(collection):
    now, cohort = timezone.now(), cohort_with(reading("first"), reading("second"))
    stale, staler = Cohort.objects.get(), Cohort.objects.get()
    Cohort.objects.update(click_sequence=7, refusals=3)
    steering.release_step(cohort, "first", None, now)
    steering.release_step(stale, "second", None, now)
    steering.release_step(staler, "first", None, now + timedelta(hours=1))
    steering.pause(cohort, None)
    stored = Cohort.objects.get()
    assert stored.released_steps == {"first": now.isoformat(), "second": now.isoformat()}
    assert (stored.state, stored.click_sequence, stored.refusals) == ("paused", 7, 3)
