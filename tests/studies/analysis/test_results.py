import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from studies.analysis import analyze
from studies.analysis.questionnaires import cronbach_alpha
from studies.analysis.writeup import write_up
from studies.analysis.writeup.document import p_value
from studies.analysis.writeup.formats import escape_latex, formatted
from studies.protocol import DESIGNS
from tests.support.tables import Tables, day

A, B = "plain-first", "explained-first"


def swap(**changes):
    """Means of 4 without explanations and 6 with."""
    tables = Tables(**changes)
    for group, *opened in [(A, 4, 6), (A, 2, 3), (A, 6, 9), (B, 7, 4), (B, 5, 3), (B, 6, 5)]:
        tables.finisher(group, *opened)
    return tables


def test_the_headline_gives_the_lift_in_plain_words_with_its_interval():
    sentence = write_up(analyze(swap().data())).headline.sentence
    assert sentence.startswith("People opened 50% more articles under “With explanations” than under “Without")
    assert re.search(r"95% interval \+\d+% to \+\d+%", sentence)


def test_a_dropout_is_a_zero_in_the_headline_and_absent_from_the_completers():
    tables = swap()
    tables.phase(tables.person(A, "active", seen=1), 1, 8, ended_by="", late=5)
    results = analyze(tables.data())
    everyone, completers = results.primary.comparisons[0], results.checks.completers[0]
    assert (everyone.difference.n, completers.difference.n) == (7, 6)
    assert (everyone.treatment_mean, everyone.control_mean) == pytest.approx(((18 / 4 + 6) / 2, (20 / 4 + 4) / 2))
    assert [(each.analysed, each.left) for each in results.checks.attrition] == [(4, 1), (3, 0)]


def test_the_flow_accounts_for_everyone_once_and_nobody_left_out_moves_the_result():
    tables = swap(analysis={"max_failed_checks": 1, "min_minutes": 5})
    tables.finisher(A, 50, 0, failed_checks=2, exclusion="A bot")
    tables.finisher(A, 50, 0, failed_checks=2)
    tables.finisher(B, 50, 0, seen=0.001)
    tables.person(B, "screened-out")
    tables.person(B, "active")
    tables.phase(tables.person(B, "active", seen=99), 1, 50, ended_by="", started=98)
    results = analyze(tables.data(erasures_by_group=json.dumps({A: 1})))
    assert [sum(counts.values()) for counts in results.flow.left_out.values()] == [1] * 7
    assert (results.flow.consented, results.flow.analysed) == ({A: 6, B: 7}, {A: 3, B: 3})
    assert results.primary.comparisons == analyze(swap().data()).primary.comparisons
    assert "This leaves out 1 participant whose phases were cut short." in write_up(results).headline.details


def test_one_order_for_everyone_is_compared_with_a_warning():
    tables = Tables(groups=[{"name": "all", "order": ["plain", "explained"]}])
    for opened in [(4, 6), (2, 5), (6, 7)]:
        tables.finisher("all", *opened)
    assert any("may be due to time alone" in line for line in write_up(analyze(tables.data())).headline.details)


def test_time_to_choose_runs_from_the_list_to_the_click_and_is_corrected_over_conditions():
    tables = Tables("placement", analysis={"outcome": "time-to-choose", "control": "above", "log_scale": False})
    for n, group in enumerate(tables.protocol.groups * 2):
        code = tables.person(group.name)
        for period, condition in enumerate(group.order, 1):
            tables.phase(code, period, 0, ended_by="articles")
            seconds = 10 + period + {"above": 0, "beside": 2, "pop-up": 5}[condition] * (0.5 if n < 6 else 1.5)
            times = {"shown_at": day(0), "time": day(seconds / 86_400)}
            tables.add("clicks", participant=code, period=period, exposure=next(tables.ids), late=False, **times)
    beside, popup = (each.difference for each in analyze(tables.data()).primary.comparisons)
    assert (beside.estimate, popup.estimate) == pytest.approx((2, 5), abs=1e-4)
    assert beside.p_holm == pytest.approx(2 * beside.p, rel=0.01)


def test_kinds_are_compared_only_where_chance_chose_between_them():
    tables = swap()
    for n, person in enumerate(tables.rows["participants"]):
        where = {"participant": person["participant"], "period": 2 if person["group"] == A else 1, "rank": 1}
        drawn = where | {"available": "content|collaborative"}
        tables.add("cards", **drawn, explanation_kind="content", probability=0.8, cards=80, clicks=24 + 8 * (n % 2))
        tables.add("cards", **drawn, explanation_kind="collaborative", probability=0.2, cards=20, clicks=2)
        tables.add("cards", **drawn, explanation_kind="collaborative", probability=1, cards=50, clicks=50)
        tables.add(
            "cards", **where, available="content", explanation_kind="content", probability=0.8, cards=9, clicks=9
        )
    assert analyze(tables.data()).precision.randomised_kinds.estimate == pytest.approx(0.35 - 0.1)


def test_the_rank_test_finds_an_effect_that_is_confined_to_lower_ranks():
    tables, rng = Tables(), np.random.default_rng(1)
    for group in [A, B] * 15:
        code = tables.person(group)
        for period in (1, 2):
            tables.phase(code, period, 0, cards=1)
            for rank, chance in ((2, 0.2), (8, 0.2 if (period == 2) == (group == A) else 0.1)):
                tables.add(
                    "cards", participant=code, period=period, rank=rank, cards=99, clicks=rng.binomial(99, chance)
                )
    found = analyze(tables.data()).precision.rank_tests[0].interaction
    assert 0 < found.low < np.log((0.2 / 0.8) / (0.1 / 0.9)) < found.high


