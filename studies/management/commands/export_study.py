from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from studies.exports.formats import FORMATS
from studies.exports.request import Request
from studies.exports.snapshot import ExportError
from studies.lifecycle.blinding import is_blinded, record_look
from studies.management.arguments import add_cohort_options, cannot_write, chosen_cohort
from studies.scratch import whole_file


class Command(BaseCommand):
    help = "Export a study's data: everything with its codebook, or one table."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        add_cohort_options(parser)
        parser.add_argument("--out", required=True, type=Path, help="The file to write, or a folder to put it in.")
        parser.add_argument("--format", help=f"One of {', '.join(FORMATS)}. By default as --out ends, or else csv.")
        parser.add_argument("--table", default="", help="Only this table, such as ratings or clicks.")
        parser.add_argument("--phase", default="", help="With --table: only this step, by name or period number.")
        parser.add_argument("--group", default="", help="With --table: only this group.")
        parser.add_argument("--since", default="", help="With --table: the first day, in the study's time zone.")
        parser.add_argument("--until", default="", help="With --table: the last day, as in 2027-03-31.")
        parser.add_argument("--public", action="store_true", help="A release to publish: fresh codes, relative times.")
        parser.add_argument("--free-text", action="store_true", help="With --public: keep what people typed.")
        parser.add_argument("--article-texts", action="store_true", help="With --public: keep articles' texts.")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        cohort = chosen_cohort(options)
        given = {field.name: options[field.name] for field in fields(Request)}
        request = replace(Request(**given), format=_format(options["format"], out))
        try:
            request.tables(cohort)
            out = (out / request.filename(cohort) if out.is_dir() else out).resolve()
            _check_destination(out, request)
            from studies.exports.writing import export

            if is_blinded(cohort):
                record_look(cohort, None, "export")
            with whole_file(out) as draft:  # so that an export that cannot be logged is not given out
                rows = export(cohort, request, draft)
                cohort.study.log(None, "exported", request.describe(cohort))
        except ExportError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise cannot_write(out, error) from None
        self.stdout.write(f"Wrote {request.describe(cohort)} to {out}")
        self.stdout.write("Rows: " + ", ".join(f"{name} {count:,}" for name, count in rows.items()))


def _format(named: str | None, out: Path) -> str:
    by_suffix = {each.suffix: name for name, each in FORMATS.items()}
    asked = (named or by_suffix.get(out.suffix.lower(), "csv")).lower()
    return by_suffix.get(f".{asked}", asked)


def _check_destination(out: Path, request: Request) -> None:
    """A file whose name promises one format must not hold another."""
    if out.exists() and not out.is_file():
        raise ExportError(f"{out} is not a regular file; name one for --out.")
    chosen, suffix = FORMATS[request.format], out.suffix.lower()
    of_whole_export = [chosen.suffix, ".zip"] if chosen.holds_many_tables else [".zip"]
    fitting = [chosen.suffix] if request.table else of_whole_export
    if suffix not in fitting and suffix in (".zip", *(each.suffix for each in FORMATS.values())):
        subject = "One table" if request.table else "A whole export"
        other = "" if request.table else ", or name one table with --table"
        raise ExportError(f"{subject} as {chosen.label} is a {fitting[0]} file; end --out in {fitting[0]}{other}.")
