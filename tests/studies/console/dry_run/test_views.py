import pytest
from django.urls import reverse

from studies.jobs import run_waiting
from studies.models import Job, Study
from tests.support.studies import make_study

TAB = reverse("console:dry-run", args=["study"])
ASKED = {"participants": 2, "seed": 1, "effect": 0.3}


@pytest.fixture
def study(collection, owner, client):
    client.force_login(owner)
    return make_study("satisfaction-promotion", owner=owner)


def test_the_button_starts_one_job_whose_result_shows_what_starved(study, client):
    assert client.post(TAB, ASKED).url == client.post(TAB, ASKED).url
    assert "under way" in client.post(TAB, ASKED | {"seed": 2}).text
    run_waiting()
    page = client.get(Job.objects.get().next_url).text
    assert "Simulated data." in page
    assert "got fewer rating trials than planned" in page
    assert "Out of date" not in page
    Study.objects.update(design=study.design | {"site_name": "The Gazette"})
    assert "Out of date" in client.get(TAB).text


def test_an_effect_wider_than_the_scale_is_refused(study, client):
    assert "from -4 to 4" in client.post(TAB, ASKED | {"effect": 30}).text
    assert not Job.objects.exists()


def test_an_outsider_cannot_start_one(study, client, outsider):
    client.force_login(outsider)
    assert client.post(TAB, ASKED).status_code == 404
