from datetime import timedelta

import pytest
from django.utils import timezone

from studies.models import Article, Cohort, Collection
from studies.newsroom import arrival
from studies.newsroom.bulk import BulkWrite
from studies.newsroom.errors import NewsroomError
from studies.newsroom.jobs import tidy_collections
from tests.support.studies import cohort_with, reading

ROWS = [{"id": f"n{n}", "title": f"New {n}"} for n in range(120)]


@pytest.fixture
def after_each_write(monkeypatch):
    """Has the rows written in several transactions, with the given function called in each."""
    monkeypatch.setattr("studies.newsroom.bulk.WORK_SECONDS", 0)
    insert = BulkWrite.insert

    def call(function):
        monkeypatch.setattr(BulkWrite, "insert", lambda self, rows: (insert(self, rows), function())[0])

    return call


def test_new_articles_appear_all_at_once(load, collection, after_each_write):
    seen = []
    after_each_write(lambda: seen.append((collection.articles.count(), Article._base_manager.count())))
    load(ROWS)
    assert seen == [(60, 110), (60, 160), (60, 180)]
    assert collection.articles.count() == 180


def test_an_import_that_fails_halfway_leaves_nothing(load, collection, after_each_write):
    def fail_late():
        if Article._base_manager.count() > 150:
            raise NewsroomError("The disk is full.")

    after_each_write(fail_late)
    for name in ("news", "another"):
        with pytest.raises(NewsroomError, match="disk is full"):
            load(ROWS, into=name)
    assert (Collection.objects.count(), Article._base_manager.count()) == (1, 60)


@pytest.mark.parametrize("is_run_again", [True, False])
def test_what_a_killed_import_wrote_is_never_seen(load, collection, clock, is_run_again):
    killed = arrival.ImportHold(collection, Article)
    killed.take_hold()
    killed.hide_from(collection.articles.latest("id").pk + 1)
    collection.articles.create(key="n0", title="Half done")
    tidy_collections(timezone.now())
    assert (Article.objects.count(), Article._base_manager.count()) == (60, 61)
    clock.shift(timedelta(minutes=1))
    if is_run_again:
        assert load(ROWS).added == 120
    else:
        tidy_collections(timezone.now())
    assert not Article._base_manager.filter(title="Half done").exists()
    with pytest.raises(NewsroomError, match="took over"):
        killed.publish()


def test_real_articles_lose_their_drawings_when_the_last_study_that_showed_them_closes(collection):
    cohort = cohort_with(reading())
    Collection.objects.update(borrows_drawings=True)
    collection.articles.filter(key="a1").update(picture="drawn-1.svg")
    tidy_collections(timezone.now())
    assert Article.objects.get(key="a1").picture == "drawn-1.svg"
    Cohort.objects.filter(pk=cohort.pk).update(state="closed")
    tidy_collections(timezone.now())
    article = Article.objects.get(key="a1")
    assert (article.picture, article.version, article.revisions.get().picture) == ("", 2, "drawn-1.svg")
