import threading
from concurrent.futures import wait
from contextvars import copy_context
from itertools import compress

import pytest
from django.utils import timezone

from studies.models import Article
from studies.newsroom.curation import edit_articles
from studies.participation.erasure import erase
from studies.participation.lists import catalogue, graphs
from studies.participation.lists.catalogue import Catalogue
from studies.participation.lists.cohort_graph import CohortGraph
from tests.support.newsroom import make_collection
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined


@pytest.fixture
def cohort(transactional_db, monkeypatch):
    """Its graph counts as large."""
    make_collection()
    monkeypatch.setattr(graphs, "BUILT_AT_ONCE", 0)
    monkeypatch.setattr(graphs, "_is_slow_to_build", lambda cohort: False)
    return cohort_with(reading(), condition={"ranker": "popular"})


def test_a_large_graph_serves_on_until_one_without_the_erased_is_ready(cohort, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(CohortGraph, "start_engines", lambda graph: may_finish.wait(20))
    leaver, stayer = joined().read().read(), joined().read(9)

    def clicks_in_graph():
        cohort.refresh_from_db()
        with graphs.graph_of(cohort) as graph:
            return len(list(graph.graph.clicks()))

    opened = set(leaver.participant.clicks.values_list("article", flat=True))
    erase(leaver.participant)
    assert clicks_in_graph() == 3
    newcomer = joined()
    assert [text for text in newcomer.explanations if "read by" in text] == ["Already read by 1 person."]
    assert opened.isdisjoint(newcomer.cards)  # which would stand at the top with no reason
    may_finish.set()
    graphs._holder(cohort).coming.result()
    assert len(stayer.get().read().cards) == 10
    assert clicks_in_graph() == 2


def test_the_participants_thread_hands_back_a_request_whose_graph_is_still_being_built(cohort, monkeypatch):
    may_finish = threading.Event()
    monkeypatch.setattr(graphs, "_is_slow_to_build", lambda cohort: True)
    monkeypatch.setattr(CohortGraph, "start_engines", lambda graph: may_finish.wait(20))

    def articles():
        graphs.never_wait()
        with graphs.graph_of(cohort) as graph:
            return len(graph.graph.articles)

    with pytest.raises(graphs.StillBuilding) as raised:
        copy_context().run(articles)
    may_finish.set()
    raised.value.built.result()
    assert copy_context().run(articles) == 60


@pytest.fixture
def may_finish(cohort, monkeypatch):
    """Five articles count as many, and no graph is finished aside until this is set."""
    event, load_all = threading.Event(), Catalogue.load_all
    joined()
    monkeypatch.setattr(catalogue, "LOADED_AT_ONCE", 4)
    monkeypatch.setattr(Catalogue, "load_all", lambda self: event.wait(20) and load_all(self))
    yield event
    event.set()
    wait(filter(None, [graphs._holder(cohort).coming]))


def offered(cohort):
    cohort.refresh_from_db()
    with graphs.graph_of(cohort) as graph:
        return set(compress(graph.graph.articles.ids, graph.graph.offered))


def offered_by_successor(cohort, may_finish):
    may_finish.set()
    graphs._holder(cohort).coming.result()
    return offered(cohort)


def add_articles(collection, count):
    new = Article.objects.bulk_create(Article(collection=collection, key=f"new{n}", title="New") for n in range(count))
    collection.announce_additions()
    return [article.pk for article in new]


def test_a_few_new_articles_are_offered_at_once(cohort, may_finish):
    earlier = offered(cohort)
    new = add_articles(cohort.collection, 4)
    assert offered(cohort) == {*earlier, *new}


def test_in_a_very_large_collection_even_one_new_article_is_loaded_aside(cohort, may_finish, monkeypatch):
    monkeypatch.setattr(catalogue, "WEIGHED_AT_ONCE", 59)
    earlier = offered(cohort)
    new = add_articles(cohort.collection, 1)
    assert offered(cohort) == earlier
    assert offered_by_successor(cohort, may_finish) == {*earlier, *new}


def test_readers_go_on_while_a_large_import_is_loaded_and_a_take_down_does_not_wait_for_it(cohort, may_finish):
    gone, *earlier = offered(cohort)
    new = add_articles(cohort.collection, 5)
    assert len(joined().read().cards) == 10
    edit_articles(cohort.collection, [gone], {"state": "retracted"}, "editor", timezone.now())
    assert offered(cohort) == set(earlier)
    assert offered_by_successor(cohort, may_finish) == {*earlier, *new}


def test_a_large_import_is_loaded_before_the_next_reader_comes(cohort, may_finish):
    earlier, additions = offered(cohort), {}
    may_finish.set()
    graphs._prepare_open_studies(additions)
    new = add_articles(cohort.collection, 5)
    graphs._prepare_open_studies(additions)
    assert offered(cohort) == {*earlier, *new}


def test_a_new_article_that_another_worker_has_shown_is_known_before_the_rest_of_its_import(cohort, may_finish):
    reader, earlier = joined(), offered(cohort)
    shown, *_ = add_articles(cohort.collection, 5)
    assert offered(cohort) == earlier
    reader.participant.exposures.filter(slot=1).update(article=shown)
    assert len(reader.read().cards) == 10
    assert offered(cohort) == {*earlier, shown}


@pytest.mark.parametrize(("hidden", "compared_at_once"), [(5, 60), (1, 59)])
def test_hidden_articles_go_at_once_however_many_there_are(cohort, may_finish, monkeypatch, hidden, compared_at_once):
    monkeypatch.setattr(catalogue, "COMPARED_AT_ONCE", compared_at_once)
    articles = sorted(offered(cohort))
    edit_articles(cohort.collection, articles[:hidden], {"state": "hidden"}, "editor", timezone.now())
    assert offered(cohort) == offered_by_successor(cohort, may_finish) == set(articles[hidden:])


def test_a_large_graph_compares_its_articles_after_an_edit_and_not_after_an_erasure(cohort, monkeypatch):
    compared, may_finish = [], threading.Event()
    monkeypatch.setattr(CohortGraph, "start_engines", lambda graph: may_finish.wait(20))
    monkeypatch.setattr(Catalogue, "load_changes_quickly", lambda catalogue: compared.append(True) or True)
    leavers, stayer = [joined().read().participant for _ in range(2)], joined().read()
    erase(leavers[0])
    assert stayer.get().cards and not compared
    edit_articles(cohort.collection, stayer.cards[:1], {"title": "Corrected"}, "editor", timezone.now())
    erase(leavers[1])
    assert stayer.get().cards and compared
    may_finish.set()
    graphs._holder(cohort).coming.result()
