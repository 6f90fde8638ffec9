"""A feed's items, whatever its format, as the rows of a table: each with its key, its teaser and its story."""

import hashlib
import html
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urldefrag

import ftfy

from recommender.tabular import InputTable
from studies.newsroom.markup import clean_body, describe, plain, printable, text_of, web_address

WORDED = ("title", "summary", "body", "category", "licence")
FIELDS = (*WORDED, "id", "published", "url", "source", "picture", "language", "locations")
LONGEST_SUMMARY = 400
# A closing link such as "Continue reading…" would be left as words that lead nowhere.
READ_ON = re.compile(
    r"<a\s[^<>]*>(?:\s|&nbsp;)*(?:continue reading|read more|to read this|weiterlesen|lire la suite|leggi tutto|★)"
    r"[^<>]{0,60}</a>(?=\s*(?:</|$))",
    re.IGNORECASE,
)


@dataclass
class FeedTable(InputTable):
    """Its `lines` number the items. A researcher cannot mend a feed, so a bad item never stops the others."""

    title: str = ""


def _identified(items: list[dict[str, str]], identity: str) -> list[dict[str, str]]:
    """Gives each item its key in the collection, and the same key to an item that is listed twice."""
    mark = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:8]  # the address itself may be private
    links_of_guid, titles_of_guid = _variety(items, "id", "url"), _variety(items, "id", "title")
    titles_of_link = _variety(items, "url", "title")
    keys: dict[tuple[str, ...], str] = {}
    for item in items:
        guid, link, title = item["id"].strip(), item["url"], item["title"]
        is_reused = links_of_guid[item["id"]] > 1 and titles_of_guid[item["id"]] > 1
        if guid and not is_reused:
            key = guid if ":" in guid else f"{mark}:{guid}"  # 4711 means something in its own feed only
        else:
            key = f"{link} {title}" if link and titles_of_link[link] > 1 else link
        signs = {
            "guid": urldefrag(guid).url if web_address(guid) else "",
            "date": item["published"],
            "text": item["summary"] + item["body"],
        }
        twins = [(link, title, name, value) for name, value in signs.items() if link and title and value]
        item["id"] = next((keys[twin] for twin in twins if twin in keys), key)
        keys |= dict.fromkeys(twins, item["id"])
    return items


def _variety(items: list[dict[str, str]], key: str, other: str) -> Counter[str]:
    """For each value of `key`, how many different values of `other` go with it."""
    return Counter(value for value, _ in {(item[key], item[other]) for item in items})


def feed_table(file: str, title: str, items: Iterable[dict[str, str]], identity: str) -> FeedTable:
    table = FeedTable(file, [], {field: [] for field in FIELDS}, title=_mended(title))
    for number, item in enumerate(_identified(list(items), identity), start=1):
        item |= {field: _mended(item[field]) for field in WORDED if field in item}
        item |= {"source": html.escape(table.title)} | _texts(item)
        table.lines.append(number)
        for field, cells in table.columns.items():
            cells.append(item.get(field, "").strip())
    return table


def _mended(text: str) -> str:
    """Many publishers encode their text twice, so that é arrives as Ã©."""
    return printable(ftfy.fix_encoding(text))


def _texts(item: dict[str, str]) -> dict[str, str]:
    """Publishers put the teaser or the whole story in either element, and some items have no headline."""
    summary, body = (READ_ON.sub("", item.get(field, "")) for field in ("summary", "body"))
    teaser, story = (text_of(clean_body(text)) for text in (summary, body))
    if len(teaser) > len(story):
        body, story = summary, teaser
    if len(teaser) > LONGEST_SUMMARY or "\n" in teaser:
        summary = ""
    title = item.get("title", "").strip() or html.escape(describe(story, 100))
    return {"title": title, "summary": summary, "body": body, "category": html.escape(plain(item["category"])[:100])}
