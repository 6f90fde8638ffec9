"""A publisher of feeds on loopback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

from studies.newsroom.sources import fetching
from tests.support.publisher import Publisher


@contextmanager
def local_publisher() -> Iterator[Publisher]:
    """Only this process is allowed to fetch from it."""
    allowing = patch.object(fetching, "CONFIG", replace(fetching.CONFIG, ip_filter_allow_loopback_ips=True))
    with allowing, Publisher() as publisher:
        threading.Thread(target=publisher.serve_forever, daemon=True).start()
        yield publisher
        publisher.shutdown()
