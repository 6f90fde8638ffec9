from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from studies.management.arguments import study_named
from studies.protocol import dump_protocol


class Command(BaseCommand):
    help = "Print a study's protocol as YAML."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, **given: Any) -> None:
        self.stdout.write(dump_protocol(study_named(given["slug"]).protocol))
