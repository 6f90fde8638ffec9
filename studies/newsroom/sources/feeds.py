"""RSS, Atom and JSON Feed, read into the same table as a file of articles."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urljoin

import feedparser
import ftfy

from recommender.tabular import Table, TableError
from studies.newsroom.markup import clean_body, describe, plain, printable, text_of, web_address

MAX_FEED_BYTES = 20 * 2**20
WORDED = ("title", "summary", "body", "category", "licence")
FIELDS = (*WORDED, "id", "published", "url", "source", "picture", "language", "locations")
LONGEST_SUMMARY = 400
SMALLEST_PICTURE = 80
IMAGE_TAG = re.compile(r"<img\s[^<>]*>", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""\s(src|width|height)=["']?([^"'\s>]+)""", re.IGNORECASE)
# A closing link such as "Continue reading…" would be left as words that lead nowhere.
READ_ON = re.compile(
    r"<a\s[^<>]*>(?:\s|&nbsp;)*(?:continue reading|read more|to read this|weiterlesen|lire la suite|leggi tutto|★)"
    r"[^<>]{0,60}</a>(?=\s*(?:</|$))",
    re.IGNORECASE,
)
NOT_A_PICTURE = re.compile(r"feedburner\.com|feedsportal\.com|doubleclick\.net|gravatar\.com|/emoji/|/smilies/|\.gif\b")


@dataclass
class FeedTable(Table):
    """Its `lines` number the items. A researcher cannot mend a feed, so a bad item never stops the others."""

    title: str = ""


def read_xml_feed(data: bytes, file: str, address: str) -> FeedTable:
    if len(data) > MAX_FEED_BYTES:
        raise TableError(f"{file} is larger than {MAX_FEED_BYTES // 2**20} MB, the limit for a feed.")
    # Given bytes, feedparser would try them as a file name. Its own cleaning is left out because ours follows.
    parsed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not parsed.get("version"):
        raise TableError(f"{file} is a web page or some other XML, not an RSS or Atom feed.")
    if parsed.bozo and not parsed.entries:
        raise TableError(f"{file} is a damaged feed with no readable item: {parsed.bozo_exception}.")
    feed = parsed.feed
    base = address or feed.get("link", "")
    tags = [
        [tag.get("label") or tag.get("term") or "" for tag in entry.get("tags") or feed.get("tags", ())]
        for entry in parsed.entries
    ]
    items = [_xml_item(entry, feed, base) for entry in parsed.entries]
    return feed_table(file, plain(feed.get("title", "")), _categorised(items, tags))


def _categorised(items: list[dict[str, str]], tags: list[list[str]]) -> Iterator[dict[str, str]]:
    """Of an item's tags, the one that most others share is likeliest its section, unless they all do."""
    counts = Counter(tag for own in tags for tag in set(own))
    for item, own in zip(items, tags, strict=True):
        words = [tag for tag in own if tag.strip() and not web_address(tag)]
        yield item | {"category": max(words, key=lambda tag: counts[tag] % len(items), default="")}


def _xml_item(entry: Any, feed: Any, base: str) -> dict[str, str]:
    moment = entry.get("published_parsed") or dict.get(entry, "updated_parsed") or entry.get("created_parsed")
    contents = [part.value for part in entry.get("content", ()) if part.get("type", "").endswith(("html", "html+xml"))]
    contents = contents or [part.value for part in entry.get("content", ())]
    summary, body = entry.get("summary", ""), max(contents, key=len, default="")
    url = _absolute(entry.get("feedburner_origlink") or entry.get("link", ""), base)
    return {
        "id": _item_key(entry.get("id", ""), url),
        "title": entry.get("title", ""),
        "summary": summary,
        "body": body,
        "published": _iso(moment) if moment else entry.get("published") or dict.get(entry, "updated", ""),
        "url": url,
        "licence": entry.get("license") or entry.get("rights") or feed.get("license") or feed.get("rights", ""),
        "picture": _absolute(_attached_picture(entry) or _inline_picture(body + summary), url or base),
        "language": feed.get("language", ""),
    }


def _iso(moment: tuple[int, ...]) -> str:
    year, month, day, hour, minute, second = moment[:6]
    return datetime(max(year, 1), month, day, hour, minute, min(second, 59), tzinfo=UTC).isoformat()


def _item_key(guid: str, url: str) -> str:
    """An id such as 17 is unique only within its own feed, and a collection can have many feeds."""
    return guid if ":" in guid or not url else url


def _attached_picture(entry: Any) -> str:
    """The widest of the item's pictures, taking full ones before thumbnails."""
    media = [item | {"url": item.get("href", "")} for item in entry.get("enclosures", ())]
    for offered in ([*entry.get("media_content", ()), *media], entry.get("media_thumbnail", ())):
        pictures = [item for item in offered if _is_picture(item)]
        if pictures:
            return str(max(pictures, key=lambda item: _pixels(item.get("width")) or 600)["url"])
    return ""


def _is_picture(media: dict[str, str]) -> bool:
    kind = media.get("medium") or media.get("type") or "image"
    return kind.startswith("image") and bool(media.get("url")) and not NOT_A_PICTURE.search(media["url"])


def _inline_picture(markup: str) -> str:
    for tag in IMAGE_TAG.findall(markup):
        image = {name.lower(): html.unescape(value) for name, value in ATTRIBUTE.findall(tag)}
        tiny = any(side in image and _pixels(image[side]) < SMALLEST_PICTURE for side in ("width", "height"))
        source: str = image.get("src", "")
        if source and not tiny and not source.startswith("data:") and not NOT_A_PICTURE.search(source):
            return source
    return ""


def _pixels(size: str | None) -> int:
    return int(digits[0]) if (digits := re.match(r"\d{1,6}", size or "")) else 0


def _absolute(link: str, base: str) -> str:
    try:
        return web_address(urljoin(base, link.strip())) if link else ""
    except ValueError:
        return ""


def is_json_feed(document: Any) -> bool:
    return isinstance(document, dict) and "jsonfeed.org" in str(document.get("version"))


def read_json_feed(feed: dict[str, Any], file: str, address: str) -> FeedTable:
    if not isinstance(feed.get("items"), list):
        raise TableError(f"{file} is a JSON Feed without a list of items.")
    base = address or _first(feed, "home_page_url")
    records = [item if isinstance(item, dict) else {} for item in feed["items"]]
    tags = [list(map(str, item["tags"])) if isinstance(item.get("tags"), list) else [] for item in records]
    items = [_json_item(item, feed, base) for item in records]
    return feed_table(file, plain(_first(feed, "title")), _categorised(items, tags))


def _json_item(item: dict[str, Any], feed: dict[str, Any], base: str) -> dict[str, str]:
    url = _absolute(_first(item, "url", "external_url"), base)
    body = _first(item, "content_html", "content_text")
    return {
        "id": _item_key(_first(item, "id"), url),
        "title": _first(item, "title"),
        "summary": _first(item, "summary"),
        "body": body,
        "published": _first(item, "date_published", "date_modified"),
        "url": url,
        "picture": _absolute(_first(item, "image", "banner_image") or _inline_picture(body), url or base),
        "language": _first(item, "language") or _first(feed, "language"),
    }


def _first(record: dict[str, Any], *keys: str) -> str:
    return next((str(record[key]) for key in keys if record.get(key)), "")


def feed_table(file: str, title: str, items: Iterable[dict[str, str]]) -> FeedTable:
    table = FeedTable(file, [], {field: [] for field in FIELDS}, title=_mended(title))
    for number, item in enumerate(items, start=1):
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
