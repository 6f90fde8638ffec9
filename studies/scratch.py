"""Folders for copies of people's data. What a killed process leaves in one is found and deleted, wherever it is."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.files import locks


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A note in the home names it, and is locked for as long as its process lives."""
    _notes().mkdir(mode=0o700, exist_ok=True)
    folder = parent.resolve() / f"{prefix}{secrets.token_hex(8)}"
    note = _notes() / folder.name
    try:
        with note.open("xb", buffering=0) as file:
            locks.lock(file, locks.LOCK_EX)
            with suppress(OSError):  # a full home must not stop its data being copied to another disk
                file.write(str(folder).encode())
            folder.mkdir(mode=0o700)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    finally:
        if not folder.exists():
            note.unlink(missing_ok=True)


@contextmanager
def whole_file(out: Path) -> Iterator[Path]:
    """A path to write to. It becomes `out` only if the block succeeds, so a failure leaves what was there."""
    out = out.resolve()
    with scratch_folder(out.parent, ".writing-") as folder:
        yield folder / out.name
        (folder / out.name).replace(out)


def delete_abandoned(now: datetime | None = None) -> None:
    for note in _notes().glob("*"):
        with suppress(FileNotFoundError), note.open("rb") as file:
            is_abandoned = locks.lock(file, locks.LOCK_EX | locks.LOCK_NB)
            # A note that does not name its folder yet belongs to a process that is about to lock it.
            if is_abandoned and (folder := Path(file.read().decode())).name == note.name:
                shutil.rmtree(folder, ignore_errors=True)
                if not folder.exists():
                    file.close()
                    note.unlink()


def _notes() -> Path:
    return Path(settings.HOME, "scratch")
