"""What an erasure withholds, and how its work is spread over short transactions."""

from contextlib import suppress
from itertools import pairwise

import pytest
from django.utils import timezone

from studies.jobs.retention import finish_erasures
from studies.lifecycle import preflight
from studies.models import Article, Exposure, PendingErasure
from studies.newsroom import arrival
from studies.participation.erasure import erase
from studies.participation.traces import clearing, withholding
from studies.participation.traces.clearing import clear_traces
from tests.support.exports import frames
from tests.support.studies import cohort_with, make_study, reading
from tests.support.truth import check_cards
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

POPULAR = {"ranker": "popular", "after_click": "rerank"}


def read(visitor, clock, *slots):
    for slot in slots:
        clock.shift(1)
        visitor.open(slot)
        clock.shift(1)
        visitor.get()
    return visitor


def class_after(clock, condition):
    """One person opens a story from far down. The next opens it too, and then twelve that nobody has read."""
    cohort = cohort_with(reading(), condition=condition)
    leaver = read(joined(), clock, 10)
    article = leaver.participant.clicks.get().article_id
    stayer = joined()
    read(stayer, clock, stayer.cards.index(article) + 1, *[10] * 12)
    return cohort, leaver.participant, stayer, article


@pytest.mark.parametrize("condition", [POPULAR, {"ranker": "trending", "show": "bar", "after_click": "rerank"}])
def test_an_opened_card_that_rested_on_the_erased_person_looks_like_three_others(condition, clock):
    cohort, leaver, stayer, article = class_after(clock, condition)
    clicks = list(stayer.participant.clicks.values())
    erase(leaver)
    cards = frames(cohort)["exposures"].query("clicked and explanation_kind == 'withheld'")
    assert cards["article"].nunique() == 1 + withholding.DECOYS_EACH and article in set(cards["article"])
    telling = ["explanation", "evidence", "score", "available", "drawn", "probability", "shown"]
    assert len(cards[telling].drop_duplicates()) == 1
    assert list(stayer.participant.clicks.values()) == clicks
    assert all(click.exposure.article_id == click.article_id for click in cohort.clicks.all())
    assert len(stayer.get().cards) == 10 and check_cards(cohort)[1] == []


def test_a_card_of_which_its_viewer_wanted_less_keeps_the_article_that_later_cards_quote(clock):
    cohort_with(reading(), condition=POPULAR | {"controls": ["less-like"]})
    leaver = read(joined(), clock, 10).participant
    stayer = joined()
    for _ in range(5):
        clock.shift(1)
        stayer.submit(less=stayer.participant.step_state["list"][0])
    disliked = Exposure.objects.filter(id__in=stayer.participant.control_uses.values("exposure")).order_by("id")
    articles = list(disliked.values_list("article", flat=True))
    assert articles[0] == leaver.clicks.get().article_id
    erase(leaver)
    assert list(disliked.values_list("article", flat=True)) == articles
    assert disliked.filter(kind="withheld").count() == 1 + withholding.DECOYS_EACH


def test_a_withheld_card_leaves_a_list_and_still_opens_from_a_page_that_shows_it():
    cohort, bystander = cohort_with(reading(), condition={"ranker": "trending", "show": "bar"}), joined()
    link, card = bystander.links[0], bystander.participant.exposures.get(slot=1)
    withholding.withhold_explanation(card)
    card.save()
    cohort.collection.announce_additions()
    assert link not in bystander.get().links and len(bystander.cards) == 10
    bystander.get(link)
    assert bystander.participant.clicks.get().article_id == card.article_id


def test_a_click_from_a_page_drawn_before_the_card_lost_its_article_counts_but_is_no_evidence():
    cohort = cohort_with(reading(), condition=POPULAR)
    leaver, stayers = joined().read(), [joined(), joined()]
    erase(leaver.participant)
    assert all("taken down" in stayer.open(1).text for stayer in stayers)
    assert list(cohort.clicks.values_list("exposure__slot", "chosen_only")) == [(1, True)] * 2


def test_a_viewers_cursor_forgets_the_article_that_their_card_has_lost():
    cohort_with(reading("first", ends_by="articles", amount=1), reading(fresh=True), condition=POPULAR)
    leaver, stayer = joined().read().participant, joined().read(5)
    article, met = leaver.clicks.get().article_id, stayer.participant.step_state["met"]
    erase(leaver)
    assert set(met) - set(stayer.participant.step_state["met"]) == {article}


def test_readers_who_have_left_the_window_do_not_stand_in_for_the_erased_person(clock):
    cohort_with(reading(amount=9), condition=POPULAR, evidence={"window_hours": 1})
    early = joined()
    article = early.cards[0]
    read(early, clock, 1)
    clock.shift(7200)
    leaver, other = joined(), joined()
    for visitor in (leaver, other):
        read(visitor, clock, visitor.cards.index(article) + 1)
    viewer = joined().participant
    erase(leaver.participant)
    assert viewer.exposures.values_list("score", "text").get(slot=1) == (1, "Already read by 1 person.")
    erase(other.participant)
    assert viewer.exposures.get(slot=1).article.key == Article.STAND_IN


def test_a_count_that_falls_below_min_readers_leaves_a_card_like_any_other_with_too_few(clock):
    cohort_with(reading(), condition=POPULAR, evidence={"min_readers": 2})
    leaver, second = read(joined(), clock, 1), read(joined(), clock, 1)
    viewer, fields = joined().participant, ("article", "score", "kind", "text", "evidence", "available", "shown")
    with_one_reader = second.participant.exposures.values(*fields).get(draw=1, slot=1)
    erase(leaver.participant)
    assert viewer.exposures.values(*fields).get(slot=1) == with_one_reader


