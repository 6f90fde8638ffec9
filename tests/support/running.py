"""A researcher's view of a running study, and crowds to watch."""

import csv
import io

import lxml.html
from django.utils import timezone

from studies.lifecycle.monitoring.roster import Roster
from studies.models import Participant
from studies.participation.joining import Arrival, join

ROOT = "/console/studies/study/"
PAGE = {"kind": "page", "name": "intro", "text": "Hello"}


def text(response):
    return " ".join(lxml.html.fromstring(response.content.decode()).text_content().split())


def find(response, path):
    return lxml.html.fromstring(response.content.decode()).xpath(path)


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def logged(cohort):
    return list(cohort.study.audit_log.order_by("id").values_list("actor", "action", "detail"))


def person(cohort, panel_id="", **fields):
    """Someone who has just joined, with these fields set on their row."""
    participant = join(cohort, Arrival(panel_id=panel_id), timezone.now())
    Participant.objects.filter(pk=participant.pk).update(**fields)
    return Participant.objects.get(pk=participant.pk)


def roster_of(cohort):
    cohort.refresh_from_db()
    return Roster(cohort, timezone.now())
