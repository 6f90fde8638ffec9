"""The measures of what people did in a reading phase."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from studies.analysis.measures.base import PERCENTAGE_POINTS, PHASE_KEY, Measure, Obstacle, Words
from studies.protocol import Protocol
from studies.protocol.fields import MENTION, field_name
from studies.protocol.steps import Reading

if TYPE_CHECKING:
    import pandas as pd

    from studies.analysis.data import StudyData

NEVER_OPENS = Obstacle("never opens an article", "Let people read freely")


class OfReading(Measure):
    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        for phase in protocol.phases:
            if found := self.obstacle_in(phase):
                return found._replace(problem=f"“{phase.name}” {found.problem}")
        return None

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        return None


class ArticlesOpened(OfReading):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        shown = phases[phases["cards"] > 0].set_index(PHASE_KEY).index
        return data.clicks_in_time.groupby(PHASE_KEY).size().reindex(shown, fill_value=0).astype(float)

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        if phase.ends_by == "articles":
            return Obstacle(f"ends after {phase.amount:g} articles, which fixes it", "End the phase by time")
        return None


class ClickRate(ArticlesOpened):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return 100 * super().values(data, phases) / phases.set_index(PHASE_KEY)["cards"]

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        if phase.task == "choose":
            return Obstacle("takes one choice from each list, which fixes it", "Let people read freely")
        return super().obstacle_in(phase)


class ArticleRating(OfReading):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        in_time = data.ratings[data.ratings["exposure"].isin(data.clicks_in_time["exposure"])]
        return in_time.groupby(PHASE_KEY)["value"].mean()

    def periods(self, protocol: Protocol) -> list[int]:
        return [period for period, phase in enumerate(protocol.phases, 1) if phase.question]

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        if phase.task == "choose":
            return NEVER_OPENS
        return None if phase.question else Obstacle("asks for no rating", "Give the phase a rating question")


class ReadingTime(OfReading):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return data.clicks_in_time.groupby(PHASE_KEY)["active_ms"].mean() / 1000

    def periods(self, protocol: Protocol) -> list[int]:
        return [period for period, phase in enumerate(protocol.phases, 1) if phase.task == "read"]

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        return NEVER_OPENS if phase.task == "choose" else None


class TimeToChoose(OfReading):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        clicks = data.clicks_in_time
        seconds = (clicks["time"] - clicks["shown_at"]).dt.total_seconds().clip(lower=0)
        return clicks.assign(seconds=seconds).groupby(PHASE_KEY)["seconds"].mean()

    def periods(self, protocol: Protocol) -> list[int]:
        return [period for period, phase in enumerate(protocol.phases, 1) if phase.task == "choose"]

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        if phase.task == "choose":
            return None
        return Obstacle("has no choosing task", "Set the phase's task to choosing")


class Stayed(Measure):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        return phases.set_index(PHASE_KEY)["stayed"]

    def obstacle(self, protocol: Protocol) -> Obstacle | None:
        return Obstacle("every report already has a test of its own for staying", "Leave it out of the plan")


@dataclass(frozen=True, kw_only=True)
class OfArticles(OfReading):
    """A measure of which articles were opened or chosen, by one of their columns."""

    article_column: str

    def picks(self, data: "StudyData") -> "pd.DataFrame":
        """The clicks, each with the `trait` that its article has in the column. Those with none are left out."""
        traits = data.article_column(field_name(self.article_column))
        clicks = data.clicks_in_time
        picks = clicks[PHASE_KEY].assign(trait=_comparable(clicks["article"].map(traits)))
        return picks[picks["trait"].fillna("") != ""]


class Diversity(OfArticles):
    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        """Simpson's index without replacement. Unlike entropy, it does not rise merely because someone reads more."""
        counts = self.picks(data).groupby([*PHASE_KEY, "trait"]).size()
        articles = counts.groupby(PHASE_KEY).sum()
        alike_pairs = (counts * (counts - 1)).groupby(PHASE_KEY).sum()
        pairs = (articles * (articles - 1)).where(articles > 1)
        return 100 * (1 - alike_pairs / pairs)

    def obstacle_in(self, phase: Reading) -> Obstacle | None:
        if phase.ends_by == "articles" and (phase.amount or 0) < 2:
            return Obstacle("ends after one article, which has no diversity", "Ask for more articles")
        return None


