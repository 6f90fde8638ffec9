"""Never remake a released version's home to make this pass: write the migration that it needs."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
import time_machine
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from newsexplain.home import prepare_database
from tests.support.full_home import ANSWER, PANEL_ID, PICTURE
from tests.support.visitor import Visitor

FOLDER = Path(__file__).parent / "stored_homes"


@pytest.mark.parametrize("version", ["0.1.0"])
def test_a_home_of_an_earlier_version_opens_whole(version, own_home, client):
    backup, facts = FOLDER / f"{version}.zip", json.loads((FOLDER / f"{version}.json").read_text())
    if connection.vendor == "sqlite":  # as a server finds it after an upgrade
        connection.close()
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(own_home)
        prepare_database()
    else:
        call_command("restore", backup)
    kept = {name: count for name, count in facts["rows"].items() if name != "Lease"}
    assert {name: apps.get_model("studies", name).objects.count() for name in kept} == kept
    for model in apps.get_app_config("studies").get_models():
        list(model.objects.all())  # fails on a missing column

    with time_machine.travel(datetime.fromisoformat(facts["time"])):
        visitor = Visitor(f"/s/study/back/{facts['token']}/").submit()
        assert visitor.cards == facts["cards"] and visitor.read().cards != facts["cards"]
        assert visitor.participant.panel_id == PANEL_ID
        client.force_login(User.objects.get(username="colleague"))
        for page in ("design", "monitor", "results"):
            assert client.get(reverse(f"console:{page}", args=["study"])).status_code == 200
        assert ANSWER in client.get(reverse("console:export-table", args=["study", "answers"])).getvalue().decode()
    assert client.get(f"/pictures/{PICTURE}").getvalue() == b"a picture"
