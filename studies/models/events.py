"""The event log: what each participant was shown, and what they did."""

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, When

from studies.models.newsroom import Article
from studies.models.participant import Participant
from studies.models.study import Cohort


def _article_version() -> "models.PositiveIntegerField[int, int]":
    return models.PositiveIntegerField(default=1, db_default=1, help_text="The article's, as it was on the page.")


class Exposure(models.Model):
    """One card placed in one participant's list, or one frozen rating trial.

    Which reader an explanation cites is not stored: with it, cards would list what that person opened.
    """

    WITHHELD = "withheld"  # the kind of a card whose explanation an erasure has removed

    class Author(models.TextChoices):
        COMPUTED = "computed"
        REWORDED = "reworded"  # computed facts in the researcher's sentence
        RESEARCHER = "researcher"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="exposures", db_index=False)
    article = models.ForeignKey(Article, models.PROTECT, related_name="+")
    article_version = _article_version()
    step = models.CharField(max_length=40)
    period = models.PositiveSmallIntegerField(null=True, help_text="Empty in a run-in and in trials.")
    condition = models.CharField(max_length=40, blank=True)
    version = models.PositiveIntegerField()
    time = models.DateTimeField()
    visit = models.PositiveIntegerField()
    draw = models.PositiveIntegerField(help_text="Cards placed together share a draw.")
    slot = models.PositiveSmallIntegerField(help_text="From 1. In trials, the order of the first round.")
    rank = models.PositiveIntegerField(null=True, help_text="From 1, among the articles not yet opened.")
    score = models.FloatField(null=True)
    ranker = models.CharField(max_length=40, blank=True)
    selection = models.CharField(max_length=20, blank=True, db_default="", default="", help_text="Empty if ranked.")
    style = models.CharField(max_length=10, blank=True, help_text="A trial's style or meta path; empty on cards.")
    kind = models.CharField(max_length=40, blank=True, help_text="The explanation's; empty when there was none.")
    text = models.TextField(blank=True, help_text="The explanation, word for word.")
    author = models.CharField(max_length=10, choices=Author, default=Author.COMPUTED.value, db_default="computed")
    badge = models.TextField(blank=True, default="", db_default="")
    byline = models.TextField(blank=True, default="", db_default="")
    levels = models.JSONField(null=True, help_text="By factor, of those that vary by card.")
    draws = models.JSONField(null=True, help_text="The fields that were drawn for this card.")
    evidence = models.JSONField(default=list, help_text="One object a reason: path, count, contribution, article id…")
    available = models.CharField(max_length=100, blank=True, help_text="The kinds that had evidence, joined by |.")
    drawn = models.CharField(max_length=40, blank=True)
    probability = models.FloatField(null=True)
    shown = models.BooleanField(help_text="Whether the explanation was on the page.")
    display = models.CharField(max_length=4, help_text="none, text, bar or both.")
    placement = models.CharField(max_length=14, blank=True)
    seen_at = models.DateTimeField(null=True, help_text="When it had been half on screen for a second.")
    popup_opens = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "draw", "slot"], name="one_card_per_slot")]


class Click(models.Model):
    """The first opening, or choosing, of an article from a list."""

    exposure = models.OneToOneField(Exposure, models.CASCADE, related_name="click")
    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="clicks", db_index=False)
    sequence = models.PositiveIntegerField()
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="clicks", db_index=False)
    article = models.ForeignKey(Article, models.PROTECT, related_name="+")
    article_version = _article_version()
    visit = models.PositiveIntegerField()
    time = models.DateTimeField()
    late = models.BooleanField(default=False, help_text="After the end of the phase that showed the card.")
    chosen_only = models.BooleanField(default=False, db_default=False, help_text="Not opened, so never evidence.")
    active_ms = models.PositiveIntegerField(null=True, help_text="Empty without JavaScript.")
    active_by_page = models.JSONField(null=True, help_text="Its parts: milliseconds for each time the page was loaded.")
    scroll_depth = models.FloatField(null=True, help_text="From 0 to 1.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cohort", "sequence"], name="one_click_per_sequence"),
            models.UniqueConstraint(fields=["participant", "article"], name="one_click_per_article"),
        ]


class Rating(models.Model):
    class Kind(models.TextChoices):
        ARTICLE = "article"  # under an article in a reading phase
        EXPLANATION = "explanation"  # E of a paired rating
        ACTUAL = "actual"  # A of a paired rating
        STYLE = "style"

    exposure = models.ForeignKey(Exposure, models.CASCADE, related_name="ratings", db_index=False)
    kind = models.CharField(max_length=11, choices=Kind)
    value = models.PositiveSmallIntegerField(help_text="From 1 to points.")
    points = models.PositiveSmallIntegerField()
    version = models.PositiveIntegerField()
    article_version = _article_version()
    time = models.DateTimeField()
    response_ms = models.BigIntegerField(null=True, help_text="In trials: since the rating before, or the start.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exposure", "kind"], name="one_rating_per_kind")]


def explanation_was_shown(prefix: str = "") -> Case:
    """Of the exposure at the end of `prefix`. A rating trial is drawn ahead, so it stores only whether it has one."""
    of_explanation = (Rating.Kind.EXPLANATION, Rating.Kind.STYLE)
    rated = Exists(Rating.objects.filter(exposure=OuterRef(f"{prefix}id"), kind__in=of_explanation))
    return Case(When(Q((f"{prefix}style__in", ("", "series"))) | rated, then=F(f"{prefix}shown")), default=False)


class Area(models.Model):
    """Where a card or a part of it was, from `browser_time` until its next row. CSS pixels in the viewport."""

    exposure = models.ForeignKey(Exposure, models.CASCADE, related_name="areas", db_index=False)
    part = models.CharField(max_length=11, help_text="card, explanation, headline, picture or badge.")
    browser_time = models.DateTimeField(help_text="By the participant's computer, as an eye tracker's times are.")
    x = models.FloatField()
    y = models.FloatField()
    width = models.FloatField(help_text="0 while it is hidden or gone.")
    height = models.FloatField()
    viewport_width = models.FloatField()
    viewport_height = models.FloatField()
    screen_x = models.FloatField(help_text="The viewport's corner on the screen.")
    screen_y = models.FloatField()
    pixel_ratio = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exposure", "part", "browser_time"], name="one_area_per_time")]


class MouseClick(models.Model):
    """A press of the mouse where areas are recorded. A tracker records it too, which lines up clocks and screens."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="mouse_clicks", db_index=False)
    step = models.CharField(max_length=40)
    browser_time = models.DateTimeField()
    x = models.FloatField(help_text="CSS pixels in the viewport.")
    y = models.FloatField()
    screen_x = models.FloatField(help_text="The pointer on the screen, as the browser reports it.")
    screen_y = models.FloatField()
    screen_width = models.FloatField()
    screen_height = models.FloatField()
    pixel_ratio = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "browser_time"], name="one_mouse_click_per_time")]


class BackgroundClick(models.Model):
    """A cohort's own copy of its background, with times shifted to end where it starts."""

    cohort = models.ForeignKey(Cohort, models.CASCADE, related_name="background")
    reader = models.CharField(max_length=100, blank=True, help_text="Empty for a participant of an earlier cohort.")
    participant = models.ForeignKey(Participant, models.CASCADE, null=True, related_name="+")
    session = models.CharField(max_length=100, blank=True)
    article = models.ForeignKey(Article, models.PROTECT, related_name="+")
    time = models.DateTimeField()
