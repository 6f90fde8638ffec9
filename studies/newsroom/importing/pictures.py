"""Pictures are checked, resized and kept here, so that a participant's browser never contacts a third party."""

import hashlib
import io
import secrets
import time
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.db import transaction
from PIL import Image, ImageOps

from studies.models import Article, Collection
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.drafts import Draft
from studies.newsroom.importing.storing import protected_among
from studies.newsroom.options import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE, Options
from studies.newsroom.sources import fetching
from studies.progress import Progress, no_progress

MAX_PIXELS = 50_000_000
SMALLEST_SIDE = 50
LARGEST = (1000, 1000)
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
NOT_WANTED = "Pictures were switched off for its import."
ALREADY_SHOWN = "The article was shown or edited before its picture arrived, so it stays as it was."


def store_picture(data: bytes) -> str:
    """The name of a resized copy without metadata."""
    if len(data) > MAX_PICTURE_BYTES:
        raise NewsroomError(PICTURE_TOO_LARGE)
    folder = Path(settings.PICTURES_DIR)
    if (folder / _name(data)).exists():  # one of our own, coming back from an export
        return _name(data)
    try:
        data = _resized(data)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise NewsroomError("It is not a whole JPEG, PNG, WebP, GIF or AVIF picture.") from error
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{secrets.token_hex(8)}"
    partial.write_bytes(data)
    partial.replace(folder / _name(data))
    return _name(data)


def _name(data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:24]}.webp"


def _resized(data: bytes) -> bytes:
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        if min(image.size) < SMALLEST_SIDE or image.width * image.height > MAX_PIXELS:
            limits = f"{SMALLEST_SIDE} pixels a side to {MAX_PIXELS // 10**6} megapixels"
            raise NewsroomError(f"The picture has {image.width} × {image.height} pixels; the range is {limits}.")
        image.draft("RGB", LARGEST)
        upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    upright.thumbnail(LARGEST)
    out = io.BytesIO()
    upright.save(out, "WEBP", quality=78, exif=b"", xmp=b"", icc_profile=b"")
    return out.getvalue()


def download_picture(url: str) -> str:
    return store_picture(fetching.fetch(url, MAX_PICTURE_BYTES, seconds=20).data)


def attach_local_pictures(drafts: Sequence[Draft], options: Options) -> list[str]:
    """Takes in the pictures that rows name by path, and returns what went wrong."""
    failures = []
    for draft in drafts:
        if not options.pictures and "picture_url" in draft.values:
            draft.values["picture_problem"] = NOT_WANTED
        elif options.pictures and draft.picture_path:
            try:
                draft.values["picture"] = store_picture(_read_beside(draft.picture_path, options.picture_folder))
            except NewsroomError as error:
                failures.append(f"line {draft.line}, {draft.picture_path[:60]!r}: {error}")
    return failures


def _read_beside(path: str, folder: Path | None) -> bytes:
    if folder is None:
        raise NewsroomError("It is not a web address.")
    try:
        file = (folder / path.replace("\\", "/")).resolve()
        if not file.is_relative_to(folder.resolve()) or not file.is_file():
            raise NewsroomError("There is no such file in or below the imported file's folder.")
        with file.open("rb") as stream:
            return stream.read(MAX_PICTURE_BYTES + 1)
    except OSError as error:
        raise NewsroomError(f"{error.strerror}.") from error


def download_ahead(drafts: Sequence[Draft], seconds: float) -> None:
    """Gives new articles their pictures before anyone can be shown them. What does not fit in the time is left."""
    wanted = [draft for draft in drafts if "picture_url" in draft.values and "picture_problem" not in draft.values]
    urls = [draft.values["picture_url"] for draft in wanted]
    for draft, result in zip(wanted, _download_for(urls, seconds), strict=False):
        draft.values |= result


def _download_for(urls: Sequence[str], seconds: float, progress: Progress = no_progress) -> list[dict[str, str]]:
    """The fields to set for the first so many addresses."""
    deadline = time.monotonic() + seconds
    results: list[dict[str, str]] = []
    for result in fetching.each_fetched(download_picture, urls):
        results.append({"picture": result} if isinstance(result, str) else {"picture_problem": str(result)[:300]})
        progress(len(results), len(urls))
        if time.monotonic() > deadline:
            break
    return results


def download_awaited(collection: Collection, seconds: float = 60, progress: Progress = no_progress) -> tuple[int, int]:
    """One round of downloads, stored in one transaction. Returns how many arrived and failed."""
    awaited = list(collection.awaiting_pictures().order_by("-id").values_list("id", "picture_url")[:1000])
    results = _download_for([url for _, url in awaited], seconds, progress)
    arrived = 0
    with transaction.atomic():
        collection.lock()
        protected = protected_among([pk for pk, _ in awaited])
        for (pk, url), result in zip(awaited, results, strict=False):
            fields = {"picture_problem": ALREADY_SHOWN} if pk in protected else result
            if Article.objects.filter(pk=pk, picture_url=url, picture="").update(**fields):
                arrived += "picture" in fields
        if arrived:
            collection.announce_additions()
    return arrived, len(results) - arrived
