from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from studies.jobs import run_waiting
from studies.models import Article, Collection, Feed, Job
from studies.newsroom.feeds.health import feed_warnings
from studies.newsroom.jobs import queue_due_feeds
from tests.support.publisher import item, photo, rss
from tests.support.studies import cohort_with, reading

pytestmark = pytest.mark.django_db


def subscribe(url, *options):
    call_command("import_articles", url, "--collection", "news", "--subscribe", "60", *options)


def refresh_after(clock, **time):
    clock.shift(timedelta(**time))
    queue_due_feeds(timezone.now())
    run_waiting()


def test_a_feed_is_refreshed_when_due_and_only_if_it_changed(publisher, clock):
    subscribe(publisher.serve("/feed", rss(item(1)), ETag="one"))
    refresh_after(clock, minutes=59)
    assert len(publisher.requests) == 1
    refresh_after(clock, minutes=1)
    assert "has not changed" in Job.objects.get().message
    publisher.serve("/feed", rss(item(2), item(1, title="Corrected")), ETag="two")
    refresh_after(clock, minutes=60)
    assert sorted(Article.objects.values_list("title", flat=True)) == ["Corrected", "Story 2"]


def test_a_feed_is_queued_once_however_long_the_queue(publisher, clock):
    subscribe(publisher.serve("/feed", rss(item(1))))
    for hours in (1, 2):
        queue_due_feeds(timezone.now() + timedelta(hours=hours))
    assert Job.objects.count() == 1


def test_a_broken_feed_is_reported_and_does_not_stop_the_rest(publisher, clock):
    subscribe(publisher.serve("/one", rss(item(1))))
    subscribe(publisher.serve("/two", rss(item(2))))
    publisher.serve("/one", status=500)
    publisher.serve("/two", rss(item(3)))
    refresh_after(clock, hours=1)
    assert Article.objects.count() == 3
    [warning] = feed_warnings(Collection.objects.get(), timezone.now())
    assert "answered 500" in warning
    publisher.serve("/one", rss(item(1)))
    refresh_after(clock, hours=1)
    assert feed_warnings(Collection.objects.get(), timezone.now()) == []
    refresh_after(clock, days=4)
    assert "nothing new for 4 days" in feed_warnings(Collection.objects.get(), timezone.now())[0]


def test_a_subscription_that_fails_at_once_is_not_kept(publisher):
    with pytest.raises(CommandError, match="not an RSS or Atom feed"):
        subscribe(publisher.serve("/", "<html></html>"))
    assert not Feed.objects.exists()


def test_refreshing_a_live_study_never_makes_workers_rebuild_for_nothing(publisher, collection, clock):
    cohort = cohort_with(reading())
    story = item(1, f'<media:content url="{publisher.serve("/a.jpg", photo())}"/>')
    subscribe(publisher.serve("/one", rss(story)), "--category", "World")
    subscribe(publisher.serve("/two", rss(story)), "--category", "Sport")
    refresh_after(clock, hours=1)
    cohort.refresh_from_db()
    assert (cohort.additions, cohort.epoch) == (1, 0)
    assert Article.objects.get(title="Story 1").picture


def test_full_text_comes_from_the_page_and_survives_a_refresh(publisher, clock):
    text = "".join(f"<p>Paragraph {n} tells at some length how the old harbour wall was rebuilt.</p>" for n in range(8))
    page = publisher.serve("/1", f"<html><body><nav>Menu</nav><article>{text}</article></body></html>")
    links = (item(1, f"<link>{page}</link>"), item(2, f"<link>{publisher.address('/gone')}</link>"))
    subscribe(publisher.serve("/feed", rss(*links)), "--full-text")
    refresh_after(clock, hours=1)
    assert list(Article.objects.order_by("id").values_list("summary", "body")) == [
        ("Teaser 1.", text),
        ("Teaser 2.", "<p>Teaser 2.</p>"),
    ]
    assert publisher.requests.count("/1") == 1


@pytest.mark.parametrize(
    "answer", ["<html></html>", "title\nA\n", '{"a": ', rss("<item></item>"), "<rss version='2.0'><ch"]
)
def test_no_message_gives_a_feeds_private_path(publisher, clock, answer):
    subscribe(publisher.serve("/secret-key/feed", rss(item(1))))
    publisher.serve("/secret-key/feed", answer)
    refresh_after(clock, hours=1)
    feed = Feed.objects.get()
    assert feed.error or "bad row" in feed.outcome
    assert "secret" not in f"{feed.error} {feed.outcome} {Job.objects.get().message} {Article.objects.get().key}"


@pytest.mark.parametrize(
    ("link", "home", "kept"),
    [
        ("story.html", "/", ""),
        ("#story", "/", ""),
        ("../story.html", "/", "/story.html"),
        ("/news/story.html", "/", "/news/story.html"),
        ("story.html", "/folder", "/folder/story.html"),
        ("#story", "/folder/", "/folder/#story"),
    ],
)
def test_a_relative_link_shows_no_more_of_a_feeds_address_than_its_home_page(publisher, link, home, kept):
    site = publisher.serve("/", b"").removesuffix("/")
    feed = rss(item(1, f"<link>{link}</link>"), channel=f"<link>{site}{home}</link>")
    subscribe(publisher.serve("/folder/secret-key", feed))
    assert Article.objects.get().url == (kept and site + kept)


def test_a_feed_that_is_gone_is_paused_and_flagged(publisher, clock):
    subscribe(publisher.serve("/feed", rss(item(1))))
    publisher.serve("/feed", status=410)
    for _ in range(2):
        refresh_after(clock, hours=1)
    assert len(publisher.requests) == 2
    assert "has ended this feed" in feed_warnings(Collection.objects.get(), timezone.now())[0]


def test_a_publisher_that_asks_for_a_pause_gets_it(publisher, clock):
    subscribe(publisher.serve("/feed", rss(item(1))))
    publisher.serve("/feed", status=429, **{"Retry-After": "10000"})
    asked = []
    for _ in range(4):
        refresh_after(clock, hours=1)
        asked.append(len(publisher.requests))
    assert asked == [2, 2, 2, 3]


def test_a_feed_that_was_cut_off_is_flagged_and_asked_for_whole_again(publisher, clock):
    whole = rss(item(1), item(2))
    subscribe(publisher.serve("/feed", whole[:-40], ETag="same"))
    assert "cut off" in feed_warnings(Collection.objects.get(), timezone.now())[0]
    publisher.serve("/feed", whole, ETag="same")
    refresh_after(clock, hours=1)
    assert (Article.objects.count(), Feed.objects.get().error) == (2, "")
