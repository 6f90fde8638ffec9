import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from studies.jobs import run_waiting
from studies.models import Article, Collection
from studies.newsroom.errors import NewsroomError
from studies.newsroom.importing.picture_downloads import ALREADY_SHOWN, download_awaited
from studies.newsroom.importing.pictures import store_picture
from studies.newsroom.jobs import queue_due_pictures
from tests.support.publisher import photo
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined


def test_a_picture_is_turned_upright_shrunk_and_stripped(client):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A. Photographer"
    data = b"".join(client.get(f"/pictures/{store_picture(photo(1500, 600, exif=exif))}").streaming_content)
    assert Image.open(io.BytesIO(data)).size == (400, 1000)
    assert b"Photographer" not in data


@pytest.mark.parametrize("data", [b"<svg/>", photo()[:700], photo(1, 1)], ids=["svg", "cut short", "pixel"])
def test_what_is_not_a_usable_picture_is_refused(data):
    with pytest.raises(NewsroomError, match="picture"):
        store_picture(data)


def test_a_picture_that_fails_does_not_fail_the_import(db, publisher, tmp_path):
    file = tmp_path / "a.csv"
    file.write_text(f"title,image\nA,{publisher.serve('/a.jpg', photo())}\nB,{publisher.address('/b.jpg')}\n")
    call_command("import_articles", file, "--collection", "news")
    good, bad = Article.objects.order_by("title")
    assert good.picture.endswith(".webp")
    assert (bad.picture, bad.picture_problem) == ("", "127.0.0.1 answered 404 Not Found.")


def test_pictures_that_were_switched_off_are_not_fetched_later(load, publisher):
    report = load([{"title": "A", "image": publisher.serve("/a.jpg", photo())}], pictures=False)
    assert download_awaited(report.collection) == (0, 0)
    assert publisher.requests == []


def test_a_path_cannot_leave_the_files_folder(load, tmp_path):
    (tmp_path / "private.jpg").write_bytes(photo())
    (tmp_path / "inner").mkdir()
    report = load("title,image\nA,../private.jpg\n", "inner/a.csv")
    assert Article.objects.get().picture == ""
    assert "no such file in or below" in str(report)


def test_a_late_picture_is_an_addition_and_spares_what_was_shown(collection, publisher):
    cohort = cohort_with(reading())
    shown = joined().cards[0]
    unseen = collection.articles.exclude(pk__in=cohort.participants.values("exposures__article")).first().pk
    Article.objects.filter(pk__in=[shown, unseen]).update(picture_url=publisher.serve("/a.jpg", photo()))
    assert download_awaited(collection) == (1, 1)
    assert Article.objects.values_list("picture", "picture_problem").get(pk=shown) == ("", ALREADY_SHOWN)
    cohort.refresh_from_db()
    assert (cohort.additions, cohort.epoch) == (1, 0)


def test_a_failed_download_is_tried_again_at_once_and_later(load, publisher, clock):
    report = load([{"title": "A", "image": publisher.serve("/a.jpg", status=503)}])
    assert download_awaited(report.collection) == (0, 1)
    assert len(publisher.requests) == 2
    publisher.serve("/a.jpg", photo())
    clock.shift(timedelta(minutes=3))
    queue_due_pictures(timezone.now())
    run_waiting()
    assert Article.objects.get().picture


def test_a_late_picture_makes_a_new_version_where_a_study_reads(collection, publisher):
    cohort_with(reading())
    Article.objects.filter(key="a1").update(picture_url=publisher.serve("/a.jpg", photo()))
    download_awaited(collection)
    article = Article.objects.get(key="a1")
    assert (article.version, *article.revisions.values_list("version", "picture")) == (2, (1, ""))


def test_the_console_promises_no_picture_for_an_article_that_was_shown(client, owner, collection, publisher):
    cohort_with(reading())
    Collection.objects.update(owner=owner)
    client.force_login(owner)
    shown = Article.objects.filter(pk=joined().cards[0])
    shown.update(picture_url=publisher.address("/a.jpg"), picture_problem="It failed.")
    page = client.get(f"/console/collections/{collection.pk}/").text
    assert "1 article stays without a picture" in page
    assert "Download missing pictures" not in page
