"""Articles, the feeds that bring them, and the clicks that were imported with them."""

import re
from html import unescape
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import F, Q

CONTENT = (
    *("title", "summary", "body", "category", "locations", "published", "published_day"),
    *("source", "url", "licence", "columns"),
)
REVISED = (*CONTENT, "picture", "state")
DRAWN = "drawn-"  # how the name of a picture starts that is no file, but drawn by the demo
NONE_ARRIVING = 2**63 - 1

TAG = re.compile(r"<[^>]*>")  # enough for HTML that has been cleaned, and far quicker than parsing it


class Collection(models.Model):
    name = models.CharField(max_length=100, unique=True)
    language = models.CharField(max_length=10, default="en", help_text="The articles' language, as in en or de.")
    notice = models.CharField(max_length=300, blank=True, help_text="A line at the foot of every reader's page.")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="collections"
    )
    # An import writes in many short transactions. Its rows, which have these ids or higher, are unseen until its last.
    articles_arriving_from = models.BigIntegerField(default=NONE_ARRIVING, editable=False)
    clicks_arriving_from = models.BigIntegerField(default=NONE_ARRIVING, editable=False)
    import_alive_at = models.DateTimeField(null=True, editable=False, help_text="When that import last wrote.")
    borrows_drawings = models.BooleanField(
        default=False, editable=False, help_text="Its articles keep the demo's drawings while a study shows them."
    )

    def __str__(self) -> str:
        return self.name

    def may_be_changed_by(self, user: User) -> bool:
        """Every researcher may read and use a collection. One without an owner is the admins' to change."""
        return user.is_superuser or self.owner_id == user.pk

    def lacking_pictures(self) -> "models.QuerySet[Article]":
        return self.articles.filter(picture="").exclude(picture_url="")

    def awaiting_pictures(self) -> "models.QuerySet[Article]":
        return self.lacking_pictures().filter(picture_problem="")

    def lock(self) -> None:
        """Call first in a transaction that writes articles, so that their ids commit in order."""
        Collection.objects.select_for_update(no_key=True).get(pk=self.pk)

    def announce_additions(self) -> None:
        """Call in the transaction that adds articles or their pictures, so that every worker loads them."""
        self.cohorts.update(additions=F("additions") + 1)

    def announce_changes(self) -> None:
        """Call in the transaction that edits or hides articles, so that every worker rebuilds."""
        self.cohorts.update(epoch=F("epoch") + 1)


