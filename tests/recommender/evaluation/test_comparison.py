import json
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from recommender.evaluation import EvaluationError, Settings, as_html, as_text, evaluate
from recommender.evaluation.statistics import estimate
from recommender.logs import LogArticle
from recommender.logs.log import Collector
from recommender.rankers import simrank

HALVES = {"slices": 2, "train_slices": 1}


def log_of(*sessions, name="log.csv"):
    """From (user, start in minutes, articles); one letter is one article."""
    collector = Collector()
    for user, start, articles in sessions:
        for second, article in enumerate(articles):
            collector.add(user, f"{user}{start}", article, start * 60.0 + second)
    return collector.finish(name)


def random_log():
    rng = random.Random(0)
    log = log_of(*((f"u{rng.randrange(30)}", minute, rng.sample("ABCDEFGHIJKLMNOP", 3)) for minute in range(60)))
    return replace(log, articles={article: LogArticle(f"C{ord(article) % 3}") for article in log.articles})


def means(comparison, row=0):
    return {name: value.mean for name, value in comparison.methods[row].metrics.items()}


def test_the_metrics_match_a_case_worked_by_hand():
    # After A came B twice and C once. The tested readers go on to C (rank 2) and to the unknown Z.
    log = log_of(("a", 0, "AB"), ("b", 1, "AB"), ("c", 2, "AC"), ("d", 99, "AC"), ("e", 100, "AZ"))
    found = means(evaluate(log, Settings(methods=["pathcount"], cutoffs=[1, 2], **HALVES)).comparisons[1])
    assert [found[name] for name in ("hit_rate@1", "hit_rate@2", "precision@2", "mrr@2")] == [0, 0.5, 0.25, 0.25]
    assert found["ndcg@2"] == pytest.approx(0.5 / math.log2(3))
    assert found["catalogue_coverage@2"] == 2 / 4
    # Three sources have B twice and C once; the explanations cite two of the sources.
    assert found["explain_coverage@1"] == pytest.approx(4 / 9)
    assert found["explain_coverage@2"] == pytest.approx(6 / 9)


def test_the_replay_learns_inside_a_slice_and_the_sliding_window_does_not():
    log = log_of(("a", 0, "AB"), ("b", 1, "AB"), ("c", 99, "XY"), ("d", 100, "XY"))
    replay, sliced = evaluate(log, Settings(methods=["sequential-rules"], cutoffs=[1], **HALVES)).comparisons
    assert (means(replay)["hit_rate@1"], means(sliced)["hit_rate@1"]) == (0.5, 0)


def test_no_method_sees_the_click_that_it_predicts():
    log = log_of(*((f"u{n}", n, ["A", f"new{n}"]) for n in range(12)))
    for comparison in evaluate(
        log, Settings(cutoffs=[20], **HALVES, methods=["trending", "item", "random"])
    ).comparisons:
        assert {row.metrics["hit_rate@20"].mean for row in comparison.methods} == {0}


def test_the_number_of_processes_changes_nothing():
    settings, seen = Settings(methods=["trending", "session", "stan"], sample=20, slices=4), []
    alone = evaluate(random_log(), settings, jobs=1)
    assert evaluate(random_log(), settings, jobs=2, progress=lambda *counts: seen.append(counts)) == alone
    assert seen[-1] == (40, 40)


def test_every_output_has_the_methods_and_the_paths_that_the_log_can_support():
    log = replace(random_log(), name="<b>log</b>")
    evaluation = evaluate(log, Settings(methods=["session", "item:asa"], sample=10))
    comparison = json.loads(evaluation.as_json())["comparisons"][0]
    assert {row["method"] for row in comparison["methods"]} == {"session", "item:ASA"}
    assert [row["method"] for row in comparison["paths"]["session"]] == ["session:SASA", "session:SCSA", "session"]
    assert "a random sample of 10 of" in as_text(evaluation)
    page = as_html(evaluation)
    assert "session: SCSA" in page
    assert "<b>log" not in page


def test_a_method_beyond_its_limit_is_named_and_the_rest_still_run(monkeypatch):
    monkeypatch.setattr(simrank, "MOST_CLICKS", 1)
    for comparison in evaluate(random_log(), Settings(methods=["simrank", "popular"], sample=3)).comparisons:
        assert [row.method for row in comparison.methods] == ["popular"]
        assert comparison.notes[0].startswith("Not run: simrank.")


def test_one_click_years_late_does_not_empty_the_slices():
    log = log_of(*((f"u{n}", n, "AB") for n in range(200)), ("late", 10**6, "A"))
    assert evaluate(log, Settings(methods=["popular"], sample=1)).possible_clicks > 150


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ["best"]}, "no ranker 'best'"),
        ({"methods": ["item:SASA"]}, "no path 'SASA'"),
        ({"from_hour": 5}, "nothing to predict"),
        ({"slices": 2}, "more slices than that"),
    ],
)
def test_what_cannot_be_run_is_refused(settings, message):
    with pytest.raises(EvaluationError, match=message):
        evaluate(random_log(), Settings(**settings))


def test_with_one_click_a_reader_the_test_is_students_and_repeating_readers_adds_no_certainty():
    best, other = np.random.default_rng(0).random((2, 40))
    found = estimate(other, best, np.arange(40))
    assert found.p == pytest.approx(stats.ttest_rel(best, other, alternative="greater").pvalue)
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(other, 0).confidence_interval()))
    repeated = estimate(other.repeat(5), best.repeat(5), np.arange(40).repeat(5))
    assert (repeated.low, repeated.p) == pytest.approx((found.low, found.p))


def test_no_hits_at_all_is_not_reported_as_certain():
    assert estimate(np.zeros(20), None, np.arange(20)).high == pytest.approx(
        stats.binomtest(0, 20).proportion_ci().high
    )
