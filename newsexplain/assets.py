"""Style sheets and scripts, collected into the home once for each version of them."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# What the packages ship beside Bootstrap's style sheet, htmx and plotly.js.
UNUSED = [
    *("bootstrap/js/*", "bootstrap-*", "bootstrap.css", "*.rtl.*", "*.map"),
    *("django_htmx/ext/*", "htm*-4*", "htmx-2.js", "django-htmx.js"),
    *("datasets", "templates", "widgetbundle.js"),
]


class HashedAssets(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Names carry a hash of the content, so browsers may keep them for ever and still see an upgrade."""

    patterns = ()  # rewriting references inside files would need the source maps that are left out

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.url = cache(super().url)  # every page asks for the same few

    def stored_name(self, name: str) -> str:
        """Pages can be rendered without a collection, as by a command."""
        return str(self.hashed_files.get(name, name))


def collect_assets() -> None:
    sources = sorted(Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list(UNUSED))
    state = [(str(source), (stat := source.stat()).st_size, stat.st_mtime_ns) for source in sources]
    fingerprint = hashlib.sha256(repr(state).encode()).hexdigest()
    stamp = settings.STATIC_ROOT / ".collected"
    if not stamp.exists() or stamp.read_text() != fingerprint:
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=UNUSED)
        stamp.write_text(fingerprint)
