"""A session of eye tracking at 300 Hz for the other benchmarks, in Tobii Pro Lab's form or as unlabelled samples."""

import random
from dataclasses import replace
from functools import partial

from studies.models import Participant
from tests.support.gaze import sit
from tests.support.studies import cohort_with, reading
from tests.support.trackers import Fixed, Scan, plain_samples, pro_lab

HERTZ, LISTS_AN_HOUR, SECONDS_A_LIST = 300, 100, 34
WRITERS = {"samples.txt": plain_samples, "pro-lab.txt": partial(pro_lab, filler=81)}  # 99 columns, as a real one has


def tracked_session(lists: int) -> tuple[Participant, Scan]:
    """Opens the study `study` on the collection `news`, where someone then chooses from so many lists."""
    cohort_with(reading(task="choose", record_areas=True), condition={"ranker": "random"})
    participant, scan = sit(lists=lists, seconds=SECONDS_A_LIST)
    draw, starts = random.Random(1), range(int(scan.start), int(scan.end) - 300, 300)
    fixations = [Fixed(start, 260, draw.randrange(150, 1000), draw.randrange(120, 700)) for start in starts]
    return participant, replace(scan, fixations=fixations, hertz=HERTZ)
