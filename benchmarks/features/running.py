"""Watching and steering a study that is under way."""

from datetime import timedelta

import lxml.html
from django.contrib.auth.models import User
from django.utils import timezone

from benchmarks.features.sweep import Sweep
from benchmarks.large_study import fill
from studies.models import Cohort
from studies.participation.joining import Arrival, join
from tests.support.studies import make_study

BASE = "/console/studies/large/"
STUDY_PAGES = """. launch/ team/ team/versions/1.yaml monitor/ monitor/overview/ monitor/activity/ monitor/participants/
    monitor/participants/?q=B monitor/payments.csv monitor/assignments.csv monitor/reminders.csv"""


def large_study(sweep: Sweep) -> Cohort:
    return fill(exposures=100_000 * sweep.scale, participants=200 * sweep.scale, articles=2000 * sweep.scale)


def monitor(sweep: Sweep) -> None:
    """A tenth as many again have joined and gone away."""
    cohort = large_study(sweep)
    *_, stalled = (join(cohort, Arrival(), timezone.now() - timedelta(days=3)) for _ in range(20 * sweep.scale))
    finished, away = (f"{BASE}monitor/participants/{each.code}/" for each in (cohort.participants.first(), stalled))
    sweep.pages(BASE, STUDY_PAGES)
    sweep.page("a participant", finished)
    sweep.post("exclude a participant", f"{finished}exclude/", {"reason": "For timing"})
    sweep.post("include them again", f"{finished}include/")
    [link] = lxml.html.fromstring(sweep.client.get(finished).content).xpath("//a[contains(@href, 'new-link')]/@href")
    sweep.post("give them a new link", link, status=200)
    sweep.submit("erase them", f"{finished}erase/")
    sweep.submit("move a participant on", f"{away}move-on/?step=habits")
    sweep.submit("stop them", f"{away}stop/")
    sweep.submit("free the places", f"{BASE}monitor/free-places/")
    assert not cohort.participants.filter(status="active").exists()
    sweep.submit("amend the study", f"{BASE}design/basics/", title="Another title")
    sweep.submit("end a step for everyone", f"{BASE}launch/release/phase-1/")
    sweep.post("pause", f"{BASE}launch/pause/")
    sweep.post("resume", f"{BASE}launch/resume/")
    sweep.submit("close", f"{BASE}launch/close/")
    assert Cohort.objects.filter(pk=cohort.pk, state=Cohort.State.CLOSED, erasures=1).exists()
    fill("invited", exposures=0, participants=1, articles=0, recruitment={"source": "invitation"})
    invitations = "/console/studies/invited/launch/invitations/"
    sweep.post("invite as many people", invitations, {"count": 200 * sweep.scale}, status=200)
    sweep.submit("cancel the invitations", f"{invitations}cancel/")


def lending(sweep: Sweep) -> None:
    """The lender has about 10,000 clicks at the usual size."""
    large_study(sweep)
    evidence, other = {"background": "study", "study": "large"}, User.objects.create(username="other")
    borrower = make_study("phase-swap-short", "borrower", other, "large", evidence=evidence)
    base = "/console/studies/borrower/"
    sweep.page("the lender's team", f"{BASE}team/")
    sweep.submit("lend the clicks", f"{BASE}team/lend/borrower/")
    sweep.page("the borrower's checks", f"{base}design/checks/")
    sweep.command("simulate borrower --participants 2")
    sweep.press("preview the borrower", f"{base}design/preview/")
    sweep.press("open the borrower", f"{base}launch/open/")
    assert borrower.state == "open"
    sweep.post("stop lending", f"{BASE}team/lend/borrower/stop/")
