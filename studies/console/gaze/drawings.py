"""Fixations over a list's layout, as the shapes of an SVG picture. Sizes are the participant's CSS pixels."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from studies.models import Cohort, Participant
from studies.models.gaze import Fixation, Look
from studies.plurals import counted

MARGIN = 30
CELL = 24  # of the heat map; about two thirds of a degree
SPREAD = 2  # cells to either side over which a fixation is smoothed
MOST_LISTS = 60

Cells = dict[tuple[int, int], float]  # by column and row


class Box(NamedTuple):
    exposure: int
    part: str
    step: str
    draw: int
    slot: int
    x: float
    y: float
    width: float
    height: float


class Dot(NamedTuple):
    x: int
    y: int
    radius: int
    part: str
    milliseconds: int


class Patch(NamedTuple):
    x: int
    y: int
    strength: float


@dataclass
class Drawing:
    title: str
    boxes: list[Box]
    dots: list[Dot] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    cell: int = CELL

    @property
    def view_box(self) -> str:
        """Around the cards. What lies beside them is cut off, since one stray fixation would shrink the rest."""
        left, top = min(box.x for box in self.boxes) - MARGIN, min(box.y for box in self.boxes) - MARGIN
        right, bottom = max(box.x + box.width for box in self.boxes), max(box.y + box.height for box in self.boxes)
        return f"{left:.0f} {top:.0f} {right + MARGIN - left:.0f} {bottom + MARGIN - top:.0f}"


def scan_paths(participant: Participant) -> list[Drawing]:
    """One for each of their first lists."""
    by_draw: dict[int, list[Box]] = defaultdict(list)
    for box in _boxes(recording__participant=participant):
        by_draw[box.draw].append(box)
    seen: dict[int, list[Fixation]] = defaultdict(list)
    for fixation in Fixation.objects.filter(recording__participant=participant).order_by("browser_time"):
        seen[fixation.draw].append(fixation)
    drawings, layout = [], list[Box]()
    for draw, boxes in sorted(by_draw.items())[:MOST_LISTS]:
        slots = {box.slot for box in boxes}
        # A single new card fills the slot of one that was opened, among those that stay.
        staying = [box for box in layout if len(slots) == 1 and box.step == boxes[0].step and box.slot not in slots]
        layout = _back_to_front([*staying, *boxes])
        if seen[draw]:
            first = seen[draw][0]
            title = f"List {draw}: {first.step}, {first.condition}"
            drawings.append(Drawing(title, layout, dots=list(map(_dot, seen[draw]))))
    return drawings


def heat_map_of(cohort: Cohort, condition: str) -> Drawing | None:
    """Everyone who is not excluded weighs the same.

    Lists differ in their windows and in the lengths of their texts, so the fullest one stands for all: each fixation
    goes to the same place in the same part and slot of that list.
    """
    people = {"recording__participant__cohort": cohort, "recording__participant__exclusion": ""}
    boxes = _boxes(**people, exposure__condition=condition)
    if not boxes:
        return None
    owners = dict(Look.objects.filter(**people, part="card").values_list("exposure", "recording__participant"))
    [(fullest, _)] = Counter((owners[box.exposure], box.draw) for box in boxes).most_common(1)
    model = {(box.slot, box.part): box for box in boxes if (owners[box.exposure], box.draw) == fullest}
    own = {(box.exposure, box.part): box for box in boxes}
    by_person: dict[int, Cells] = defaultdict(lambda: defaultdict(float))
    fixations = Fixation.objects.filter(**people, exposure__condition=condition)
    for exposure, part, x, y, duration in fixations.values_list("exposure", "part", "x", "list_y", "duration_ms"):
        for source in filter(None, (own.get((exposure, part)), own.get((exposure, "card")))):
            if target := model.get((source.slot, source.part)):
                across = target.x + (x - source.x) * target.width / source.width
                down = target.y + (y - source.y) * target.height / max(source.height, 1)
                by_person[owners[exposure]][int(across // CELL), int(down // CELL)] += duration
                break
    title = counted(len(by_person), "person", "people")
    return Drawing(title, _back_to_front(model.values()), patches=_smoothed(by_person.values()))


def _boxes(**conditions: object) -> list[Box]:
    looks = Look.objects.filter(**conditions).exclude(width=None).order_by("id")
    fields = ("exposure", "part", "exposure__step", "exposure__draw", "exposure__slot", "x", "y", "width", "height")
    return [Box(*row) for row in looks.values_list(*fields)]


def _back_to_front(boxes: Iterable[Box]) -> list[Box]:
    return sorted(boxes, key=lambda box: (box.part != "card", box.part == "explanation"))


def _dot(fixation: Fixation) -> Dot:
    radius = min(40, max(11, math.sqrt(fixation.duration_ms)))  # so that its area shows the duration
    return Dot(round(fixation.x), round(fixation.list_y), round(radius), fixation.part, round(fixation.duration_ms))


def _smoothed(people: Iterable[Cells]) -> list[Patch]:
    shares: Cells = defaultdict(float)
    for cells in people:
        whole = sum(cells.values()) or 1
        for cell, milliseconds in cells.items():
            shares[cell] += milliseconds / whole
    heat: Cells = defaultdict(float)
    around = range(-SPREAD, SPREAD + 1)
    for (column, row), share in shares.items():
        for across in around:
            for down in around:
                heat[column + across, row + down] += share * math.exp(-(across**2 + down**2) / 2)
    hottest = max(heat.values(), default=0) or 1
    strengths = {cell: round(value / hottest, 2) for cell, value in heat.items()}
    return [Patch(column * CELL, row * CELL, strength) for (column, row), strength in strengths.items() if strength]
