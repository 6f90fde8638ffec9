"""What the two import commands share: options for reading a table, and a progress line."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from django.core.management.base import OutputWrapper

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


class ProgressLine:
    """One line that counts up and is wiped at the end, on a terminal only."""

    def __init__(self, stream: OutputWrapper, label: str) -> None:
        self.stream, self.label, self.percent = stream, label, -1

    def __enter__(self) -> "ProgressLine":
        return self

    def __call__(self, done: int, total: int) -> None:
        if (percent := 100 * done // max(total, 1)) != self.percent:
            self.percent = percent
            self._show(f"{self.label} {percent}%")

    def __exit__(self, *failure: object) -> None:
        self._show("")

    def _show(self, text: str) -> None:
        if self.stream.isatty():
            self.stream.write(f"\r{text:60}\r", style_func=str, ending="")
            self.stream.flush()
