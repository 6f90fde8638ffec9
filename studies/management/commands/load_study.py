from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import timezone

from studies.lifecycle.drafting import create_study, save_design
from studies.management.starting import add_starting_arguments, check_and_open, owner_named
from studies.models import Study
from studies.protocol import Protocol, ProtocolError, load_protocol
from studies.protocol.amendments import changes
from studies.protocol.files import MAX_BYTES


class Command(BaseCommand):
    help = "Create a study from a YAML protocol, or update the one with its slug."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.yaml")
        add_starting_arguments(parser)

    def handle(self, *args: Any, **given: Any) -> None:
        try:
            with given["file"].open("rb") as file:
                protocol = load_protocol(file.read(MAX_BYTES + 1))
            study = self._store(protocol, given["owner"])
        except OSError as error:
            raise CommandError(f"{given['file']}: {error.strerror}") from None
        except ProtocolError as error:
            raise CommandError(f"{given['file']} was not loaded:\n{error}") from None
        for line in check_and_open(study, opening=given["open"]):
            self.stdout.write(line)

    def _store(self, protocol: Protocol, owner_name: str | None) -> Study:
        study, owner = Study.objects.filter(slug=protocol.slug).first(), owner_named(owner_name)
        if study is None:
            study = create_study(protocol, owner)
            self.stdout.write(f"Created “{study.slug}”.")
            return study
        if owner and owner != study.owner:
            raise ProtocolError(f"“{study.slug}” exists and is not {owner}'s; change the slug, or leave out --owner")
        changed = ", ".join(changes(study.protocol, protocol))
        save_design(study, protocol, study.revision, None, timezone.now())
        verb = "Updated" if study.state == "draft" else "Amended"
        self.stdout.write(f"{verb} “{study.slug}”: {changed}." if changed else f"“{study.slug}” is unchanged.")
        return study
