"""Find the places that an article is about, by matching its capitalised words against a gazetteer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from studies.newsroom.enrichment.gazetteer import Place, gazetteer

MOST_PLACES = 4
LEAD_CHARACTERS = 400
READ_CHARACTERS = 3000
# A mention counts for more in the headline and the lead; passing ones further down must add up to be enough.
HEADLINE, LEAD, REST, ENOUGH = 3.0, 2.0, 0.5, 2.0
SHARE_OF_FIRST = 0.25
CAPITAL = re.compile(r"(?<!\w)(?:(?:[A-Z]\.){2,}|[^\Wa-z\d_]\w*)")
NAME_GOES_ON = re.compile(r" [A-Z][a-z]")


def _with_known(general: dict[str, Place], known: set[str]) -> dict[str, Place]:
    """Adds the collection's own places, and takes on its spellings, so that one place does not become two."""
    places = dict(general)
    renamed: dict[str, str] = {}
    for name in sorted(known):
        place = general.get(name)
        short, _, region = name.partition(", ")
        if place and place.name and not place.is_adjective:
            renamed.setdefault(place.name, name)
        elif region and short not in known:  # "Tucson, Arizona" is just Tucson in a text
            city, around = general.get(short, Place("")), general.get(region, Place(""))
            if city.within or not city.name:
                places[short] = Place(name, city.within or around.within or around.name)
        else:
            places[name] = Place(name)
    renamed = {usual: own for usual, own in renamed.items() if usual not in known}
    return {
        spelling: Place(renamed.get(name, name), renamed.get(within, within), is_adjective)
        for spelling, (name, within, is_adjective) in places.items()
    }


class PlaceFinder:
    def __init__(self, language: str, known: Iterable[str] = ()) -> None:
        """`known` are the places of the collection's other articles, which may be local or invented."""
        self.places = _with_known(gazetteer(language), set(known))
        self.by_first_word: dict[str, list[str]] = {}
        for name in sorted(self.places, key=len, reverse=True):
            if first := CAPITAL.match(name):
                self.by_first_word.setdefault(first[0], []).append(name)

    def knows(self, name: str) -> bool:
        place = self.places.get(name.partition(", ")[0])
        return bool(place and place.name and not place.is_adjective)

    def find(self, title: str, text: str) -> list[str]:
        scores: defaultdict[str, float] = defaultdict(float)
        mentions = [(place, HEADLINE) for _, place in self._mentions(title)]
        mentions += [
            (place, LEAD if position < LEAD_CHARACTERS else REST)
            for position, place in self._mentions(text[:READ_CHARACTERS])
        ]
        for place, weight in mentions:
            for name in filter(None, (place.within, place.name)):
                scores[name] += weight / 2 if place.is_adjective else weight
        least = max(ENOUGH, SHARE_OF_FIRST * max(scores.values(), default=0))
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_PLACES]
        return [name for name in best if scores[name] >= least]

    def _mentions(self, text: str) -> Iterator[tuple[int, Place]]:
        taken = 0
        for word in CAPITAL.finditer(text):
            names, start = self.by_first_word.get(word[0]), word.start()
            if not names or start < taken:
                continue
            for name in names:  # longest first, so that New Mexico is not Mexico
                end = start + len(name)
                if text.startswith(name, start) and not text[end : end + 1].isalnum():
                    place, taken = self.places[name], end
                    if place.name and not (place.within and NAME_GOES_ON.match(text, end)):  # as in Washington Post
                        yield start, place
                    break
