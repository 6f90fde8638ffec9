"""What new_study and load_study share."""

from argparse import ArgumentParser
from collections.abc import Iterator

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandError
from django.utils import timezone

from studies.lifecycle import preflight
from studies.lifecycle.opening import open_study
from studies.models import Study
from studies.protocol import ProtocolError


def add_starting_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--owner", metavar="USER", help="who owns a new study (default: nobody, so only admins see it)")
    parser.add_argument("--open", action="store_true", help="open it to participants, if the checks find no fault")


def owner_named(name: str | None) -> User | None:
    owner = User.objects.filter(username=name).first() if name else None
    if name and owner is None:
        raise CommandError(f"there is no user “{name}”; add one with add_researcher")
    return owner


def check_and_open(study: Study, *, opening: bool) -> Iterator[str]:
    """Lines to print. A study that cannot open stays a draft."""
    if study.state == "draft":
        findings = preflight.check(study, timezone.now())
        yield from (f"{'Must mend' if finding.blocking else 'Consider'}: {finding}" for finding in findings)
        if not opening:
            yield f"It is a draft. Edit and open it at {settings.PUBLIC_URL}/console/studies/{study.slug}/"
            return
        try:
            open_study(study, None, timezone.now())
        except ProtocolError as error:
            raise CommandError(
                f"“{study.slug}” is saved as a draft, but it cannot open:\n{error}\n"
                "Mend it in the console, or with dump_study and load_study --open."
            ) from None
    yield f"It is {study.state}. Its link is {settings.PUBLIC_URL}/s/{study.slug}/"
