from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from studies.lifecycle.document import make_document
from studies.management.arguments import cannot_write, study_named
from studies.protocol.fingerprint import protocol_hash
from studies.scratch import whole_file


class Command(BaseCommand):
    help = "Write a study's document for an ethics board or a preregistration, as one printable HTML file."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--out", type=Path, metavar="FILE", help="by default SLUG-document.html")

    def handle(self, *args: Any, **given: Any) -> None:
        study = study_named(given["slug"])
        path = given["out"] or Path(f"{study.slug}-document.html")
        if path.exists():
            raise CommandError(f"{path} exists, and may be the one that was filed; name a new one with --out")
        try:
            with whole_file(path) as draft:  # first, so that no document is logged for a folder that cannot take it
                draft.write_text(make_document(study, None), encoding="utf-8")
        except OSError as error:
            raise cannot_write(path, error) from None
        self.stdout.write(f"Wrote {path}. The protocol's hash is {protocol_hash(study.protocol)}")
