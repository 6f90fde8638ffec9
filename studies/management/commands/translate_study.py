from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from studies.lifecycle.drafting import save_design
from studies.lifecycle.preflight import language
from studies.lifecycle.translating import FORMATS, MOST_BYTES, texts_file, with_upload
from studies.management.arguments import cannot_write, study_named
from studies.models import Study
from studies.protocol import Protocol, ProtocolError, validate
from studies.protocol.designs import translate
from studies.scratch import whole_file


class Command(BaseCommand):
    help = "Write every text that a study's participants read to one file, or take in that file's translations."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--language", metavar="TAG", help="first change a draft's language, as to fr or pt-BR")
        way = parser.add_mutually_exclusive_group(required=True)
        way.add_argument("--download", type=Path, metavar="FILE", help="a new .csv or .po file to write")
        way.add_argument("--upload", type=Path, metavar="FILE", help="the translated CSV, workbook or PO file")

    def handle(self, *args: Any, **given: Any) -> None:
        study = study_named(given["slug"])
        try:
            protocol = _in_language(study.protocol, given["language"])
            if given["download"]:
                self._download(study, protocol, given["download"])
            else:
                self._upload(study, protocol, given["upload"])
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None
        except ProtocolError as error:
            raise CommandError(f"Nothing was saved:\n{error}") from None

    def _download(self, study: Study, protocol: Protocol, path: Path) -> None:
        format = path.suffix.lower().removeprefix(".")
        if format not in FORMATS:
            raise CommandError(f"end the file's name in {' or '.join(f'.{each}' for each in FORMATS)}")
        if path.exists():
            raise CommandError(f"{path} exists, and may hold a translator's work; name a new file")
        save_design(study, protocol, study.revision, None, timezone.now())
        try:
            with whole_file(path) as draft:
                draft.write_bytes(texts_file(protocol, format))
        except OSError as error:
            raise cannot_write(path, error) from None
        self.stdout.write(f"Wrote {path}, to be translated into “{protocol.language}”.")

    def _upload(self, study: Study, protocol: Protocol, path: Path) -> None:
        with path.open("rb") as file:
            upload = with_upload(protocol, file.read(MOST_BYTES + 1), path.name)
        save_design(study, upload.protocol, study.revision, None, timezone.now())
        for line in (*upload.notes, *language.check(upload.protocol)):
            self.stdout.write(str(line))


def _in_language(protocol: Protocol, typed: str | None) -> Protocol:
    wanted = validate(protocol.as_json() | {"language": typed}).language if typed else protocol.language
    return protocol if wanted == protocol.language else translate(protocol, wanted)