@dataclass(frozen=True, kw_only=True)
class ShareChosen(OfArticles):
    value: str  # or {name}, for each person's own answer to that question

    @property
    def question(self) -> str:
        return field_name(self.value) if MENTION.fullmatch(self.value) else ""

    def values(self, data: "StudyData", phases: "pd.DataFrame") -> "pd.Series[float]":
        picks = self.picks(data)
        if self.question:
            answers = data.answers[data.answers["item"].map(field_name) == self.question]
            first = _comparable(answers[answers["text"] != ""].groupby("participant")["text"].first())
            picks = picks.assign(wanted=picks["participant"].map(first)).dropna(subset="wanted")
        else:
            picks = picks.assign(wanted=self.value.casefold())
        return 100 * picks.assign(match=picks["trait"] == picks["wanted"]).groupby(PHASE_KEY)["match"].mean()


def _comparable(texts: "pd.Series[str]") -> "pd.Series[str]":
    return texts.astype("str").str.strip().str.casefold()


ARTICLES_OPENED = ArticlesOpened(
    name="articles-opened",
    label="Articles opened",
    unit="articles",
    definition="the number of articles that a participant opened in a phase",
    words=Words("articles opened", "People opened", "more articles", "fewer articles"),
    ratio=True,
    loggable=True,
    paced=True,
)
CLICK_RATE = ClickRate(
    name="click-rate",
    label="Click rate",
    unit=PERCENTAGE_POINTS,
    definition="the percentage of the cards shown to a participant in a phase that they opened",
    words=Words("click rate", "The click rate was"),
    ratio=True,
    paced=True,
    caution="Read the click rate with care: it falls when people come back more often and see more lists.",
)
ARTICLE_RATING = ArticleRating(
    name="article-rating",
    label="Article rating",
    unit="points",
    definition="a participant’s mean rating of articles in a phase",
    words=Words("article ratings", "People rated articles"),
)
READING_TIME = ReadingTime(
    name="reading-time",
    label="Reading time",
    unit="seconds",
    definition="a participant’s mean active reading time per opened article in a phase, in seconds",
    words=Words("reading time", "People spent", "more time on an article", "less time on an article"),
    ratio=True,
    loggable=True,
)
TIME_TO_CHOOSE = TimeToChoose(
    name="time-to-choose",
    label="Time to choose",
    unit="seconds",
    definition="a participant’s mean time from the drawing of a list to their choice in a phase, in seconds",
    words=Words("time to choose", "People took", "more time to choose", "less time to choose"),
    ratio=True,
    loggable=True,
)
STAYED = Stayed(
    name="stayed",
    label="Stayed",
    unit="on a scale from 0 to 1",
    definition="1 if a participant went on to a later phase, or came to the end of the last and of the questionnaire "
    "on it, and 0 if they left here",
    words=Words("staying", "The share who stayed was"),
    routine=False,
)


def reading_measures(protocol: Protocol) -> list[Measure]:
    plan = protocol.analysis
    diversity = Diversity(
        name="diversity",
        label=f"Diversity of {plan.diversity_of}",
        unit=PERCENTAGE_POINTS,
        definition=f"the chance, in percent, that two articles which a participant opened or chose in a phase differ "
        f"in {plan.diversity_of} (Simpson’s index)",
        words=Words(f"the diversity of {plan.diversity_of}", f"The diversity of {plan.diversity_of} was"),
        routine=False,
        article_column=plan.diversity_of,
    )
    measures = [ARTICLES_OPENED, CLICK_RATE, ARTICLE_RATING, READING_TIME, TIME_TO_CHOOSE, STAYED, diversity]
    return [*measures, _share_chosen(plan.share_of, plan.share_value)] if plan.share_value else measures


def _share_chosen(column: str, value: str) -> Measure:
    which = f"with {column} “{value}”"
    return ShareChosen(
        name="share-chosen",
        label=f"Share chosen {which}",
        unit=PERCENTAGE_POINTS,
        definition=f"the percentage of the articles that a participant opened or chose in a phase {which}",
        words=Words(f"the share chosen {which}", f"The share chosen {which} was"),
        article_column=column,
        value=value,
    )
