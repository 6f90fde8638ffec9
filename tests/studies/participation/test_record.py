"""What is recorded is what people saw, and it gives nobody's reading away."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from studies.models import Article, Click, Cohort, Exposure, Participant, Rating
from studies.newsroom.curation import edit_articles
from studies.participation.erasure import erase
from studies.participation.traces.clearing import clear_traces, note_earlier_traces
from tests.support.exports import frames
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

CITING = {"ranker": "popular", "explainer": "collaborative", "after_click": "rerank"}
MIGRATION = import_module("studies.migrations.0009_data_cards_as_seen")


def retitle(collection, article, title):
    edit_articles(collection, [article], {"title": title}, "editor", timezone.now())


def download(visitor):
    return visitor.client.get("/s/study/you/data.json").json()


def classmates(condition):
    """One reads eight stories. The other reads the first of them, and is offered the rest."""
    cohort = cohort_with(reading(), condition=condition)
    first = joined()
    for _ in range(8):
        first.read()
    return cohort, first.participant, joined().read()


def test_each_card_has_a_name_of_its_own_for_the_same_classmate_and_the_download_has_it():
    cohort, cited, viewer = classmates(CITING)
    names = re.findall(r"Read by (\w+),", viewer.text)
    assert len(set(names)) == len(names) >= 4
    assert set(viewer.explanations) <= {story["text"] for story in download(viewer)["stories_shown"]}
    exposures = frames(cohort)["exposures"]
    assert cited.code not in exposures[exposures.participant != cited.code].to_csv()


def readers_claimed(cohort):
    rows = frames(cohort)["exposures"]
    claims = {}
    for row in rows.itertuples():
        counts = [each["count"] for each in json.loads(row.evidence) if each["path"] in ("popular", "collaborative")]
        by_score = row.score if row.ranker == "popular" else 0
        in_words = "collaborative" in row.available or re.search("[Rr]ead by|Popular", row.explanation + row.badge_text)
        claims[row.article] = max(claims.get(row.article, 0), *counts, by_score, bool(in_words))
    return {article: count for article, count in claims.items() if count}


@pytest.mark.parametrize(
    "condition",
    [
        CITING,
        CITING | {"explainer": "explore"},
        CITING | {"explainer": "own", "badge": "Read by {readers}"},
        CITING | {"explainer": "own", "says": "Why: {explanation}"},
        {"ranker": "trending", "show": "bar", "after_click": "rerank"},
    ],
)
def test_after_an_erasure_no_card_or_row_claims_readers_whom_the_remaining_clicks_lack(condition):
    cohort, erased, viewer = classmates(condition)
    assert len(readers_claimed(cohort)) >= 4
    erase(erased)
    assert readers_claimed(cohort) == {}
    assert not re.search("[Rr]ead by|former|Popular", viewer.get().text + json.dumps(download(viewer)))


def test_an_erasure_lowers_a_count_and_leaves_every_other_row_alone():
    cohort_with(reading(), condition={"ranker": "popular"})
    staying, leaving = joined().read().read(), joined().read(1)
    assert joined().explanations[:2] == ["Already read by 2 people.", "Already read by 1 person."]
    others = Exposure.objects.exclude(participant=leaving.participant).order_by("id")
    before = list(others.values())
    erase(leaving.participant)
    [changed] = [row for row in others.values() if row not in before]
    assert (changed["text"], changed["score"]) == ("Already read by 1 person.", 1)
    assert staying.participant.clicks.count() == 2


def test_rows_of_the_first_format_lose_their_placeholder_and_the_traces_of_earlier_erasures():
    cohort, erased, _ = classmates(CITING)
    stored = {"text": "Read by {reader}.", "evidence": [{"path": "collaborative", "count": 1, "contribution": 0.0}]}
    citing = Exposure.objects.filter(kind="collaborative")
    citing.update(**stored)
    MIGRATION.name_cited_readers(apps, None)
    assert len({re.fullmatch(r"Read by (\w+)\.", each.text)[1] for each in citing}) == citing.count() >= 4
    Participant.objects.filter(pk=erased.pk).delete()
    Cohort.objects.update(erasures=1, epoch=1)
    note_earlier_traces()
    clear_traces()
    assert readers_claimed(cohort) == {}


def test_each_event_exports_the_version_and_headline_that_was_on_its_page(collection):
    cohort = cohort_with(reading(question="Good?", labels=["No", "Yes"]))
    visitor = joined()
    article = Article.objects.get(pk=visitor.cards[0])
    retitle(collection, article.pk, "Second")
    visitor.open()
    retitle(collection, article.pk, "Third")
    visitor.submit(rating="2")

    def exported():
        tables = frames(cohort)
        rows = [tables[name].query(f"article == {article.pk}").iloc[0] for name in ("exposures", "clicks", "ratings")]
        return [(row.article_version, row.title) for row in rows]

    assert exported() == [(1, article.title), (2, "Second"), (2, "Second")]
    assert download(visitor)["stories_opened"][0]["article__title"] == "Second"
    for events in (Exposure, Click, Rating):
        events.objects.update(article_version=1)
    MIGRATION.name_versions(apps, None)
    assert exported() == [(1, article.title), (2, "Second"), (2, "Second")]


def test_an_edited_article_comes_back_as_a_new_exposure(collection):
    cohort_with(reading())
    visitor = joined()
    retitle(collection, visitor.cards[3], "Second")
    assert "Second" in visitor.get().text
    assert list(Exposure.objects.filter(slot=4).order_by("id").values_list("article_version", flat=True)) == [1, 2]


def test_reading_time_adds_up_over_tabs_however_often_each_reports():
    cohort_with(reading())
    visitor = joined().open()
    token = visitor.form()[1]["csrfmiddlewaretoken"]
    for page, ms in [("a", 3000), ("b", 4000), ("a", 6000), ("a", 6000), ("b", 1000)]:
        progress = {"exposure": Click.objects.get().exposure_id, "page": page, "active_ms": ms, "scroll_depth": 0.5}
        sent = {"csrfmiddlewaretoken": token, "measured": json.dumps({"reading": progress})}
        visitor.client.post("/s/study/beacon/", sent)
    assert Click.objects.get().active_ms == 10_000
