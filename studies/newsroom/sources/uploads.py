"""Files that wait between their upload and their import."""

import re
import secrets
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from studies.newsroom.errors import NewsroomError

KEPT_SECONDS = 24 * 3600


def _root() -> Path:
    return Path(settings.HOME) / "uploads"


def safe_name(name: str) -> str:
    return re.sub(r"[^\w.() -]", "_", name)[-60:].strip(". ") or "upload"


def keep_upload(name: str, chunks: Iterable[bytes]) -> str:
    """Returns its token. The file keeps its name, since messages give it and its ending tells the format."""
    for old in _root().glob("*"):
        if time.time() - old.stat().st_mtime > KEPT_SECONDS:
            discard_upload(old.name)
    token = secrets.token_hex(16)
    (_root() / token).mkdir(parents=True)
    try:
        with (_root() / token / safe_name(name)).open("wb") as out:
            out.writelines(chunks)
    except OSError:
        discard_upload(token)  # or half a file would hold a full disk's last room for a day
        raise
    return token


def upload_path(token: str) -> Path:
    if path := next((_root() / token).glob("*"), None):
        return path
    raise NewsroomError("This upload has been imported already, or is more than a day old. Upload the file again.")


def discard_upload(token: str) -> None:
    shutil.rmtree(_root() / token, ignore_errors=True)
