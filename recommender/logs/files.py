"""Walk the files of a log: one file, a folder, or a zip, tar or gzip archive."""

import gzip
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, cast

from recommender.tabular import TableError

MAX_TABLE_BYTES = 2**30
NOT_DATA = (".pickle", ".pkl", ".md", ".pdf", ".html")


def log_files(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Each data file's name and stream. A stream is open only until the next is asked for."""
    name = path.name.lower()
    if path.is_dir():
        for child in sorted(path.iterdir()):
            unpacked = child.suffix == ".zip" and child.with_suffix("").exists()
            if _is_data(child.name) and not unpacked:
                yield from log_files(child)
    elif name.endswith((".tar", ".tar.gz", ".tgz")):
        with tarfile.open(path) as tar:
            for member in tar:
                if member.isfile() and _is_data(member.name) and (stream := tar.extractfile(member)):
                    yield PurePosixPath(member.name).name, stream
    elif name.endswith(".gz"):
        with gzip.open(path) as unzipped:
            yield path.stem, cast(IO[bytes], unzipped)
    else:
        with path.open("rb") as file:
            yield from _zipped(file) if name.endswith(".zip") else [(path.name, file)]


def read_whole(file: str, start: bytes, stream: IO[bytes]) -> bytes:
    """The rest of a table, which has to fit in memory, after the `start` that was already read."""
    data = start + stream.read(MAX_TABLE_BYTES)
    if len(data) > MAX_TABLE_BYTES:
        raise TableError(f"{file} is over {MAX_TABLE_BYTES // 2**20} MiB. Split it, and give the folder of the parts.")
    return data


def _zipped(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.namelist()):
            if not member.endswith("/") and _is_data(member):
                with archive.open(member) as stream:
                    yield PurePosixPath(member).name, stream


def _is_data(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    return not name.startswith((".", "~$", "__macosx", "readme", "license")) and not name.endswith(NOT_DATA)
