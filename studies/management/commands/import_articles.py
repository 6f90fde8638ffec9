from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from studies.management.progress_line import progress_line
from studies.management.table_options import add_table_arguments, table_options
from studies.models import Collection
from studies.newsroom.errors import NewsroomError
from studies.newsroom.feeds.subscriptions import subscribe
from studies.newsroom.importing.articles import import_source
from studies.newsroom.importing.picture_downloads import download_awaited
from studies.plurals import counted


class Command(BaseCommand):
    help = "Import articles from a CSV, Excel, JSON, Parquet or MIND file, a zip of one with its pictures, or a feed."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="FILE_OR_URL", help="a path or a web address")
        parser.add_argument("--collection", required=True, metavar="NAME", help="made if there is none of this name")
        add_table_arguments(parser, "title=Rubrik")
        parser.add_argument("--language", default="", help="of a new collection (default: the source's, or en)")
        parser.add_argument("--category", default="", help="give every article this category")
        parser.add_argument("--publisher", default="", help="the source to show for articles that name none")
        parser.add_argument("--licence", default="", help="the licence to show for articles that name none")
        parser.add_argument("--full-text", action="store_true", help="fetch each new article's text from its link")
        parser.add_argument("--no-pictures", action="store_true", help="download no pictures")
        parser.add_argument("--no-places", action="store_true", help="do not look for places in the text")
        parser.add_argument("--subscribe", type=int, metavar="MINUTES", help="have serve refresh this feed so often")

    def handle(self, *args: Any, **given: Any) -> None:
        options = replace(
            table_options(given),
            language=given["language"],
            category=given["category"].strip(),
            source=given["publisher"],
            licence=given["licence"],
            full_text=given["full_text"],
            pictures=not given["no_pictures"],
            find_places=not given["no_places"],
        )
        try:
            with progress_line(self.stderr, "Importing") as progress:
                if given["subscribe"] is None:
                    report = import_source(given["source"], given["collection"], options, progress)
                else:
                    report = subscribe(given["source"], given["collection"], given["subscribe"], options, progress)
        except NewsroomError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(str(report))
        if options.pictures:
            self._download_pictures(report.collection)

    def _download_pictures(self, collection: Collection) -> None:
        total = collection.awaiting_pictures().count()
        if not total:
            return
        self.stdout.write(f"Downloading {counted(total, 'picture')}. The articles are stored, so it is safe to stop.")
        arrived = 0
        while left := collection.awaiting_pictures().count():
            with progress_line(self.stderr, f"{left:,} to go; this round") as progress:
                arrived += download_awaited(collection, progress=progress)[0]
        self.stdout.write(f"{arrived:,} of {total:,} arrived.")
        if arrived < total:
            self.stdout.write("The others' pages in the console give the cause. `serve` tries them again.")
