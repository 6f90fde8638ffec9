"""Parquet, read a batch at a time and only in the wanted columns."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from recommender.tabular.headers import Wanted
from recommender.tabular.json_tables import ROWS_SHOWN, cell_of
from recommender.tabular.table import Grid, Row, TableError

BASE_CHARACTERS, CHARACTERS_PER_BYTE = 50_000_000, 100  # how much a file may unpack to
BATCH = 2000


def parquet_grid(stream: IO[bytes], file: str, wanted: Wanted, others: bool) -> Grid:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError as error:
        raise TableError(f"{file} is Parquet. To read it, install newsexplain[parquet], or save it as CSV.") from error

    most = BASE_CHARACTERS + CHARACTERS_PER_BYTE * stream.seek(0, io.SEEK_END)
    too_large = TableError(f"{file} unpacks to more than {most // 10**6:,} MB. Split it, or leave out some columns.")

    def rows_from(_: int) -> Iterator[Row]:
        line, size = 1, 0
        try:
            for batch in source.iter_batches(BATCH, columns=read):
                columns = {name: _cells(batch[name]) for name in read}
                size += sum(len(cells) + sum(map(len, cells)) for cells in columns.values())
                if size > most:
                    raise too_large
                unread = [""] * len(batch)
                rows = zip(*(columns.get(name, unread) for name in header), strict=True)
                yield from enumerate(map(list, rows), line)
                line += len(batch)
        except (pyarrow.ArrowException, OSError, OverflowError) as error:
            raise TableError(f"{file} is a damaged Parquet file: {error}") from error

    try:
        header: list[str] = list(dict.fromkeys(parquet.read_schema(stream).names))
        # As dictionaries, so that a text in many rows is held once.
        source = parquet.ParquetFile(stream, read_dictionary=[leaf.path for leaf in parquet.ParquetFile(stream).schema])
    except (pyarrow.ArrowException, OSError) as error:
        raise TableError(f"{file} is a damaged Parquet file: {error}") from error
    groups = map(source.metadata.row_group, range(source.num_row_groups))
    if sum(group.total_byte_size for group in groups) > most:
        raise too_large
    wanted_names = [header[at] for at in sorted(set(wanted.positions(header).values()))]
    read = header if others else wanted_names or header[:1]
    return Grid(list(islice(rows_from(1), ROWS_SHOWN)), rows_from, header)


def _cells(column: Any) -> list[str]:
    if not hasattr(column, "dictionary"):
        return [cell_of(value) for value in column.to_pylist()]
    used = column.indices.drop_null().unique()
    texts = dict(zip(used.to_pylist(), map(cell_of, column.dictionary.take(used).to_pylist()), strict=True))
    return [texts.get(index, "") for index in column.indices.to_pylist()]
