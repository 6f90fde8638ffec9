"""Run each as `python -m benchmarks.NAME`. Importing this package sets Django up on a home that is thrown away."""

import os
import tempfile

import django
from django.conf import settings

_home = tempfile.TemporaryDirectory(prefix="newsexplain-benchmark-")
os.environ.update(
    NEWSEXPLAIN_HOME=_home.name,
    DJANGO_SETTINGS_MODULE="newsexplain.settings",
    DJANGO_ALLOW_ASYNC_UNSAFE="true",  # `load` audits the database from its event loop
)
django.setup()
settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "testserver"]  # where Django's test client goes
