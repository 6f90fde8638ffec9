from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from newsexplain.demo.names import PUBLIC_STUDIES
from newsexplain.demo.preparing import current_password, prepare_demo
from studies.jobs.queue import INTERRUPTED
from studies.models import Article, Collection, Job, Study
from tests.support.studies import make_cohort, make_study
from tests.support.visitor import Visitor


@pytest.fixture(autouse=True)
def home(settings, tmp_path, db):
    settings.HOME = tmp_path
    return tmp_path


def test_a_visitor_reads_the_demo_and_finishes_each_of_its_short_studies():
    prepare_demo(now := timezone.now())
    assert Article.objects.count() >= 160 and Article.objects.latest("published").published == now
    visitor = Visitor("/s/demo/")
    assert "Start reading" in visitor.text and "model-written fiction" in visitor.text
    assert len(visitor.answer().read().explanations) == 10
    links = set(visitor.page.xpath("//nav//a/@href"))
    assert links == {f"/s/{slug}/" for slug in PUBLIC_STUDIES if slug != "demo"}

    for link in links:
        with time_machine.travel(now) as clock:
            visitor = Visitor(link)
            for _ in range(40):
                assert "readers are simulated" in visitor.text
                if visitor.code:
                    break
                clock.shift(timedelta(seconds=20))
                visitor.read() if visitor.cards and visitor.links else visitor.answer()
        assert visitor.participant.status == "finished" and "/s/demo/" in visitor.page.xpath("//nav//a/@href")


def test_repeating_the_demo_keeps_changes_and_resumes_its_simulations(home):
    prepare_demo(timezone.now())
    researcher = User.objects.get()
    assert researcher.is_superuser and researcher.check_password(current_password())
    assert (home / "demo-password").stat().st_mode & 0o777 == 0o600
    researcher.set_password("one of my own")
    researcher.save()
    Job.objects.update(state="failed", message=INTERRUPTED)
    studies = list(Study.objects.values())

    prepare_demo(timezone.now())
    assert User.objects.get().check_password("one of my own") and current_password() is None
    assert list(Study.objects.values()) == studies
    assert list(Job.objects.values_list("state", flat=True)) == ["waiting"] * 2


@pytest.mark.parametrize(
    "occupy",
    [
        make_cohort,
        lambda: make_study(slug="demo"),
        lambda: Collection.objects.create(name="demo"),
        lambda: User.objects.create_user("researcher"),
    ],
)
def test_the_demo_stays_out_of_a_home_that_is_in_use(collection, occupy):
    occupy()
    with pytest.raises(CommandError, match="stays out of it"):
        prepare_demo(timezone.now())
    assert not User.objects.filter(is_superuser=True).exists() and not Job.objects.exists()
