"""Tell which kind of log a path holds, and read it."""

import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from datetime import UTC, tzinfo
from itertools import chain
from pathlib import Path

from recommender.logs.adressa import AdressaReader
from recommender.logs.files import log_files, read_whole
from recommender.logs.log import Collector, Log
from recommender.logs.tables import GLOBO_ARTICLES, TableReader
from recommender.tabular import DateOrder, TableError

# Shipped beside Globo's and Deskdrop's clicks: a copy of some of them, and the articles' texts.
NOT_CLICKS = {"clicks_sample.csv", "shared_articles.csv"}
FIRST_LINE_BYTES = 2**20


def read_log(
    path: str | Path,
    columns: Mapping[str, str] | None = None,
    *,
    date_order: DateOrder | None = None,
    zone: tzinfo = UTC,
) -> Log:
    """Read a file, folder or archive of clicks. Bad rows are left out and listed in `Log.problems`.

    `columns` names headers that are not the usual ones, such as `{"user": "cookie"}`. Times without an offset are
    in `zone`. Raises `TableError` if a file cannot be read or no click remains.
    """
    path = Path(path)
    collector = Collector()
    tables = TableReader(collector, columns or {}, date_order, zone)
    try:
        _read_files(path, tables)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, tarfile.TarError, zlib.error) as error:
        raise TableError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    if not collector.times:
        cause = f" {min(collector.problems)}." if collector.problems else ""
        raise TableError(f"{path.name} has no usable clicks.{cause}")
    return collector.finish(path.resolve().name)


def _read_files(path: Path, tables: TableReader) -> None:
    adressa = AdressaReader(tables.collector)
    files = []
    for file, stream in log_files(path):
        if file in NOT_CLICKS and file != path.name:
            continue
        files.append(file)
        start = stream.readline(FIRST_LINE_BYTES)
        if file == GLOBO_ARTICLES:
            tables.read_globo_articles(file, read_whole(file, start, stream))
        elif file.lower().endswith(".jsonl") or start.lstrip(b"\xef\xbb\xbf \t").startswith(b"{"):
            adressa.read(file, chain([start], stream))
        else:
            tables.read_clicks(file, read_whole(file, start, stream))
    adressa.finish()
    if GLOBO_ARTICLES not in files and any(file.startswith(("clicks_hour_", "clicks_sample")) for file in files):
        beside = (folder / GLOBO_ARTICLES for folder in path.resolve().parents[:2])
        if metadata := next(filter(Path.is_file, beside), None):
            tables.read_globo_articles(GLOBO_ARTICLES, metadata.read_bytes())
