from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.utils import timezone

from newsexplain.demo.names import EXAMPLES, USERNAME
from newsexplain.demo.preparing import current_password, prepare_demo
from newsexplain.server import free_address, serve

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Set up the demo and serve it on this machine. It is safe to repeat."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *, port: int, **options: Any) -> None:
        free_address(HOST, port)  # before any work is done
        prepare_demo(timezone.now())
        serve(HOST, port, 1, self.announce)

    def announce(self, url: str) -> None:
        password = current_password() or f"(it has been changed; `newsexplain changepassword {USERNAME}` sets another)"
        examples = "".join(f"                     {url}/console/studies/{each.slug}/dry-run/\n" for each in EXAMPLES)
        self.stdout.write(
            f"\nNewsExplain is running. Stop it with Ctrl-C.\n\n"
            f"  Read the news      {url}/\n"
            f"  Run a study        {url}/console/\n"
            f"    Username: {USERNAME}\n"
            f"    Password: {password}\n"
            f"  Simulated studies  {examples.lstrip()}\n"
            f"The simulated studies take a moment to finish the first time. All data is in {settings.HOME}\n"
        )
        self.stdout.flush()
