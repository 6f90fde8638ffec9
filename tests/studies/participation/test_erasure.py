"""An erasure leaves the record true of those who remain, and nothing from which to list what the erased person read."""

from random import Random

import pytest

from recommender import ReasonKind
from studies.exports.snapshot import snapshot_of
from studies.exports.study_data import study_data
from studies.models import Article, Exposure, Rating
from studies.models.lists import ControlUse, Fallback
from studies.models.progress import Trial
from studies.participation.erasure import erase
from studies.participation.lists import feed
from studies.protocol import styles
from tests.support.exports import frames
from tests.support.studies import cohort_with, reading
from tests.support.truth import check_cards
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

SCALE = {"question": "Good?", "labels": ["No", "Yes"]}
TWO_STORIES = reading(ends_by="articles", amount=2)


def analysed_trials(cohort):
    cohort.refresh_from_db()
    with snapshot_of(cohort) as snapshot:
        return study_data(snapshot).rating_trials


@pytest.mark.parametrize(
    "condition", [{"ranker": "trending"}, {"ranker": "user"}, {"ranker": "session"}, {"explainer": "explore"}]
)
def test_every_sentence_is_true_of_the_log_before_and_of_the_remaining_log_after(condition, clock):
    cohort, draw = cohort_with(reading(), condition=condition | {"after_click": "rerank"}), Random(0)
    visitors = [joined() for _ in range(4)]
    for pause in (1, 1, 3600, 1):
        clock.shift(pause)
        for visitor in visitors:
            links = visitor.get().links
            clock.shift(1)
            visitor.get(draw.choice(links[:4]))
            clock.shift(1)
    checked, untrue = check_cards(cohort)
    assert checked > 100 and untrue == []
    erase(visitors[0].participant)
    assert check_cards(cohort)[1] == []


@pytest.mark.parametrize("ranker", ["popular", "trending", "blend"])
def test_unopened_cards_that_only_the_erased_person_put_on_a_list_no_longer_name_their_article(ranker, clock):
    show = {"blend": {"explainer": "explore"}, "trending": {"show": "both"}}.get(ranker, {})
    cohort = cohort_with(reading(), condition={"ranker": ranker, "after_click": "rerank", **show})
    leaver = joined().read().read(7).read(7)
    clock.shift(5)
    stayer = joined().read()
    theirs = set(leaver.participant.clicks.values_list("article", flat=True))
    theirs -= set(stayer.participant.clicks.values_list("article", flat=True))
    cards = stayer.participant.exposures.order_by("id")
    places, tell_tale = list(cards.values_list("slot", "rank")), cards.filter(article__in=theirs, score__gt=0)
    assert tell_tale.exists()
    erase(leaver.participant)
    assert not tell_tale.exclude(kind="content").exists()
    assert list(cards.values_list("slot", "rank")) == places and cohort.clicks.count() == 1
    assert len(stayer.get().cards) == 10 and "Withheld" not in stayer.text


def test_a_ranked_card_that_loses_its_only_reason_is_not_called_filler_which_would_mark_it():
    cohort_with(reading(), condition={"ranker": "newest", "explainer": "item", "after_click": "rerank"})
    leaver, stayer = joined().read().read(), joined().read()
    assert len(stayer.explanations) == 1
    erase(leaver.participant)
    assert set(Exposure.objects.values_list("kind", "text", "shown")) == {("", "", False)}


def test_a_plug_ins_own_count_of_readers_is_lowered_too(monkeypatch):
    monkeypatch.setitem(styles._of_plug_ins, "fans", ReasonKind("fans", "Fans", "Loved by {readers}."))
    cohort_with(reading(), condition={"ranker": "popular"})
    leaver, _, _ = joined().read(), joined().read(), joined()
    card = Exposure.objects.filter(score=2)
    card.update(evidence=[{"path": "fans", "count": 2, "contribution": 0.0}], text="Loved by 2 people.", kind="fans")
    erase(leaver.participant)
    assert Exposure.objects.get(kind="fans").text == "Loved by 1 person."


def test_a_list_that_was_being_drawn_during_an_erasure_is_drawn_again(monkeypatch):
    cohort_with(reading(), condition={"ranker": "popular"})
    leaving, draw = [joined().read().participant], feed._draw

    def draw_and_erase(*arguments):
        drawn = draw(*arguments)
        if leaving:
            erase(leaving.pop())
        return drawn

    monkeypatch.setattr(feed, "_draw", draw_and_erase)
    assert "read by" not in joined().text
    assert not Exposure.objects.filter(kind="popular").exists()