class Feed(models.Model):
    """A subscription, which the job runner refreshes."""

    SHORTEST_MINUTES, LONGEST_MINUTES = 5, 7 * 24 * 60

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="feeds")
    url = models.URLField(max_length=2000)
    title = models.CharField(max_length=200, blank=True)
    minutes = models.PositiveIntegerField(default=60, help_text="Between refreshes.")
    paused = models.BooleanField(default=False)
    category = models.CharField(max_length=100, blank=True, help_text="Given to every item, in place of its own.")
    licence = models.CharField(max_length=200, blank=True, help_text="For items that state none.")
    full_text = models.BooleanField(default=False)
    pictures = models.BooleanField(default=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    queued_at = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(null=True, blank=True, help_text="The publisher asked to be left until then.")
    checked_at = models.DateTimeField(null=True, blank=True)
    added_at = models.DateTimeField(null=True, blank=True, help_text="When it last brought a new article.")
    outcome = models.TextField(blank=True, help_text="Of the last refresh that brought a document.")
    error = models.TextField(blank=True, help_text="Why the last refresh failed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "url"], name="one_feed_per_address")]

    def __str__(self) -> str:
        return self.title or urlsplit(self.url).hostname or ""


class ArrivedArticles(models.Manager["Article"]):
    def get_queryset(self) -> "models.QuerySet[Article]":
        return super().get_queryset().filter(id__lt=F("collection__articles_arriving_from"))


class Article(models.Model):
    STAND_IN = "withheld-after-an-erasure"  # the key of the one that takes the place of a withheld article

    class State(models.TextChoices):
        VISIBLE = "visible"
        HIDDEN = "hidden"  # no longer recommended, but a card that shows it still opens
        RETRACTED = "retracted"  # taken down: its text is never shown again

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="articles")
    key = models.CharField(max_length=500, help_text="Its id in the file or feed that it came from.")
    title = models.TextField()
    summary = models.TextField(blank=True)
    body = models.TextField(blank=True, help_text="HTML, already cleaned.")
    category = models.CharField(max_length=100, blank=True)
    locations = models.JSONField(default=list, blank=True)
    keywords = models.JSONField(default=dict, blank=True, help_text="The commonest of its words.")
    words = models.JSONField(default=dict, blank=True, help_text="Word counts.")
    search_text = models.TextField(blank=True, default="", help_text="Its words, without case or accents.")
    published = models.DateTimeField(null=True, blank=True)
    published_day = models.DateField(null=True, blank=True, help_text="Set if the source gave a day with no time.")
    source = models.CharField(max_length=200, blank=True)
    url = models.URLField(max_length=2000, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    picture = models.CharField(max_length=100, blank=True, help_text="A file name in the home's pictures folder.")
    picture_url = models.URLField(max_length=2000, blank=True, help_text="Where its picture is downloaded from.")
    picture_problem = models.CharField(max_length=300, blank=True, help_text="Why that picture is not here.")
    picture_failures = models.PositiveSmallIntegerField(default=0)
    picture_retry_at = models.DateTimeField(null=True, blank=True)
    columns = models.JSONField(default=dict, blank=True, help_text="Its file's other columns: text by field name.")
    version = models.PositiveIntegerField(default=1, help_text="Each change leaves a revision and adds one.")
    state = models.CharField(max_length=10, choices=State, default=State.VISIBLE)
    feed = models.ForeignKey(Feed, models.SET_NULL, null=True, blank=True, related_name="articles")

    objects = ArrivedArticles()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="one_article_per_key")]
        indexes = [
            models.Index(
                fields=["picture_retry_at"], condition=Q(picture_retry_at__isnull=False), name="pictures_to_retry"
            )
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def body_repeats_summary(self) -> bool:
        """A summary that was cut from the text's first words is not printed above them again."""
        return self.summary[:60].rstrip("…") in " ".join(unescape(TAG.sub("", self.body[:600])).split())


class ArticleRevision(models.Model):
    """An article as it stood until it was changed, under the version number that it had then."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="revisions")
    version = models.PositiveIntegerField(default=1)
    replaced_at = models.DateTimeField()
    editor = models.CharField(max_length=150, blank=True, help_text="Empty if an import changed it.")
    changed = models.CharField(max_length=200, help_text="The fields that the change touched, joined by |.")
    title = models.TextField()
    summary = models.TextField(blank=True)
    body = models.TextField(blank=True)
    category = models.CharField(max_length=100, blank=True)
    locations = models.JSONField(default=list, blank=True)
    published = models.DateTimeField(null=True, blank=True)
    published_day = models.DateField(null=True, blank=True, help_text="Set if the source gave a day with no time.")
    source = models.CharField(max_length=200, blank=True)
    url = models.URLField(max_length=2000, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    columns = models.JSONField(default=dict, blank=True)
    picture = models.CharField(max_length=100, blank=True)
    state = models.CharField(max_length=10, choices=Article.State)


class ArrivedClicks(models.Manager["LoggedClick"]):
    def get_queryset(self) -> "models.QuerySet[LoggedClick]":
        return super().get_queryset().filter(id__lt=F("collection__clicks_arriving_from"))


class LoggedClick(models.Model):
    """A click from an imported log, which a study can name as its background."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="logged_clicks", db_index=False)
    reader = models.CharField(max_length=100)
    session = models.CharField(max_length=100, blank=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    time = models.DateTimeField()

    objects = ArrivedClicks()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["collection", "time", "reader", "article"], name="one_logged_click")
        ]
