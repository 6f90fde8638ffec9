"""One runner for each database, however many machines serve it."""

import secrets
import socket
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q

from studies.models import Lease

TERM = timedelta(seconds=60)


def holder_name() -> str:
    """The same after a restart, which therefore need not wait for its own old lease to run out."""
    path = settings.HOME / "runner-name"
    if not path.exists():
        path.write_text(secrets.token_hex(8))
    return f"{path.read_text()}@{socket.gethostname()}"[:100]


def hold(holder: str, now: datetime) -> bool:
    """Takes or renews the lease, unless another holds it."""
    Lease.objects.get_or_create(pk=1, defaults={"holder": holder, "until": now})
    return bool(Lease.objects.filter(Q(holder=holder) | Q(until__lte=now)).update(holder=holder, until=now + TERM))


def release(holder: str, now: datetime) -> None:
    Lease.objects.filter(holder=holder).update(until=now)


def is_held_by_another(holder: str, now: datetime) -> bool:
    return Lease.objects.filter(until__gt=now).exclude(holder=holder).exists()
