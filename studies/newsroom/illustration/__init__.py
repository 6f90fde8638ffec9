"""Poster-like SVG pictures for articles that have none.

Each scene keeps its subject near the centre, so that it survives a crop to 16:9 or a square.
"""

import random
import re
from collections.abc import Callable

from .canvas import Canvas
from .landscapes import ferry, harbour, hills, mountains, observatory, orbits, regatta, wind_farm
from .still_lifes import (
    ballot_box,
    books,
    chamber,
    coins,
    fruit_bowl,
    geometry,
    glassware,
    globe,
    heartbeat,
    helix,
    leaves,
    scales,
    stage,
)
from .townscapes import bicycle, civic_hall, docks, high_street, open_road, pitch, running_track, skyline, viaduct

Scenes = tuple[Callable[[Canvas], None], ...]

# Patterns match at the start of a word, so that "Transport" is not taken for sport.
_THEMES: dict[str, Scenes] = {
    r"politi|government|election|council|parliament": (civic_hall, ballot_box, chamber, civic_hall, skyline),
    r"business|econom|financ|money|market|industr": (skyline, high_street, docks, coins, harbour),
    r"environment|weather|climate|nature|farm|energy": (hills, mountains, leaves, wind_farm, harbour),
    r"scien|tech|space\b|research": (orbits, observatory, glassware, helix),
    r"health|medic|wellbeing|food": (heartbeat, fruit_bowl, leaves, glassware, bicycle),
    r"cultur|arts?\b|entertainment|music|theat|books?\b|film": (stage, geometry, books),
    r"sport|football|athletics": (running_track, pitch, regatta, bicycle),
    r"transport|travel|traffic|rail": (viaduct, ferry, open_road, bicycle),
    r"world|international|foreign|global": (globe, skyline, mountains, docks),
    r"crime|law\b|legal|justice|court": (scales, civic_hall, books),
    r"education|school|universit": (books, globe, geometry),
}
# An unknown category may be about anything, a disaster included, so it gets scenes that suggest nothing.
_NEUTRAL: Scenes = (hills, skyline, geometry, mountains, leaves, harbour, high_street)


def illustration(seed: int, category: str) -> str:
    """An SVG picture that suits the category; the same arguments always give the same picture."""
    name = category.strip().casefold()
    scenes = next((scenes for words, scenes in _THEMES.items() if re.search(rf"\b(?:{words})", name)), _NEUTRAL)
    # A string seed is hashed with SHA-512, so it is stable between processes, unlike hash().
    canvas = Canvas(random.Random(f"{seed} {name}"))
    canvas.rng.choice(scenes)(canvas)
    return canvas.svg(mirrored=canvas.chance())
