import threading

import pytest

from recommender import Options, Ranker, Reason, ReasonKind, Scores, rankers
from recommender.rankers.base import TooLarge
from recommender.rankers.simrank import SimRank
from studies.models import Article, Exposure
from studies.models.lists import Fallback
from studies.participation.lists import plug_ins
from studies.participation.lists.catalogue import Catalogue
from studies.participation.lists.cohort_graph import CohortGraph
from tests.support.accounts import signed_in
from tests.support.running import ROOT, text
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")


class WordOptions(Options):
    word: str
    language: str = "en"


class Mentions(Ranker):
    options_model = WordOptions
    reason_kinds = (ReasonKind("mention", "Mentions", "{desk} wrote about the {word}."),)

    def score(self, context):
        articles, word = context.articles, self.options.word

        def reasons(article):
            return [Reason("mention", 1, 0.0, facts={"word": word, "desk": articles.columns[article]["desk"]})]

        return Scores(context.eligible * [float(f"about the {word}" in text) for text in articles.texts], reasons)


class Faulty(Ranker):
    def observe(self, click):
        raise RuntimeError("deaf")

    def score(self, context):
        return {}


class Stalling(Ranker):
    release = threading.Event()

    def score(self, context):
        while not self.release.is_set():
            pass
        return {}


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    for kind in (Mentions, Faulty, Stalling):
        monkeypatch.setitem(rankers()._targets, kind.__name__.lower(), f"{__name__}:{kind.__name__}")


def test_a_plug_in_gets_options_texts_and_columns_and_words_its_own_reason():
    Article.objects.update(columns={"desk": "Our night desk"})
    cohort_with(reading(cards=5), condition={"ranker": "mentions", "options": {"word": "comet", "language": "de"}})
    assert joined().explanations == ["Our night desk wrote about the comet."] * 5
    assert not Fallback.objects.exists()


def test_a_plug_in_that_fails_costs_one_list_which_is_recorded_and_warned_of(owner):
    cohort_with(reading(), condition={"ranker": "faulty"}, owner=owner)
    assert len(joined().read().read().cards) == 10
    assert list(Exposure.objects.filter(draw=2).values_list("selection", "ranker")) == [("fallback", "popular")]
    monitor = text(signed_in(owner).get(f"{ROOT}monitor/"))
    assert "“faulty” has failed 2 times, for 1 person" in monitor
    assert "RuntimeError: deaf" in monitor


def test_a_plug_in_that_never_returns_is_left_behind_and_then_interrupted(monkeypatch):
    monkeypatch.setattr(plug_ins, "TIME_LIMIT", 0.05)
    monkeypatch.setattr(plug_ins, "INTERRUPTED_AFTER", 0.05)
    cohort_with(reading(), condition={"ranker": "stalling"})
    try:
        assert len(joined().cards) == 10
        for thread in threading.enumerate():
            if thread.name == "plug-in":
                thread.join(10)
                assert not thread.is_alive()
    finally:
        Stalling.release.set()
    assert "took over" in Fallback.objects.get().cause


def test_a_ranker_past_its_limit_or_no_longer_installed_gives_a_fallback(monkeypatch):
    def too_large(self, context):
        raise TooLarge("too many")

    monkeypatch.setattr(SimRank, "score", too_large)
    for name in ("simrank", "uninstalled"):
        cohort_with(reading(), slug=name, condition={"ranker": name})
        assert len(joined(f"/s/{name}/").cards) == 10
    assert list(Fallback.objects.order_by("id").values_list("method", flat=True)) == ["simrank", "uninstalled"]


def test_a_graph_that_is_built_ahead_reads_the_texts_for_a_plug_in_before_any_list():
    cohort = cohort_with(reading(), condition={"ranker": "mentions", "options": {"word": "comet"}})
    catalogue = Catalogue(cohort.collection, cohort.protocol.evidence.similarity)
    catalogue.load_all()
    graph = CohortGraph(cohort, catalogue)
    assert not any(catalogue.articles.texts)
    graph.start_engines()
    assert all(text.startswith("Headline") for text in catalogue.articles.texts)
