"""Never remake a released version's home to make this pass: write the migration that it needs."""

import json
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import time_machine
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from newsexplain.home import prepare_database
from studies.models import Article, Job, Rating, Study
from studies.protocol import Protocol, load_protocol
from tests.support.full_home import ANSWER, PANEL_ID, PICTURE, fill_home
from tests.support.visitor import Visitor

FOLDER = Path(__file__).parent / "stored_homes"
# The runner's lease, e-mail addresses, and what an erased person had opened.
LEFT_OUT_OF_BACKUPS = ("Lease", "Subscription", "PendingErasure")


def open_home(version, own_home):
    """Returns the facts that were noted when it was stored."""
    backup, facts = FOLDER / f"{version}.zip", json.loads((FOLDER / f"{version}.json").read_text())
    if connection.vendor == "sqlite":  # as a server finds it after an upgrade
        connection.close()
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(own_home)
        prepare_database()
    else:
        call_command("restore", backup)
    return facts


@pytest.mark.parametrize("version", sorted(path.stem for path in FOLDER.glob("*.zip")))
def test_a_home_of_an_earlier_version_opens_whole(version, own_home, client):
    facts = open_home(version, own_home)
    kept = {name: count for name, count in facts["rows"].items() if name not in LEFT_OUT_OF_BACKUPS}
    assert {name: apps.get_model("studies", name).objects.count() for name in kept} == kept
    for model in apps.get_app_config("studies").get_models():
        list(model.objects.all())  # fails on a missing column
    article = Article.objects.get(collection__name="news", key="a2")
    assert "comet" in article.words and "comet" in article.search_text.split()

    with time_machine.travel(datetime.fromisoformat(facts["time"])):
        visitor = Visitor(f"/s/study/back/{facts['token']}/").submit()
        assert visitor.cards == facts["cards"] and visitor.read().cards != facts["cards"]
        assert visitor.participant.panel_id == PANEL_ID
        client.force_login(User.objects.get(username="colleague"))
        for page in ("design", "monitor", "results"):
            assert client.get(reverse(f"console:{page}", args=["study"])).status_code == 200
        assert ANSWER in client.get(reverse("console:export-table", args=["study", "answers"])).getvalue().decode()
    assert client.get(f"/pictures/{PICTURE}").getvalue() == b"a picture"


def test_participants_of_0_2_0_carry_on_from_every_kind_of_step(own_home):
    """Each had a page open during the upgrade. Those in a rating task send its form as it was then."""
    facts = open_home("0.2.0", own_home)
    with time_machine.travel(datetime.fromisoformat(facts["time"])) as clock:
        visitors = [Visitor(f"/s/steps/back/{place['token']}/").submit() for place in facts["places"]]
        for visitor, place in zip(visitors, facts["places"], strict=True):
            questions = [" ".join(each.text_content().split()) for each in visitor.page.xpath("//main//legend")]
            assert (visitor.step, visitor.cards, questions) == (place["step"], place["cards"], place["questions"])
            assert visitor.explanations == place["explanations"]
            if "position" in place["form"]:
                action, fields = visitor.form()
                token = {"csrfmiddlewaretoken": fields["csrfmiddlewaretoken"]}
                before = Rating.objects.count()
                visitor.send((action, place["form"] | token | {"rating": "1"}))
                assert Rating.objects.count() == before + 1
        under_way = [visitor.go_to("wait") for visitor in visitors if visitor.step not in ("debrief", "finish")]
        clock.shift(timedelta(hours=2))
        for visitor in under_way:
            participant = visitor.get().go_to("finish").participant
            ratings = Rating.objects.filter(exposure__participant=participant)
            assert (participant.status, participant.clicks.count(), ratings.count()) == ("finished", 7, 6)

    from_file = load_protocol((FOLDER / "0.2.0.yaml").read_text())
    assert from_file == Protocol.from_stored(Study.objects.get(slug="steps").design)


def test_the_home_that_gets_stored_has_a_row_of_every_kind(own_home):
    fill_home()
    assert Job.objects.get().state == "done"
    assert [model for model in apps.get_app_config("studies").get_models() if not model.objects.exists()] == []
