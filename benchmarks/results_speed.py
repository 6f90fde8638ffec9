"""Time the results page on a large made-up study: python benchmarks/results_speed.py [--exposures N]

The study is in a home that is thrown away. The first request includes loading pandas, scipy and statsmodels.
"""

import argparse
import os
import tempfile
import time

import django
from large_study import fill


def measure(exposures: int) -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client

    call_command("migrate", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False)
    cohort = fill(exposures=exposures, participants=max(exposures // 500, 2))
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("admin"))
    client.get("/console/")
    for name, page in (("first page", ""), ("next page", ""), ("report", "report.html")):
        processor, wall = time.process_time(), time.perf_counter()
        assert client.get(f"/console/studies/large/results/{page}?cohort={cohort.pk}").status_code == 200
        print(f"{name:10} {time.process_time() - processor:5.1f} s CPU {time.perf_counter() - wall:5.1f} s wall")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exposures", type=int, default=1_000_000)
    count = parser.parse_args().exposures
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(NEWSEXPLAIN_HOME=home, DJANGO_SETTINGS_MODULE="newsexplain.settings")
        django.setup()
        measure(count)
