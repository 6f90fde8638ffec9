"""Parquet, streamed, with each column's label in its metadata."""

from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from studies.exports.formats import Content

TYPES = {
    "string": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "boolean": pa.bool_(),
    "datetime": pa.timestamp("us", "UTC"),
}


def write(path: Path, content: Content) -> None:
    fields = [pa.field(column.name, TYPES[column.type], metadata={"label": column.label}) for column in content.columns]
    schema = pa.schema(fields, metadata={"title": content.title})
    with ParquetWriter(path, schema) as writer:
        for batch in content.batches():
            writer.write_table(pa.Table.from_pandas(batch, schema, preserve_index=False))
