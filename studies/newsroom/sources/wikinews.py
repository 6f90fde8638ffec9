"""English Wikinews as a ready-made source, through its API, which has whole texts and the editors' categories."""

import json
import re
from collections.abc import Container
from typing import Any
from urllib.parse import urlencode

from dateutil import parser

from studies.newsroom.enrichment.places import PlaceFinder
from studies.newsroom.errors import NewsroomError
from studies.newsroom.sources import fetching
from studies.newsroom.sources.feeds import FeedTable, feed_table
from studies.progress import Progress

API = "https://en.wikinews.org/w/api.php"
LATEST = 200
MAX_BYTES = 2 * 2**20
# An article has several; it gets the first of these, so the broad ones come last.
TOPICS = (
    "Obituaries", "Sports", "Weather", "Disasters and accidents", "Education", "Health", "Environment",
    "Science and technology", "Culture and entertainment", "Crime and law", "Economy and business",
    "Politics and conflicts",
)  # fmt: skip
# Pictures are left out, since each has terms of its own.
LICENCES = (("2024-12-16", "CC BY 4.0"), ("2005-09-26", "CC BY 2.5"), ("", "Public domain"))
DATELINE = re.compile(r"^\w+day, (\w+ \d\d?, \d{4}) *$", re.MULTILINE)
END_MATTER = re.compile(r"^(?:==+ *(?:Sources?|Related|Sister|External|See also|References)|Have an opinion on)", re.M)


def is_wikinews(source: str) -> bool:
    return source.lower() == "wikinews" or source == API


def read_wikinews(known_keys: Container[str], progress: Progress) -> FeedTable:
    """The latest published articles that are not among `known_keys`. The API gives one whole text a request."""
    listing = {"list": "categorymembers", "cmtitle": "Category:Published", "cmnamespace": 0, "cmlimit": LATEST}
    members = _query(listing | {"cmsort": "timestamp", "cmdir": "desc", "cmprop": "ids|timestamp"})
    places, items = PlaceFinder("en"), []
    try:
        wanted = [member for member in members["categorymembers"] if _key(member) not in known_keys]
        for done, member in enumerate(wanted):
            progress(done, len(wanted))
            parts = {"prop": "extracts|categories|info", "explaintext": 1, "cllimit": "max", "inprop": "url"}
            page = _query(parts | {"pageids": member["pageid"]})["pages"][0]
            if page.get("extract"):
                items.append(_item(page, member["timestamp"], places))
    except (LookupError, TypeError, ValueError) as error:
        raise NewsroomError(f"Wikinews answered in an unknown form ({error!r}).") from error
    return feed_table("Wikinews", "Wikinews", items)


def _query(parameters: dict[str, Any]) -> Any:
    url = f"{API}?{urlencode({'action': 'query', 'format': 'json', 'formatversion': 2} | parameters)}"
    data = fetching.fetch(url, MAX_BYTES).data
    try:
        return json.loads(data)["query"]
    except (LookupError, TypeError, ValueError) as error:
        raise NewsroomError(f"Wikinews refused the request: {data[:200].decode(errors='replace')}") from error


def _key(page: dict[str, Any]) -> str:
    return f"wikinews:{page['pageid']}"


def _item(page: dict[str, Any], listed_at: str, places: PlaceFinder) -> dict[str, str]:
    text = END_MATTER.split(page["extract"])[0]
    published = listed_at
    if dateline := DATELINE.search(text):
        day = parser.parse(dateline[1]).date().isoformat()
        published, text = listed_at if listed_at.startswith(day) else day, text[dateline.end() :]
    categories = [category["title"].partition(":")[2] for category in page.get("categories", ())]
    return {
        "id": _key(page),
        "title": page["title"],
        "body": "\n\n".join(line.strip("= ") for line in text.split("\n")),
        "category": next((topic for topic in TOPICS if topic in categories), ""),
        "locations": json.dumps([name for name in categories if places.knows(name)]),
        "published": published,
        "url": page["fullurl"],
        "licence": next(licence for since, licence in LICENCES if published >= since),
        "language": "en",
    }
