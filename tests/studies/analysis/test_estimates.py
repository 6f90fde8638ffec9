import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

from studies.analysis import crossover, one_sample
from studies.analysis.estimates import equivalence_p, holm, permutation_p, two_samples

FIRST, SECOND = np.array([3.0, 5, 4, 8, 6, 7]), np.array([2.0, 5, 1, 6, 7, 3])
# Three had T first and four had C first.
SWAP = {"a": "T9 C5", "b": "T7 C6", "c": "T12 C7", "d": "C4 T6", "e": "C8 T7", "f": "C5 T9", "g": "C6 T6"}


def long(people):
    rows = [
        (name, period, cell[0], float(cell[1:]))
        for name, cells in people.items()
        for period, cell in enumerate(cells.split(), 1)
    ]
    return pd.DataFrame(rows, columns=["participant", "period", "condition", "outcome"])


def swap(people):
    return crossover(long(people), treatment="T", control="C")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (one_sample(FIRST - SECOND), stats.ttest_rel(FIRST, SECOND)),
        (two_samples(FIRST, SECOND[:4]), stats.ttest_ind(FIRST, SECOND[:4], equal_var=False)),
        (two_samples(FIRST, SECOND[:4], pooled=True), stats.ttest_ind(FIRST, SECOND[:4])),
    ],
)
def test_t_tests_agree_with_scipy(ours, theirs):
    expected = (theirs.statistic, theirs.df, theirs.pvalue, *theirs.confidence_interval())
    assert (ours.t, ours.df, ours.p, ours.low, ours.high) == pytest.approx(expected)


def test_holm_and_tost_agree_with_statsmodels():
    ps = [0.04, 0.001, 0.03, 0.6, 0.03]
    assert holm(ps) == pytest.approx(multipletests(ps, method="holm")[1])
    assert equivalence_p(one_sample(FIRST - SECOND), 3) == pytest.approx(ttost_paired(FIRST, SECOND, -3, 3)[0])


def test_a_test_that_could_not_run_still_counts_in_holms_family():
    assert holm([0.02, None, 0.5]) == [pytest.approx(0.06), None, 1]


def test_a_small_permutation_test_is_exact():
    assert permutation_p(np.array([4.0, 5, 6]), np.array([1.0, 2, 3])) == pytest.approx(2 / 20)


def test_a_crossover_with_unequal_groups_agrees_with_a_fixed_effects_regression():
    frame, found = long(SWAP), swap(SWAP)
    design = np.column_stack([frame["condition"] == "T", frame["period"] == 2, pd.get_dummies(frame["participant"])])
    fit = OLS(frame["outcome"].to_numpy(), design.astype(float)).fit()
    for index, effect in enumerate((found.treatment, found.period)):
        assert (effect.estimate, effect.se, effect.p) == pytest.approx(
            (fit.params[index], fit.bse[index], fit.pvalues[index])
        )
    assert found.treatment.estimate == pytest.approx((10 / 3 + 5 / 4) / 2)
    assert found.sequence.p == pytest.approx(stats.ttest_ind([14, 13, 19], [10, 15, 14, 12]).pvalue)


def test_a_crossover_leaves_out_and_counts_those_who_lack_a_period():
    found = swap(SWAP | {"h": "T40", "i": "C3 Tnan"})
    assert (found.treatment, found.incomplete) == (swap(SWAP).treatment, 2)


@pytest.mark.parametrize(
    ("people", "reason"),
    [
        ({}, "too few"),
        ({"a": "T1 C2", "b": "C1 T5"}, "too few"),
        ({"a": "T1 C2", "b": "T4 C2", "c": "T3 C9"}, "groups has no data"),
        ({"a": "T0.3 C0.2", "b": "T0.8 C0.7", "c": "C0.1 T0.2", "d": "C0.6 T0.7"}, "do not vary"),
    ],
)
def test_a_crossover_that_cannot_be_tested_says_why(people, reason):
    effect = swap(people).treatment
    assert (effect.p, effect.se, effect.low) == (None, None, None)
    assert reason in effect.reason


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (long(SWAP).drop(columns="period"), "no column period"),
        (long({"a": "T1 X2"}), "'X' is neither"),
        (long({"a": "T1 C2 T3"}), "two periods, not 3"),
        (pd.concat([long(SWAP)] * 2), "participant a has more than one row"),
        (long({"a": "Tinf C2"}), "infinite"),
    ],
)
def test_a_table_that_is_no_crossover_is_refused(frame, message):
    with pytest.raises(ValueError, match=message):
        crossover(frame, treatment="T", control="C")
