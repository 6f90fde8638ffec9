"""Articles, and the clicks that were imported with them."""

from html import unescape

from django.db import models
from django.db.models import F
from django.utils.html import strip_tags


class Collection(models.Model):
    name = models.CharField(max_length=100, unique=True)
    language = models.CharField(max_length=10, default="en", help_text="The articles' language, as in en or de.")
    notice = models.CharField(max_length=300, blank=True, help_text="A line at the foot of every reader's page.")

    def __str__(self) -> str:
        return self.name

    def announce_additions(self) -> None:
        """Call in the transaction that adds articles, so that every worker loads them before it next ranks."""
        self.cohorts.update(additions=F("additions") + 1)

    def announce_changes(self) -> None:
        """Call in the transaction that edits or hides articles or erases a reader, so that every worker rebuilds."""
        self.cohorts.update(epoch=F("epoch") + 1)


class Article(models.Model):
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
    keywords = models.JSONField(default=dict, blank=True, help_text="Word counts.")
    published = models.DateTimeField(null=True, blank=True)
    source = models.CharField(max_length=200, blank=True)
    url = models.URLField(max_length=2000, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    picture = models.CharField(max_length=100, blank=True, help_text="A file name in the home's pictures folder.")
    state = models.CharField(max_length=10, choices=State, default=State.VISIBLE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="one_article_per_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def body_repeats_summary(self) -> bool:
        """A summary that was cut from the text's first words is not printed above them again."""
        return self.summary[:60].rstrip("…") in " ".join(unescape(strip_tags(self.body[:600])).split())


class LoggedClick(models.Model):
    """A click from an imported log, which a study can name as its background."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="logged_clicks")
    reader = models.CharField(max_length=100)
    session = models.CharField(max_length=100, blank=True)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    time = models.DateTimeField()
