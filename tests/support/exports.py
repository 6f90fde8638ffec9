from studies.exports.snapshot import snapshot_of
from studies.exports.tables import tables_of
from studies.exports.tables.reading import read_table


def frames(cohort, names=None):
    """The exported tables as DataFrames, from one snapshot."""
    with snapshot_of(cohort) as snapshot:
        tables = tables_of(snapshot.protocol)
        return {name: read_table(snapshot, tables[name]) for name in names or tables}
