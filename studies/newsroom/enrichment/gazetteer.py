"""The names of countries, regions and large cities, from ISO 3166 and the time zone database."""

import gettext
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import yaml

# Countries whose states are named in the news without their country, and are rarely ordinary words.
FEDERATIONS = ("US", "CA", "AU", "DE", "AT", "CH", "IN", "IT", "GB")
STATE_KINDS = ("State", "Province", "Territory", "Land", "Canton", "Region", "Autonomous region", "Country")
ISO_ADDITION = re.compile(r", .*| \(.*| \[.*")


class Place(NamedTuple):
    name: str  # empty for words that only look like a place
    within: str = ""
    is_adjective: bool = False


@cache
def gazetteer(language: str) -> dict[str, Place]:
    """Each spelling's place, named in the language where pycountry has a translation."""
    import pycountry

    language = language.partition("-")[0]
    own = yaml.safe_load((files("studies.newsroom.enrichment") / "places.yaml").read_text(encoding="utf-8"))
    country_name, state_name = (
        gettext.translation(domain, pycountry.LOCALES_DIR, [language], fallback=True).gettext
        for domain in ("iso3166-1", "iso3166-2")
    )
    countries = {
        country.alpha_2: ISO_ADDITION.sub("", country_name(getattr(country, "common_name", country.name)))
        for country in pycountry.countries
    }
    spellings = {code: names.split(", ") for code, names in own["countries"].get(language, {}).items()}
    countries |= {code: names[0] for code, names in spellings.items()}

    places: dict[str, Place] = {}
    for line in (files("tzdata.zoneinfo") / "zone.tab").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            code, _, zone = line.split("\t")[:3]
            if zone.count("/") == 1 and not zone.startswith(("Antarctica", "Pacific", "Indian", "Atlantic")):
                city = zone.partition("/")[2].replace("_", " ")
                places[city] = Place(city, countries.get(code, ""))
    for state in pycountry.subdivisions:
        if state.country_code in FEDERATIONS and state.type in STATE_KINDS and not state.parent_code:
            name = ISO_ADDITION.sub("", state_name(state.name))
            places[name] = Place(name, countries[state.country_code])
    for code, cities in own["cities"].get(language, {}).items():
        places |= {city: Place(city, countries[code]) for city in cities.split(", ")}
    places |= {name: Place(name) for name in countries.values()}
    places |= {name: Place(names[0]) for names in spellings.values() for name in names}
    for code, adjectives in own["adjectives"].get(language, {}).items():
        for adjective in adjectives.split(", "):
            places[adjective] = places[f"{adjective}s"] = Place(countries[code], is_adjective=True)
    return places | {name: Place("") for name in own["not places"].split(", ")}
