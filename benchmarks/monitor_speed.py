"""Time the monitor's pages on a large made-up study: python benchmarks/monitor_speed.py [--participants N]

Each participant has 500 exposures, in a home that is thrown away. Times are the median CPU time of five requests
through Django's test client.
"""

import argparse
import os
import statistics
import tempfile
import time

import django
from large_study import fill

PAGES = ("", "overview/", "activity/", "participants/?q=B", "payments.csv", "assignments.csv")


def measure(participants):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client

    call_command("check")
    call_command("migrate", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False)
    cohort = fill(exposures=500 * participants, participants=participants, kind="real")
    print(f"{participants:,} participants, {cohort.click_sequence:,} clicks")
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("admin"))
    for page in (*PAGES, f"participants/{cohort.participants.first().code}/"):
        times = []
        for _ in range(5):
            started = time.process_time()
            assert client.get(f"/console/studies/large/monitor/{page}").status_code == 200
            times.append(time.process_time() - started)
        print(f"monitor/{page:26} {statistics.median(times) * 1000:6.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=2000)
    count = parser.parse_args().participants
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(NEWSEXPLAIN_HOME=home, DJANGO_SETTINGS_MODULE="newsexplain.settings")
        django.setup()
        measure(count)
