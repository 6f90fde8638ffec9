"""An export from one snapshot to one file, which appears whole or not at all."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from studies.analysis.scripts import scripts_for
from studies.exports import documents
from studies.exports.formats import FORMATS, Content, Format
from studies.exports.formats.csv import write_in_passing
from studies.exports.pictures import copy_pictures
from studies.exports.release import Release
from studies.exports.request import Request
from studies.exports.snapshot import ExportError, Snapshot, snapshot_of
from studies.exports.tables.reading import batches
from studies.exports.tables.schema import Table
from studies.models import Cohort
from studies.progress import Progress
from studies.scratch import scratch_folder

CSV = FORMATS["csv"]
ZIPPING_SHARE = 0.15  # of the progress bar


def export(cohort: Cohort, request: Request, out: Path, progress: Progress | None = None) -> dict[str, int]:
    """Writes what was asked for, and returns each table's number of rows.

    Args:
        cohort: Whose data to export.
        request: Which tables and rows, in which format.
        out: The file to write. A whole export is a zip, unless its format holds many tables and this is not a .zip.
        progress: Called now and then with the work done and its total.
    """
    tables, chosen = request.tables(cohort), FORMATS[request.format]
    is_zip = not request.table and (not chosen.holds_many_tables or out.suffix.lower() == ".zip")
    # Beside the destination, so that moving the finished file there is one step.
    with scratch_folder(out.parent, ".export-") as scratch:
        folder, finished = Path(scratch, "files"), Path(scratch, "finished")
        with snapshot_of(cohort) as snapshot:
            feed = _Feed(snapshot, tables, chosen, progress)
            if request.public:
                feed.release = Release(snapshot, free_text=request.free_text, article_texts=request.article_texts)
            if is_zip:
                _write_folder(folder, feed, chosen)
            else:
                chosen.write(finished, *map(feed.content, tables), *feed.appendices(chosen))
        if is_zip:
            _zip(folder, finished)
        finished.replace(out)
    return feed.rows


class _Feed:
    """Hands tables to the writers, and counts their rows as they go by."""

    def __init__(self, snapshot: Snapshot, tables: Sequence[Table], chosen: Format, progress: Progress | None) -> None:
        self.snapshot, self.tables, self._progress = snapshot, tables, progress
        self.release: Release | None = None
        self.rows: dict[str, int] = {}
        self._done = self._total = 0
        if not progress and not chosen.most_rows:
            return  # nothing needs the sizes
        for table in tables:
            size = snapshot.count(table.rows(snapshot.cohort).values_list("pk"))
            if chosen.most_rows and size > chosen.most_rows:
                raise ExportError(
                    f"The table “{table.name}” has {size:,} rows, and {chosen.label} files are written up to "
                    f"{chosen.most_rows:,}. Export it as CSV or Parquet, or one phase or group at a time."
                )
            self._total += round(size * (1 + ZIPPING_SHARE))

    def content(self, table: Table) -> Content:
        labels = {column.name: column.value_labels(self.snapshot.protocol) for column in table.columns}
        title = documents.title(self.snapshot, table.name)
        return Content(table.name, title, table.columns, labels, lambda: self._counted(table))

    def appendices(self, chosen: Format) -> list[Content]:
        """What follows the tables when they share a file."""
        contents = []
        if chosen.holds_many_tables:
            contents.append(documents.codebook_content(self.snapshot, self.tables, self.release))
        if len(self.tables) > 1:
            contents.append(documents.protocols_content(self.snapshot))
        return contents

    def _counted(self, table: Table) -> Iterator[pd.DataFrame]:
        self.rows[table.name] = 0
        for batch in batches(self.snapshot, table, table.columns):
            yield self.release.cleaned(table, batch) if self.release else batch
            self.rows[table.name] += len(batch)
            self._done += len(batch)
            if self._progress:
                self._progress(min(self._done, self._total), self._total)


def _write_folder(folder: Path, feed: _Feed, chosen: Format) -> None:
    """The CSV files are there whatever the format, since the scripts and the data package read them."""
    (folder / "protocols").mkdir(parents=True)
    contents = list(map(feed.content, feed.tables))
    if chosen != CSV:
        contents = [_with_csv_copy(content, folder / f"{content.name}.csv") for content in contents]
    if chosen.holds_many_tables:
        chosen.write(folder / f"tables{chosen.suffix}", *contents, *feed.appendices(chosen))
    else:
        for content in contents:
            chosen.write(folder / f"{content.name}{chosen.suffix}", content)
    _write_documents(folder, feed)


def _write_documents(folder: Path, feed: _Feed) -> None:
    """Everything beside the tables, and last the checksums of it all."""
    snapshot = feed.snapshot
    written, sums = [], {}
    for table in feed.tables:
        path = folder / f"{table.name}.csv"
        sums[path] = _sha256(path)
        written.append(documents.Written(table, feed.rows[table.name], path.stat().st_size, sums[path]))
    texts = {
        "codebook.md": documents.codebook(snapshot, written, feed.release),
        "datapackage.json": documents.data_package(snapshot, written, feed.release),
        "protocol.yaml": documents.shareable_yaml(snapshot.protocol),
        **{f"protocols/version-{n}.yaml": documents.shareable_yaml(each) for n, each in snapshot.protocols.items()},
        **scripts_for(snapshot.protocol),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    copy_pictures(snapshot.protocols.values(), folder)
    lines = [f"{sums.get(path) or _sha256(path)}  {path.relative_to(folder).as_posix()}\n" for path in _files(folder)]
    (folder / "SHA256SUMS").write_bytes("".join(lines).encode())


def _with_csv_copy(content: Content, path: Path) -> Content:
    return content._replace(batches=lambda: write_in_passing(path, content))


def _zip(folder: Path, path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in _files(folder):
            archive.write(file, file.relative_to(folder))


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
