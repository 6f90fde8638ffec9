"""What the two import commands share: options for reading a table."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from studies.newsroom.options import Options


def add_table_arguments(parser: ArgumentParser, example: str) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_column,
        metavar="FIELD=HEADER",
        help=f"a column whose header is not a usual one, as in {example}; may be repeated",
    )
    parser.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read dates such as 03/04/2026")
    parser.add_argument("--time-zone", default="UTC", help="of times that name none (default: UTC)")
    parser.add_argument("--skip-bad-rows", action="store_true", help="import the rest, and list the bad rows")


def _column(text: str) -> tuple[str, str]:
    field, equals, header = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not FIELD=HEADER")
    return field.strip().lower(), header.strip()


def table_options(given: dict[str, Any]) -> Options:
    return Options(
        columns=dict(given["column"]),
        date_order=given["date_order"],
        time_zone=given["time_zone"],
        skip_bad_rows=given["skip_bad_rows"],
    )