def test_paired_ratings_are_averaged_within_people_and_keep_their_sign():
    tables = Tables("satisfaction-promotion")
    people = [[(5, 3), (4, 3), (2, 1), (5, 4)], [(3, 1), (4, 4)], [(2, 3), (5, 3), (3, 3)]]
    for trials in people:
        code = tables.person()
        for told, read in trials:
            tables.trial(code, "item", E=told, A=read)
        tables.trial(code, "item", E=1)
    item = analyze(tables.data()).paired[0].styles[0]
    gaps = [5 / 4, 1, 1 / 3]
    assert (item.trials, item.gap.mean, item.absolute_error.estimate) == pytest.approx((9, np.mean(gaps), 13 / 12))
    assert item.difference.p_holm == pytest.approx(6 * stats.ttest_1samp(gaps, 0).pvalue)
    flat = np.array([(n, *trial) for n, trials in enumerate(people) for trial in trials])
    fit = OLS(flat[:, 2], np.column_stack([flat[:, 1], np.eye(3)[flat[:, 0]]])).fit()
    assert item.within_r_p == pytest.approx(fit.pvalues[0])


def test_a_style_is_called_accurate_only_when_equivalence_is_shown():
    tables = Tables("satisfaction-promotion")
    for n in range(40):
        code = tables.person()
        tables.trial(code, "item", E=4 + n % 2, A=3)
        tables.trial(code, "user", E=1 + n % 2, A=3)
        tables.trial(code, "feature", E=3 + (n == 0) - (n == 1), A=3)
        tables.trial(code, "session", E=1 + 4 * (n % 2), A=3)
    verdicts = [style.verdict for style in analyze(tables.data()).paired[0].styles]
    assert verdicts[:4] == ["oversells", "undersells", "within margin", "undecided"]


def test_each_strategys_favourite_is_tested_against_the_rest():
    tables, ratings = Tables("favourite-style"), {"AUA": [2, 1, 3, 2], "ACA": [5, 4, 5, 3], "ALA": [4, 4, 5, 3]}
    for n in range(4):
        code = tables.person()
        for path, values in ratings.items():
            tables.trial(code, path, rated=values[n])
    aua, aca, *_ = analyze(tables.data()).favourites[0].paths
    one_sided = stats.ttest_rel(ratings["ACA"], ratings["AUA"], alternative="greater").pvalue
    assert aca.favourite
    assert (aua.one_sided_p, aua.behind.p) == pytest.approx((one_sided, 2 * one_sided))
    assert aua.behind.p_holm > aua.behind.p


def test_cronbachs_alpha_matches_a_worked_case_and_needs_variance():
    # Item variances 5/3 and 2/3, and 13/3 for their sum.
    assert cronbach_alpha(pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [2, 3, 3, 4, None]})) == pytest.approx(12 / 13)
    assert cronbach_alpha(pd.DataFrame({"a": [3, 3, 3], "b": [2, 2, 2]})) is None


def no_variance():
    tables = Tables()
    for group in (A, A, B, B):
        tables.finisher(group, 0, 0)
    return tables


def one_group():
    tables = Tables()
    for opened in (1, 5, 9):
        tables.finisher(A, 2, opened)
    return tables


@pytest.mark.parametrize("tables", [*map(Tables, DESIGNS), no_variance(), one_group()])
def test_too_little_data_gives_a_sentence_and_never_a_nan_or_a_p(tables):
    results = analyze(tables.data())
    found = json.loads(formatted(results, "json"), parse_constant=pytest.fail)
    assert re.search("no result|cannot be compared", found["headline"]["sentence"])
    assert all(each.difference.p is None for each in (results.primary.comparisons if results.primary else []))
    assert not re.search(r"\b(nan|None|inf)\b", formatted(results, "text"))


def test_groups_of_one_still_give_a_result():
    tables = Tables("placement", analysis={})
    for group, *opened in [("A", 1, 4, 2), ("B", 3, 3, 9), ("C", 5, 1, 2)]:
        tables.finisher(group, *opened)
    tables.phase(tables.person("D", "active", seen=1), 1, 2, ended_by="")
    lopsided = Tables()
    for group, *opened in [(A, 4, 6), (A, 2, 7), (B, 7, 4)]:
        lopsided.finisher(group, *opened)
    assert analyze(tables.data()).checks.attrition_p == 1
    assert analyze(lopsided.data()).primary.comparisons[0].difference.df == 1


def test_latex_escapes_text_and_labels_every_table_of_simulated_data():
    assert escape_latex("R&D\n50% \\input{x}_1 < 2") == r"R\&D 50\% \textbackslash{}input\{x\}\_1 \textless{} 2"
    latex = formatted(analyze(swap().data(cohort="simulated")), "latex")
    captions = re.findall(r"\\caption.*", latex)
    assert len(captions) > 3
    assert all("Simulated data" in caption for caption in captions)


def test_rounding_never_carries_a_p_across_the_threshold():
    assert [p_value(p) for p in (0.04997, 0.0502, 0.0004)] == ["0.0499", "0.050", "< 0.001"]
