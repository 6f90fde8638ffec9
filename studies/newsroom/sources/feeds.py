"""RSS, Atom and JSON Feed, read into the same table as a file of articles."""

import html
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import feedparser

from recommender.tabular import SPREADSHEETS, TableError
from recommender.tabular.reading import first_characters
from studies.newsroom.markup import paragraphs_of, plain, web_address
from studies.newsroom.sources.feed_items import FeedTable, feed_table

MAX_FEED_BYTES = 20 * 2**20
SMALLEST_PICTURE = 80
IMAGE_TAG = re.compile(r"<img\s[^<>]*>", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""\s(src|width|height)=["']?([^"'\s>]+)""", re.IGNORECASE)
NOT_A_PICTURE = re.compile(r"feedburner\.com|feedsportal\.com|doubleclick\.net|gravatar\.com|/emoji/|/smilies/|\.gif\b")
JSON_FEED_VERSION = re.compile(rb'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
# feedparser drops the text of an item's <image>, but keeps that of an element that it does not know.
PLAIN_IMAGE = re.compile(rb"<image>(\s*(?:<!\[CDATA\[)?[^<]{1,2100})</image>")
ITEM_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>")
FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|RDF|channel)\s*>")
PRIVATE = "private-folder-of-the-feed/"  # stands for a folder that no article's link may show
CUT_OFF = "The feed was cut off before its end, so only its whole items were read."


class Origin(NamedTuple):
    """Where a document was fetched from, if it was."""

    asked: str = ""
    found: str = ""  # after redirects, which is where its relative links start


NOWHERE = Origin()


def is_xml(data: bytes) -> bool:
    return first_characters(data).startswith("<")


def is_json_feed(data: bytes) -> bool:
    is_object = first_characters(data).startswith("{") and len(data) <= MAX_FEED_BYTES
    return is_object and bool(JSON_FEED_VERSION.search(data.replace(b"\0", b"")))


def read_xml_feed(data: bytes, file: str, origin: Origin) -> FeedTable:
    if len(data) > MAX_FEED_BYTES:
        raise TableError(f"{file} is larger than {MAX_FEED_BYTES // 2**20} MB, the limit for a feed.")
    data = PLAIN_IMAGE.sub(rb"<thumbnail>\1</thumbnail>", data)
    # Given bytes, feedparser would try them as a file name. Its own cleaning is left out because ours follows.
    parsed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not parsed.get("version"):
        advice = " Open it in a spreadsheet and save it as .xlsx." if file.lower().endswith(SPREADSHEETS) else ""
        raise TableError(f"{file} is a web page or some other XML, not an RSS or Atom feed.{advice}")
    feed, entries, marks = parsed.feed, parsed.entries, data.replace(b"\0", b"")  # the zero bytes are UTF-16's
    is_cut_off = bool(parsed.bozo) and not FEED_END.search(marks)
    if is_cut_off:
        entries = entries[: len(ITEM_END.findall(marks))]
    if parsed.bozo and not entries:
        cause = "it was cut off" if is_cut_off else parsed.bozo_exception
        raise TableError(f"{file} is a damaged feed with no readable item: {cause}.")
    tags = [
        [tag.get("label") or tag.get("term") or "" for tag in entry.get("tags") or feed.get("tags", ())]
        for entry in entries
    ]
    items = [_xml_item(entry, feed, _base(origin, feed.get("link", ""))) for entry in entries]
    title = plain(feed.get("title", ""))
    table = feed_table(file, title, _categorised(items, tags), origin.asked or f"{feed.get('link')} {title}")
    if is_cut_off:
        table.outline.notes.append(CUT_OFF)
    return table


def _categorised(items: list[dict[str, str]], tags: list[list[str]]) -> Iterator[dict[str, str]]:
    """Of an item's tags, the one that most others share is likeliest its section, unless they all do."""
    counts = Counter(tag for own in tags for tag in set(own))
    sharers = Counter({tag: count for tag, count in counts.items() if count < len(items)})
    for item, own in zip(items, tags, strict=True):
        words = [tag for tag in own if tag.strip() and not web_address(tag)]
        yield item | {"category": max(words, key=sharers.__getitem__, default="")}


def _xml_item(entry: Any, feed: Any, base: str) -> dict[str, str]:
    marked_up = [part.value for part in entry.get("content", ()) if "html" in part.get("type", "")]
    contents = marked_up or [part.value for part in entry.get("content", ())]
    summary, body = entry.get("summary", ""), max(contents, key=len, default="")
    link = entry.get("feedburner_origlink") or entry.get("link", "")
    url = web_address(link) if link == entry.get("id") and entry.get("guidislink") else _absolute(link, base)
    picture = _attached_picture(entry) or _named_picture(entry) or _inline_picture(body + summary)
    return {
        "id": entry.get("id", ""),
        "title": entry.get("title", ""),
        "summary": summary,
        "body": body,
        # As written: feedparser's own reading drops zones and takes a year for a whole date.
        "published": entry.get("published") or dict.get(entry, "updated") or entry.get("created", ""),
        "url": url,
        "licence": entry.get("license") or entry.get("rights") or feed.get("license") or feed.get("rights", ""),
        "picture": _absolute(picture, url or base),
        "language": feed.get("language", ""),
    }


def _named_picture(entry: Any) -> str:
    """In an element that no standard has, but many publishers use."""
    named = (entry.get(key) for key in ("image", "href", "fullimage", "imageurl", "thumbnail"))
    addresses = (each.get("href") or each.get("url") if isinstance(each, dict) else each for each in named)
    return next((each for each in addresses if isinstance(each, str) and _is_picture({"url": each.strip()})), "")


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


def _base(origin: Origin, home_page: str) -> str:
    """Where relative links start. A feed's address can hold a key, so its folder counts only with a home page in it."""
    if not origin.found:
        return home_page
    folder = urljoin(origin.found, ".")
    if f"{home_page}/".startswith(folder):
        return folder
    depth = urlsplit(folder).path.count("/") - 1
    return urljoin(folder, "/") + PRIVATE * depth


def _absolute(link: str, base: str) -> str:
    try:
        address = urljoin(base, link.strip()) if link else ""
        return "" if PRIVATE in address else web_address(address)
    except ValueError:
        return ""


def read_json_feed(text: str, file: str, origin: Origin) -> FeedTable:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise TableError(f"{file} is a JSON Feed that is damaged or was cut off: {error}.") from error
    if not isinstance(feed.get("items"), list):
        raise TableError(f"{file} is a JSON Feed without a list of items.")
    base = _base(origin, _first(feed, "home_page_url"))
    records = [item if isinstance(item, dict) else {} for item in feed["items"]]
    tags = [list(map(str, item["tags"])) if isinstance(item.get("tags"), list) else [] for item in records]
    items = [_json_item(item, feed, base) for item in records]
    title = plain(_first(feed, "title"))
    identity = origin.asked or _first(feed, "feed_url") or f"{base} {title}"
    return feed_table(file, title, _categorised(items, tags), identity)


def _json_item(item: dict[str, Any], feed: dict[str, Any], base: str) -> dict[str, str]:
    url = _absolute(_first(item, "url", "external_url"), base)
    body = _first(item, "content_html") or paragraphs_of(_first(item, "content_text"))
    return {
        "id": _first(item, "id"),
        "title": _first(item, "title").replace("<", "&lt;"),
        "summary": _first(item, "summary"),
        "body": body,
        "published": _first(item, "date_published", "date_modified"),
        "url": url,
        "picture": _absolute(_first(item, "image", "banner_image") or _inline_picture(body), url or base),
        "language": _first(item, "language") or _first(feed, "language"),
    }


def _first(record: dict[str, Any], *keys: str) -> str:
    return next((str(record[key]) for key in keys if record.get(key)), "")
