from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from studies.management.progress_line import progress_line
from studies.management.table_options import add_table_arguments, table_options
from studies.newsroom.curation import existing_collection
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.clicks import import_log


class Command(BaseCommand):
    help = "Import a click log on a collection's articles, for studies to use as their background."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a table, or a Globo, Adressa or Deskdrop log")
        parser.add_argument("--collection", required=True, metavar="NAME", help="the one that holds its articles")
        add_table_arguments(parser, "user=cookie")

    def handle(self, *args: Any, **given: Any) -> None:
        try:
            collection = existing_collection(given["collection"])
            with progress_line(self.stderr, "Importing") as progress:
                report = import_log(given["file"], collection, table_options(given), progress)
        except NewsroomError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(report)
