"""People from a panel who are midway through a study: their own pages, their reminders and their pay."""

from datetime import timedelta

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from django.db import transaction
from django.test import override_settings
from django.utils import timezone

from benchmarks.features.sweep import Sweep
from benchmarks.large_study import fill
from benchmarks.load import CONSENT, ENDING, PHASES
from studies.models import Cohort
from studies.models.reminders import Message, Subscription
from studies.participation.joining import Arrival, join
from studies.participation.reminders.sending import send_due_mail
from tests.support.server import free_port
from tests.support.visitor import Visitor

BASE, SITE = "/console/studies/panel/", "/s/panel/"
PEOPLE = 200
MOOD = [{"name": "mood", "text": "How was it?", "options": ["Bad", "Good"]}]
SURVEY = {"kind": "outside-survey", "address": "https://survey.example/?code={participant}", "return_code": "done"}
STEPS = [
    SURVEY | {"name": "by-link"},
    SURVEY | {"name": "by-code"},
    {"kind": "trial-series", "name": "series", "items": MOOD, "stimuli": [{"name": "only", "text": "A stimulus."}]},
    {"kind": "daily-questions", "name": "diary", "items": [MOOD[0] | {"name": "today"}]},
]


def _panel_study(sweep: Sweep, steps: list[dict[str, object]], **recruitment: object) -> Cohort:
    """As many people have finished as joined four days ago and have been away since."""
    people, then = PEOPLE * sweep.scale, timezone.now() - timedelta(days=4)
    design = {"steps": [*CONSENT, *steps, *PHASES, *ENDING], "recruitment": {"source": "prolific", **recruitment}}
    cohort = fill("panel", exposures=0, participants=people, **design)
    with transaction.atomic():
        for number in range(people):
            join(cohort, Arrival(panel_id=f"{number:024x}"), then)
    return cohort


def _newcomer() -> Visitor:
    return Visitor(f"{SITE}?PROLIFIC_PID={'f' * 24}")


def steps(sweep: Sweep) -> None:
    """The study is full, so the newcomer replaces a dropout."""
    cohort = _panel_study(sweep, STEPS, finishers_per_group=PEOPLE * sweep.scale)
    visitor = _newcomer()
    sweep.call("join in a dropout's place", visitor.submit)
    assert cohort.assignments.latest("id").drawn_from
    sweep.call("the page that leads to an outside survey", visitor.get)
    sweep.call("return from it by its link", lambda: visitor.get(f"{SITE}return/done/"))
    sweep.call("return from another with its code", lambda: visitor.submit(code="done"))
    sweep.call("answer a trial", visitor.answer)
    sweep.call("answer the day's questions, and get a first list", visitor.answer)
    assert visitor.cards
    for page in ("you/", "you/data.json"):
        sweep.call(page, lambda page=page: visitor.client.get(SITE + page))
    sweep.submit(
        "amend the survey's address",
        f"{BASE}design/steps/by-link/",
        address="https://survey.example/2?code={participant}",
    )
    sweep.pages(BASE, "launch/ monitor/ monitor/payments.csv monitor/assignments.csv")
    sweep.post("download codes with panel ids", f"{BASE}monitor/identities/", status=200)


def reminders(sweep: Sweep) -> None:
    """Through a mail server on loopback, which drops what it gets."""
    cohort, sink = _panel_study(sweep, [], remind_on_days=[5]), Controller(Sink(), "127.0.0.1", free_port())
    given = {"address": "reader@example.org", "site": "http://localhost", "attempt": 1, "given_at": cohort.started_at}
    Subscription.objects.bulk_create(
        Subscription(participant=person, confirmed_at=cohort.started_at, **given)
        for person in cohort.participants.filter(status="active")
    )
    mail = {"EMAIL_HOST": sink.hostname, "EMAIL_PORT": sink.port, "DEFAULT_FROM_EMAIL": "study@example.org"}
    due = (timezone.now() + timedelta(days=1)).replace(hour=cohort.protocol.recruitment.remind_at_hour, minute=1)
    sink.start()
    with override_settings(MAIL_IS_SET_UP=True, **mail):
        sweep.call("the minute's chore, with nothing due", lambda: send_due_mail(timezone.now()))
        sweep.call("the same with everyone's reminder due", lambda: send_due_mail(due))
        print(f"  It sent {Message.objects.filter(outcome='sent').count():,} of {Subscription.objects.count():,}.")
        visitor = _newcomer().submit()
        sweep.call("the calendar entry", lambda: visitor.client.get(f"{SITE}you/reminder.ics"))
        sweep.call("give an address", lambda: visitor.get(f"{SITE}you/reminders/").submit(address="new@example.org"))
        link = f"{SITE}mail/{visitor.participant.subscription.key}/"
        sweep.post("confirm it", f"{link}confirm/", status=200)
        sweep.post("unsubscribe", f"{link}stop/", status=200)
        sweep.pages(BASE, "monitor/ monitor/reminders.csv")
    sink.stop()
