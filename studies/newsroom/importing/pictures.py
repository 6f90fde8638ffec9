"""Pictures are checked, resized and kept here, so that a participant's browser never contacts a third party."""

import hashlib
import io
import secrets
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from PIL import Image, ImageOps

from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.drafts import Draft
from studies.newsroom.options import MAX_PICTURE_BYTES, PICTURE_TOO_LARGE, Options
from studies.newsroom.sources import fetching
from studies.newsroom.sources.bundles import Folder
from studies.plurals import counted

MAX_PIXELS = 50_000_000
SMALLEST_SIDE = 50
LARGEST = (1000, 1000)
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF")
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)
NOT_A_PICTURE = "It is not a whole JPEG, PNG, WebP, GIF or AVIF picture."
NOT_WANTED = "Pictures were switched off for its import."


def store_picture(data: bytes) -> str:
    """The name of a resized copy without metadata."""
    if len(data) > MAX_PICTURE_BYTES:
        raise NewsroomError(PICTURE_TOO_LARGE)
    if Path(settings.PICTURES_DIR, _name(data)).exists():  # one of our own, coming back from an export
        return _name(data)
    try:
        data = _resized(data)
    except UNREADABLE as error:
        raise NewsroomError(NOT_A_PICTURE) from error
    return _write(data)


def restore_picture(name: str, data: bytes) -> None:
    """One that another site stored. Encoding it again would change its name, by which a protocol asks for it."""
    if name != _name(data):
        raise NewsroomError(f"The picture {name} has been changed or damaged.")
    try:
        _opened(data).close()
    except UNREADABLE as error:
        raise NewsroomError(f"{name}: {NOT_A_PICTURE}") from error
    _write(data)


def _write(data: bytes) -> str:
    folder = Path(settings.PICTURES_DIR)
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f".{secrets.token_hex(8)}"
    partial.write_bytes(data)
    partial.replace(folder / _name(data))
    return _name(data)


def _name(data: bytes) -> str:
    return f"{hashlib.sha256(data).hexdigest()[:24]}.webp"


def _opened(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=FORMATS)
    if min(image.size) < SMALLEST_SIDE or image.width * image.height > MAX_PIXELS:
        limits = f"{SMALLEST_SIDE} pixels a side to {MAX_PIXELS // 10**6} megapixels"
        raise NewsroomError(f"The picture has {image.width} × {image.height} pixels; the range is {limits}.")
    return image


def _resized(data: bytes) -> bytes:
    with _opened(data) as image:
        image.draft("RGB", LARGEST)
        upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    upright.thumbnail(LARGEST)
    out = io.BytesIO()
    upright.save(out, "WEBP", quality=78, exif=b"", xmp=b"", icc_profile=b"")
    return out.getvalue()


def read_picture(path: str, folder: Folder | None) -> bytes:
    if folder is None:
        raise NewsroomError("It is not a web address. To bring picture files, put them in a zip with the table.")
    data = folder.read(path, MAX_PICTURE_BYTES + 1)
    if len(data) > MAX_PICTURE_BYTES:
        raise NewsroomError(PICTURE_TOO_LARGE)
    return data


def attach_local_pictures(drafts: Sequence[Draft], options: Options, folder: Folder | None) -> list[str]:
    """Takes in the pictures that rows name by path, and returns what went wrong."""
    failures, stored = [], {}
    for draft in drafts:
        if not options.pictures and "picture_url" in draft.values:
            draft.values["picture_problem"] = NOT_WANTED
        elif options.pictures and (path := draft.picture_path):
            try:
                if path not in stored:
                    stored[path] = store_picture(read_picture(path, folder))
                draft.values["picture"] = stored[path]
            except NewsroomError as error:
                failures.append(f"line {draft.line}, {path[:60]!r}: {error}")
    return failures


def picture_warnings(drafts: Sequence[Draft], folder: Folder | None) -> list[str]:
    """For a preview: the pictures that an import will not get, by cause. Nothing is fetched or stored."""
    causes: dict[str, str] = {}
    lacking: dict[str, list[Draft]] = {}
    for draft in drafts:
        if named := draft.picture_path or draft.values.get("picture_url"):
            if named not in causes:
                causes[named] = _why_not(named, folder) if draft.picture_path else fetching.plain_refusal(named)
            if causes[named]:
                lacking.setdefault(causes[named], []).append(draft)
    return [
        f"{counted(len(some), 'article')} will get no picture. The first, in line {some[0].line}, names "
        f"{(some[0].picture_path or some[0].values['picture_url'])[:60]!r}: {cause}"
        for cause, some in list(lacking.items())[:10]
    ]


def _why_not(path: str, folder: Folder | None) -> str:
    try:
        _opened(read_picture(path, folder)).close()
    except NewsroomError as error:
        return str(error)
    except UNREADABLE:
        return NOT_A_PICTURE
    return ""