def test_the_item_rankers_votes_fall_with_the_count_which_they_would_otherwise_contradict(clock):
    cohort_with(reading(), condition={"ranker": "item", "paths": ["AUA"], "after_click": "rerank"})
    leaver = read(joined(), clock, 1, 1).participant
    read(joined(), clock, 1, 1)
    card = read(joined(), clock, 1).participant.exposures.get(draw=2, slot=1)
    assert card.score == 2
    erase(leaver)
    card.refresh_from_db()
    assert (card.score, card.evidence[0]["count"], card.evidence[0]["contribution"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("ranker", "before", "after"),
    [
        ("newest", ("hybrid", ["AUA"]), ("hybrid", ["newest"])),
        ("rwr", ("AUA", ["AUA", "ACA"]), ("ACA", ["ACA"])),
    ],
)
def test_a_card_that_loses_its_first_reason_becomes_what_its_explainer_makes_of_the_rest(ranker, before, after, clock):
    cohort_with(reading(), condition={"ranker": ranker})
    leaver = read(joined(), clock, 1, 2).participant
    anchor, article = leaver.clicks.order_by("id").values_list("article", flat=True)
    other = joined()
    read(other, clock, other.cards.index(article) + 1)
    card, (kind, paths) = joined().participant.exposures.filter(slot=1), before
    evidence = [{"path": path, "count": 1, "contribution": 0.0, "article": anchor, "category": "X"} for path in paths]
    card.update(article=article, score=1, evidence=evidence, kind=kind, available=kind)
    erase(leaver)
    assert (card.get().kind, [reason["path"] for reason in card.get().evidence]) == after


@pytest.mark.parametrize("ranker", ["trending", "user"])
def test_no_score_is_left_out_of_order_and_its_shares_still_add_up_to_it(ranker, clock):
    cohort_with(reading(), condition={"ranker": ranker, "after_click": "rerank"})
    visitors = [read(joined(), clock, 1, slot) for slot in range(1, 5)]
    for slot in (1, 4, 2, 6, 1):
        for visitor in visitors:
            read(visitor, clock, slot)

    def totals():
        cards = Exposure.objects.filter(score__gt=0)
        return {card.pk: (card.score, sum(each["contribution"] for each in card.evidence)) for card in cards}

    before = totals()
    erase(visitors[0].participant)
    after = totals()
    assert len(after) > 10 and all(after[card] == pytest.approx(before[card]) for card in after)
    for above, below in pairwise(Exposure.objects.exclude(score=None).order_by("id")):
        assert below.slot <= above.slot or below.score <= above.score + 1e-9


@pytest.fixture
def large(monkeypatch, clock):
    """Four people who read the same two stories, in a study that counts as large."""
    monkeypatch.setattr(clearing, "QUICK_CLICKS", 0)
    monkeypatch.setattr(clearing, "CARDS_AT_ONCE", 2)
    cohort = cohort_with(reading(), condition=POPULAR)
    return cohort, [read(joined(), clock, 1, 1).participant for _ in range(4)]


def counts(participant):
    return list(participant.exposures.filter(draw=1, score__gt=0).values_list("text", flat=True))


@pytest.mark.parametrize("finish", [lambda cohort: finish_erasures(timezone.now()), frames])
def test_in_a_large_study_the_person_goes_at_once_and_the_runner_or_an_export_does_the_rest(large, finish):
    cohort, people = large
    erase(people[1])
    assert cohort.clicks.count() == 6 and counts(people[3]) == ["Already read by 3 people."] * 2
    newcomer = joined().participant
    finish(cohort)
    assert counts(people[3]) == ["Already read by 2 people."] * 2
    assert counts(newcomer) == ["Already read by 3 people."] * 2
    assert not PendingErasure.objects.exists()


@pytest.mark.parametrize("batches", range(6))
def test_work_that_is_cut_short_and_joined_by_another_erasure_takes_each_person_out_once(large, monkeypatch, batches):
    cohort, people = large
    rewrite, calls = clearing.rewrite, iter(range(batches))
    erase(people[1])
    with monkeypatch.context() as patch, suppress(StopIteration):
        patch.setattr(clearing, "rewrite", lambda *given: (next(calls), rewrite(*given)))
        clear_traces()
    erase(people[2])
    clear_traces()
    assert counts(people[3]) == ["Already read by 1 person."] * 2
    assert check_cards(cohort)[1] == []


def test_an_erasure_in_the_middle_of_the_work_is_not_counted_twice(large, monkeypatch):
    _, people = large
    load, leaving = clearing.Recount.load, [people[2]]

    def erase_then_load(*given):
        if leaving:
            erase(leaving.pop())
        load(*given)

    erase(people[1])
    monkeypatch.setattr(clearing.Recount, "load", erase_then_load)
    clear_traces()
    assert counts(people[3]) == ["Already read by 1 person."] * 2


def test_a_failed_import_is_cleared_away_although_an_erasure_added_its_stand_in_meanwhile(collection):
    cohort_with(reading(), condition=POPULAR)
    leaver, _ = joined().read().participant, joined()
    with pytest.raises(ZeroDivisionError), arrival.arriving(collection, Article):
        collection.articles.create(key="new", title="Half done")
        erase(leaver)
        raise ZeroDivisionError
    assert collection.articles.filter(key=Article.STAND_IN).exists()
    assert not Article._base_manager.filter(key="new").exists()


@pytest.mark.parametrize(("ranker", "warned"), [("popular", True), ("item", True), ("trending", False)])
def test_a_ranker_that_counts_classmates_is_warned_of_before_launch(ranker, warned):
    study = make_study("phase-swap", conditions=[{"name": name, "ranker": ranker} for name in ("plain", "explained")])
    assert any("after an erasure" in each.problem for each in preflight.check(study, timezone.now())) == warned
