from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from newsexplain.server import default_workers, serve


class Command(BaseCommand):
    help = "Run the production server and its job runner."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--workers", type=int, default=default_workers(), help="default: one a core, up to 4")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if not 1 <= workers <= 64:
            raise CommandError("--workers must be from 1 to 64")
        serve(host, port, workers, self.announce)

    def announce(self, url: str) -> None:
        self.stdout.write(f"Serving {settings.HOME} at {url}/ (researchers: {url}/console/). Stop with Ctrl-C.")
        self.stdout.flush()