def test_rated_trials_keep_their_ratings_and_the_counts_that_were_seen_but_not_the_erased_persons_articles():
    task = {"kind": "style-rating", "name": "styles", "paths": ["AUA", "UAUA"], "hold_back": 0, **SCALE}
    cohort = cohort_with(TWO_STORIES, task, condition={"ranker": "newest"})
    leaver, second = joined().read().read(5), joined().read().read(5)
    opened = set(leaver.participant.clicks.values_list("article", flat=True))
    joined().read().read(9).go_to("debrief")
    for visitor in (leaver, second):
        before = analysed_trials(cohort)
        assert before["cited"].tolist() == [2, 2]
        erase(visitor.participant)
        assert analysed_trials(cohort).equals(before)
    tables = frames(cohort)
    trials = tables["exposures"].query("style != ''")
    assert opened.isdisjoint({*trials["article"], *tables["ratings"]["article"]})
    assert "Headline" not in trials.to_csv() and "article" not in "".join(trials["evidence"])
    assert set(trials["article"]) <= set(tables["articles"]["article"])


def test_a_paired_trial_of_an_article_that_only_the_erased_person_read_is_skipped():
    styles = {"styles": ["baseline", "item"], "trials_per_style": 1, "hold_back": 0}
    task = {"kind": "paired-rating", "name": "pairs", "actual_question": "Good?", **styles, **SCALE}
    cohort_with(TWO_STORIES, task, condition={"ranker": "newest"})
    leaver, rater = joined().read().read(5), joined().read().read(9)
    [trial] = rater.participant.exposures.exclude(style="")
    assert leaver.participant.clicks.filter(article=trial.article).exists()
    erase(leaver.participant)
    trial.refresh_from_db()
    assert trial.article.title == "Withheld after an erasure"
    assert (rater.get().step, Rating.objects.count()) == ("debrief", 0)


@pytest.mark.parametrize(("min_readers", "left"), [(1, [(1, 1.0)]), (2, [])])
def test_a_paired_trials_votes_fall_with_its_count_which_never_goes_below_min_readers(min_readers, left):
    styles = {"styles": ["user"], "trials_per_style": 1, "hold_back": 0}
    task = {"kind": "paired-rating", "name": "pairs", "actual_question": "Good?", **styles, **SCALE}
    cohort_with(TWO_STORIES, task, condition={"ranker": "newest"}, evidence={"min_readers": min_readers})
    leaver, _, rater = joined().read().read(5), joined().read().read(5), joined().read().read(9)
    trials = rater.participant.exposures.exclude(style="").exclude(article__key=Article.STAND_IN)
    assert trials.get().evidence[0]["contribution"] == 2
    erase(leaver.participant)
    assert [(each["count"], each["contribution"]) for trial in trials.all() for each in trial.evidence] == left


def test_a_series_card_that_rested_on_the_erased_person_keeps_its_answer_and_names_their_article_nowhere():
    item = {"name": "good", "kind": "single", "text": "Good?", "options": ["No", "Yes"]}
    series = {"kind": "trial-series", "name": "series", "source": "cards", "trials": 1, "items": [item]}
    cohort = cohort_with(reading(ends_by="articles", amount=1), series, condition={"ranker": "popular"})
    leaver, stayer = joined().read(), joined().read(5).answer()
    article = leaver.participant.clicks.get().article_id
    assert stayer.participant.trials.get().stimulus == str(article)
    erase(leaver.participant)
    tables = frames(cohort)
    assert article not in set(tables["exposures"]["article"]) and len(tables["trial_answers"]) == 1
    assert str(article) not in {*tables["trials"]["stimulus"], *tables["trial_answers"]["stimulus"]}


def test_a_series_copy_of_a_card_is_reworded_and_the_erased_persons_own_rows_go():
    item = {"name": "good", "kind": "single", "text": "Good?", "options": ["No", "Yes"]}
    series = {"kind": "trial-series", "name": "series", "source": "cards", "trials": 1, "items": [item]}
    condition = {"ranker": "popular", "controls": ["less-like"], "badge": "Read by {readers}"}
    cohort = cohort_with(reading(ends_by="articles", amount=1), series, condition=condition)
    leaver = joined()
    leaver.submit(less=Exposure.objects.latest("id").pk).read().answer()
    Fallback.objects.create(participant=leaver.participant, time=cohort.started_at, draw=1, method="x", cause="y")
    stayer = joined().read(5).answer()
    assert stayer.participant.trials.get().explanation == "Already read by 1 person."
    code = leaver.participant.code
    erase(leaver.participant)
    assert (Trial.objects.count(), ControlUse.objects.count(), Fallback.objects.count()) == (1, 0, 0)
    for name, table in frames(cohort).items():
        text = table.to_csv()
        assert code not in text and "ead by 1" not in text, name
