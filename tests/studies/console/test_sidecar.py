import os
import pickle
import re
from contextlib import ExitStack

import psutil
import pytest
from django.db import transaction

from studies.console import sidecar as module
from studies.console.sidecar import sidecar
from studies.simulation import simulate
from tests.support.server import wait_for
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db(transaction=True)
PAGES = ("results/", "results/report.html", "results/tables.tex", "power/", "export/download/clicks/")


@pytest.fixture(autouse=True)
def dismissed():
    yield
    sidecar.dismiss()


def test_its_pages_are_the_same_and_bring_no_heavy_library_back(client, owner, collection, monkeypatch):
    cohort, run, answers = simulate(make_study(owner=owner), 6, seed=1, effect=0.3), sidecar.run, []
    client.force_login(owner)

    def recording(*args, **kwargs):
        answers.append(run(*args, **kwargs))
        return answers[-1]

    def pages():
        found = (client.get(f"/console/studies/study/{page}?cohort={cohort.pk}").getvalue() for page in PAGES)
        return [re.sub(rb'"[A-Za-z0-9]{64}"|Data as of .*', b"", page) for page in found]

    monkeypatch.setattr(sidecar, "run", recording)
    apart = pages()
    assert len(answers) == len(PAGES) and b"csrfmiddlewaretoken" in answers[0].encode()
    assert not re.search(rb"\x8c.(pandas|scipy|studies\.analysis)", pickle.dumps(answers))
    with transaction.atomic():
        assert pages() == apart


def test_past_a_few_waiting_requests_the_next_is_asked_to_reload(client, owner, collection):
    cohort = simulate(make_study(owner=owner), 2, seed=1)
    client.force_login(owner)
    link = f"/console/studies/study/export/download/clicks/?cohort={cohort.pk}"
    with ExitStack() as waiting:
        for _ in range(module.MOST_WAITING):
            waiting.enter_context(sidecar._place_in_line())
        refused = client.get(link)
    assert refused.status_code == 503 and "reload this page" in refused.text
    assert client.get(link).status_code == 200


def test_it_outlives_an_error_is_replaced_after_a_crash_and_ends_when_idle(monkeypatch):
    first = sidecar.run(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        sidecar.run(int, "one")
    assert os.getpid() != first == sidecar.run(os.getpid)
    with pytest.raises(EOFError):
        sidecar.run(os._exit, 1)
    monkeypatch.setattr(module, "IDLE_SECONDS", 0.01)
    second = sidecar.run(os.getpid)
    assert second != first
    wait_for(lambda: not psutil.pid_exists(second), 10)
