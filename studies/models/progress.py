"""The steps that each participant passed through, and what they answered there."""

from django.db import models

from studies.models.participant import Participant


class Passage(models.Model):
    """One participant's time in one step. A step that did not apply to them has none."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="passages", db_index=False)
    step = models.CharField(max_length=40)
    period = models.PositiveSmallIntegerField(null=True)
    condition = models.CharField(max_length=40, blank=True)
    version = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, help_text="When its clock or date ends it, whether or not they return.")
    ended_at = models.DateTimeField(null=True)
    ended_by = models.CharField(
        max_length=20, blank=True, help_text="done, an ending rule, researcher, missed, or the status they left with."
    )
    active_seconds = models.FloatField(default=0, help_text="Set when it ends.")
    trials_planned = models.PositiveIntegerField(null=True)
    trials_drawn = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "step"], name="one_passage_per_step")]


class BaseAnswer(models.Model):
    """One row an item, or one for each option chosen or ranked. A skipped item has a row with no number and no text."""

    step = models.CharField(max_length=40)
    item = models.CharField(max_length=40)
    part = models.PositiveSmallIntegerField(default=0, help_text="Tells a multiple choice's rows apart.")
    position = models.PositiveSmallIntegerField(help_text="On the page, from 1.")
    number = models.FloatField(null=True, help_text="As typed, or the option's number from 1, not reversed.")
    text = models.TextField(blank=True, help_text="As typed, or the option's label.")
    passed = models.BooleanField(null=True, help_text="Empty unless the item is a check.")
    version = models.PositiveIntegerField()
    time = models.DateTimeField()

    class Meta:
        abstract = True


class Answer(BaseAnswer):
    """To a questionnaire."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers", db_index=False)
    period = models.PositiveSmallIntegerField(null=True, help_text="Of the reading phase before it.")
    condition = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "step", "item", "part"], name="one_answer_per_item")
        ]


class ArticleAnswer(BaseAnswer):
    """To a question under an opened article."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="article_answers")
    exposure = models.ForeignKey("Exposure", models.CASCADE, related_name="answers", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exposure", "item", "part"], name="one_answer_per_card")]


class DailyAnswer(BaseAnswer):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="daily_answers", db_index=False)
    phase = models.CharField(max_length=40, help_text="The reading step during which it was asked.")
    period = models.PositiveSmallIntegerField(null=True)
    condition = models.CharField(max_length=40, blank=True)
    day = models.PositiveSmallIntegerField(help_text="Of their phase, from 1, by the study's calendar.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "step", "phase", "day", "item", "part"], name="one_answer_per_day"
            )
        ]


class Trial(models.Model):
    """One stimulus or card that was put before someone in a trial series. A pair is two rows with one `ordinal`."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials", db_index=False)
    step = models.CharField(max_length=40)
    ordinal = models.PositiveSmallIntegerField(help_text="From 1.")
    side = models.PositiveSmallIntegerField(help_text="1 is alone or first (left, or above on a phone), 2 is second.")
    stimulus = models.CharField(max_length=40, help_text="Its name in the table, or the article's id.")
    exposure = models.OneToOneField("Exposure", models.CASCADE, null=True, related_name="+")
    condition = models.CharField(max_length=40, blank=True)
    levels = models.JSONField(default=dict, help_text="Of every factor, by name.")
    draws = models.JSONField(default=dict)
    explanation = models.TextField(blank=True)
    badge = models.TextField(blank=True)
    byline = models.TextField(blank=True)
    preferred = models.BooleanField(null=True)
    version = models.PositiveIntegerField()
    shown_at = models.DateTimeField()
    answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "step", "ordinal", "side"], name="one_stimulus_per_side")
        ]


class TrialAnswer(BaseAnswer):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trial_answers", db_index=False)
    ordinal = models.PositiveSmallIntegerField()
    about = models.ForeignKey(Trial, models.CASCADE, null=True, related_name="+", help_text="Empty for a pair.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["participant", "step", "ordinal", "item", "part"], name="one_answer_per_trial"
            )
        ]
