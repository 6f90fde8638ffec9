"""The simulated clock: every reader's acts, in the order of their times."""

import heapq
from collections.abc import Sequence
from datetime import datetime, timedelta

from studies.models import Cohort
from studies.progress import Progress
from studies.simulation.journey import take_part
from studies.simulation.reader import Reader

RESEARCHERS_DELAY = timedelta(minutes=1)
ACTS_BETWEEN_REPORTS = 50


def run_in_time_order(cohort: Cohort, readers: Sequence[Reader], progress: Progress | None) -> datetime:
    """Returns the time of the last act."""
    journeys = [take_part(reader) for reader in readers]
    queue = [(reader.now, index) for index, reader in enumerate(readers)]
    heapq.heapify(queue)
    held: list[int] = []
    steps, reached = len(cohort.protocol.steps), [0] * len(readers)
    now, acts = cohort.started_at, 0
    while queue:
        now, index = heapq.heappop(queue)
        try:
            if next_time := next(journeys[index]):
                heapq.heappush(queue, (next_time, index))
            else:
                held.append(index)
            reached[index] = readers[index].participant.step
        except StopIteration:
            reached[index] = steps
        if held and not queue:
            # The researcher waits until nobody has anything left to do, then ends the earliest step that holds anyone.
            now += RESEARCHERS_DELAY
            earliest = min(reached[index] for index in held)
            cohort.released_steps[cohort.protocol.steps[earliest].name] = now.isoformat()
            cohort.save(update_fields=["released_steps"])
            queue = [(now, index) for index in sorted(held) if reached[index] == earliest]
            held = [index for index in held if reached[index] != earliest]
            for _, index in queue:
                readers[index].now = now
        acts += 1
        if progress and acts % ACTS_BETWEEN_REPORTS == 0:
            progress(sum(reached), steps * len(readers))
    if progress:
        progress(sum(reached), steps * len(readers))
    return now
