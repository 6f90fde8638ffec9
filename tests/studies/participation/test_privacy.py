import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection
from django.utils import timezone

from studies.jobs.retention import finish_erasures
from studies.lifecycle import steering
from studies.models import Article, BackgroundClick, Click, Cohort, Participant, Rating
from studies.newsroom.curation import edit_articles
from studies.participation.cards.disclosure import disclosures
from tests.support.studies import CONSENT, cohort_with, reading
from tests.support.visitor import Visitor, joined

pytestmark = pytest.mark.usefixtures("collection")


def act(visitor, action):
    assert "Are you sure?" in visitor.get("/s/study/you/").submit(action=action).text
    return visitor.submit(action=action)


def test_withdrawing_shows_the_debrief_gives_no_code_and_records_nothing_more():
    cohort_with(reading())
    visitor = joined()
    link = visitor.links[0]
    assert "Debrief text" in act(visitor, "withdraw").text
    assert visitor.get(link).submit().code == ""
    assert not Click.objects.exists()


def test_an_answer_under_an_article_that_comes_after_withdrawing_is_said_not_to_be_saved():
    cohort_with(reading(question="Good?", labels=["No", "Yes"]))
    visitor = joined().open()
    left_open = visitor.form(rating=2)
    assert "its answers were not saved" in act(visitor, "withdraw").send(left_open).text
    assert not Rating.objects.exists()


def test_the_download_has_no_taken_down_headline_in_a_badge_a_byline_or_a_trial():
    series = {"kind": "trial-series", "name": "series", "source": "cards", "trials": 1, "preference": "Which?"}
    card = {"ranker": "keywords", "badge": "After {article}", "byline": "On {title}"}
    cohort = cohort_with(reading(ends_by="articles", amount=2), series | {"shows": "two"}, condition=card)
    visitor = joined().go_to("series")
    before = visitor.client.get("/s/study/you/data.json").json()
    assert all("Headline" in before["trials"][0][part] for part in ("explanation", "badge", "byline"))
    everything = Article.objects.values_list("id", flat=True)
    edit_articles(cohort.collection, everything, {"state": "retracted"}, "owner", timezone.now())
    after = visitor.client.get("/s/study/you/data.json")
    assert "Headline" not in after.text and after.json()["trials"][0]["byline"] == "On …"


def test_the_download_is_their_own_and_names_conditions_only_after_the_end():
    cohort_with(reading(), condition={"show": "none"})
    joined().read().read()
    visitor = joined().read()
    during = visitor.client.get("/s/study/you/data.json").json()
    assert (len(during["stories_opened"]), during["consent"]) == (1, "Consent text")
    assert "condition" not in during["stories_shown"][0]
    act(visitor, "withdraw")
    assert visitor.client.get("/s/study/you/data.json").json()["stories_shown"][0]["condition"] == "only"


def test_the_download_calls_a_trial_shown_only_if_they_reached_it():
    task = {"kind": "paired-rating", "name": "pairs", "question": "Likely?", "actual_question": "Liked?"}
    task |= {"labels": ["No", "Yes"], "styles": ["feature"], "trials_per_style": 3}
    cohort_with(reading(ends_by="articles", amount=3, condition="only"), task)
    visitor = act(joined().go_to("pairs").answer(), "withdraw")
    stories = visitor.client.get("/s/study/you/data.json").json()["stories_shown"]
    assert [story["shown"] for story in stories if story["step"] == "pairs"] == [True, False, False]


def test_erasure_reaches_events_graphs_backgrounds_and_other_readers_evidence():
    condition = {"ranker": "popular", "explainer": "collaborative", "after_click": "rerank"}
    cohort = cohort_with(reading(), condition=condition)
    erased = joined().read().read().read()
    cohort_with(reading(), slug="later", evidence={"background": "study", "study": "study"})
    other = joined().read()
    assert "Read by" in other.text
    assert BackgroundClick.objects.count() == 3
    cohort_with(reading(), slug="unrelated")

    assert "Debrief text" in act(erased, "erase").text
    assert list(Participant.objects.all()) == [other.participant]
    assert (Click.objects.count(), BackgroundClick.objects.count()) == (1, 0)
    assert "Read by" not in other.get().text
    assert "Read by" not in other.submit(action="more").text
    assert joined().explanations.count("Already read by 1 person.") <= 1
    assert Cohort.objects.get(pk=cohort.pk).erasures == 1
    assert dict(Cohort.objects.values_list("study__slug", "epoch")) == {"study": 1, "later": 1, "unrelated": 0}


def test_an_erased_panel_id_leaves_only_a_hash_which_goes_when_the_study_closes():
    cohort = cohort_with(reading(), recruitment={"source": "prolific"})
    act(joined("/s/study/?PROLIFIC_PID=ada"), "erase")
    assert "cannot join it again" in Visitor("/s/study/?PROLIFIC_PID=ada").text
    assert "ada" not in cohort.spent_ids.values_list("digest", flat=True)
    steering.close(cohort, None, timezone.now())
    assert not cohort.spent_ids.exists()


def test_a_demonstration_speaks_of_no_payment_and_always_has_a_way_on():
    cohort_with(reading(), recruitment={"keep_latest": 5})
    assert Visitor().submit(action="decline").page.xpath("//main//a/@href") == ["/s/study/"]
    visitor = joined().get("/s/study/you/").submit(action="erase")
    assert "payment" not in visitor.text
    assert visitor.submit(action="erase").page.xpath("//main//a/@href") == ["/s/study/"]
    assert visitor.get().step == "consent"


@pytest.mark.parametrize("action", ["withdraw", "erase"])
def test_every_debrief_fills_its_fields_and_discloses_what_was_invented(action):
    steps = [CONSENT, reading(), {"kind": "debrief", "name": "debrief", "text": "You were in {group}."}]
    cohort = cohort_with(reading(), steps=steps, condition={"badge": "{n} people liked this", "draw": {"n": [2, 9]}})
    shown = act(joined(), action).text
    assert "You were in all." in shown
    assert disclosures(cohort.protocol)[0] in shown


@pytest.mark.django_db(transaction=True)
@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps deleted rows until it reuses the space")
def test_the_database_files_lose_an_erased_id_once_a_reader_lets_go_of_its_snapshot():
    database, panel_id = Path(connection.settings_dict["NAME"]), "an-id-to-look-for"

    def is_on_disk():
        # In another process, since closing a file drops this one's locks on it.
        return subprocess.run(["grep", "-q", panel_id, *database.parent.glob(f"{database.name}*")]).returncode == 0

    cohort_with(reading(), recruitment={"source": "prolific"})
    visitor = joined(f"/s/study/?PROLIFIC_PID={panel_id}")
    with closing(sqlite3.connect(database)) as download:
        download.execute("BEGIN").execute("SELECT count(*) FROM studies_participant").fetchone()
        act(visitor, "erase")
        finish_erasures(timezone.now())
        assert is_on_disk()
    finish_erasures(timezone.now())
    assert not is_on_disk()
