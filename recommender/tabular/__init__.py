"""Tables as people save them: CSV, TSV and spreadsheets, and the dates in them."""

from recommender.tabular.reading import SPREADSHEETS, decode_text, match_headers, parse_table, read_table
from recommender.tabular.table import Problem, Table, TableError
from recommender.tabular.times import DateOrder, Times, parse_times

__all__ = [
    "SPREADSHEETS",
    "DateOrder",
    "Problem",
    "Table",
    "TableError",
    "Times",
    "decode_text",
    "match_headers",
    "parse_table",
    "parse_times",
    "read_table",
]
