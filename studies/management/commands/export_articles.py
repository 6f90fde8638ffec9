from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from studies.management.arguments import cannot_write
from studies.newsroom.curation import existing_collection
from studies.newsroom.errors import NewsroomError
from studies.newsroom.exporting import export_articles
from studies.plurals import counted


class Command(BaseCommand):
    help = "Write a collection as JSON Lines that import_articles reads back."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("collection", metavar="NAME")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE.jsonl", help="pictures go beside it")

    def handle(self, *args: Any, **given: Any) -> None:
        out = given["out"]
        if out.suffix.lower() not in (".jsonl", ".ndjson"):
            raise CommandError(f"Articles are written as JSON Lines, so the name must end in .jsonl, unlike {out}.")
        try:
            count = export_articles(existing_collection(given["collection"]), out)
        except NewsroomError as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise cannot_write(out, error) from None
        self.stdout.write(f"Wrote {counted(count, 'article')} to {out}.")
