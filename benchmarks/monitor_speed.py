"""Time the monitor's pages on a made-up study: python benchmarks/monitor_speed.py [--participants N]

Each participant has 500 exposures and 100 clicks over 25 days, in a home that is thrown away. Times are the median CPU
time of five requests through Django's test client.
"""

import argparse
import os
import statistics
import tempfile
import time
from datetime import timedelta

import django

CARDS, CLICKS = 500, 100
PAGES = ("", "overview/", "activity/", "participants/?q=77", "payments.csv", "assignments.csv")


def fill(participants):
    from django.db import connection
    from django.utils import timezone

    from studies.models import Article, Collection, Exposure, Participant, Passage, Study
    from studies.participation.cohorts import start_cohort
    from studies.participation.joining import Arrival, join
    from studies.protocol import from_design

    start = timezone.now() - timedelta(days=25)
    collection = Collection.objects.create(name="news")
    articles = Article.objects.bulk_create(Article(collection=collection, key=key) for key in range(CARDS))
    protocol = from_design("phase-swap", slug="study", collection="news")
    cohort = start_cohort(Study.objects.create(slug="study", design=protocol.as_json()), "real", start)
    for number in range(participants):
        joined = start + timedelta(days=7 * number / participants)
        person = join(cohort, Arrival(panel_id=str(number)), joined)
        Passage.objects.bulk_create(
            Passage(participant=person, step=step.name, version=1, started_at=joined) for step in protocol.steps[2:8]
        )
    card = {"participant": person, "visit": 1, "time": start, "version": 1, "slot": 1, "shown": True, "kind": "hybrid"}
    Exposure.objects.bulk_create(Exposure(**card, text="word " * 60, article=articles[n], draw=n) for n in range(CARDS))
    # In SQL, because a million model instances take minutes.
    copied = [f'"{field.column}"' for field in Exposure._meta.fields if field.name not in ("id", "participant")]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO studies_exposure (participant_id, {', '.join(copied)}) "
            f"SELECT p.id, e.{', e.'.join(copied)} FROM studies_participant p CROSS JOIN studies_exposure e "
            f"WHERE e.participant_id = {person.pk} AND p.id != {person.pk}"
        )
        cursor.execute(
            "INSERT INTO studies_click (exposure_id, cohort_id, sequence, participant_id, article_id, "
            "visit, time, late) "
            f"SELECT id, {cohort.pk}, id, participant_id, article_id, 1, "
            "datetime(time, (id * 7919 %% (25 * 86400)) || ' seconds'), 0 FROM studies_exposure WHERE draw < %s",
            [CLICKS],
        )
    Participant.objects.update(exposed_at=start, step=7)
    return person.code


def measure(participants):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import transaction
    from django.test import Client

    call_command("check")
    call_command("migrate", verbosity=0)
    call_command("collectstatic", verbosity=0, interactive=False)
    with transaction.atomic():
        code = fill(participants)
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create_superuser("admin"))
    for page in (*PAGES, f"participants/{code}/"):
        times = []
        for _ in range(5):
            started = time.process_time()
            assert client.get(f"/console/studies/study/monitor/{page}").status_code == 200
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
