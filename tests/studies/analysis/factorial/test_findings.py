import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from studies.analysis.factorial.findings import findings_in
from studies.analysis.factorial.questions import needs_model, planned_recipes
from studies.analysis.factorial.variance import anova
from studies.analysis.writeup.document import Claim
from studies.analysis.writeup.factorial import sections as writeup
from studies.analysis.writeup.factorial.methods import methods
from studies.console.results.charts.factorial import charts
from studies.protocol import from_design
from tests.support.factorial import Crowd, Draws, factorial_protocol, likert, protocol_around

CHOOSING = {"reading": {"task": "choose", "ends_by": "articles"}, "outcome": "chosen"}


def drawn(protocol, crowd):
    return Draws(protocol, crowd).study(np.random.default_rng(1))


def asking(term):
    return [{"text": "It matters.", "term": term}]


def words(findings):
    parts = [writeup.headline(findings), *writeup.sections(findings)]
    return json.dumps([*map(asdict, parts), methods(findings)], ensure_ascii=False)


@pytest.mark.parametrize(
    ("factors", "plan", "expected"),
    [
        ("a between 2", {}, False),
        ("u within 3", {"phases": 3, "outcome": "reading-time"}, False),
        ("a between 3", {}, True),
        ("a between 2", {"covariates": ["pre"]}, True),
        ("a between 2, b between 2", {}, True),
        ("c card 2", {"outcome": "articles-opened"}, True),
    ],
)
def test_a_lone_comparison_is_left_to_its_own_estimate(factors, plan, expected):
    assert needs_model(factorial_protocol(factors, **plan)) == expected


def test_a_hypothesis_in_words_does_not_change_what_decides_the_phase_swap():
    assert not needs_model(from_design("phase-swap", slug="s", collection="c", analysis={"hypotheses": asking("")}))


@pytest.mark.parametrize(
    ("factors", "plan", "unit"),
    [
        ("a between 2, u within 2", {"phases": 2}, "people"),
        ("a between 2, u within 3", {"phases": 2}, "phases"),
        ("a between 2, c card 2", {}, "people"),
        ("a between 2, c card 2", {"outcome": "article-rating"}, "cards"),
    ],
)
def test_the_unit_follows_the_design_and_the_outcome(factors, plan, unit):
    assert planned_recipes(factorial_protocol(factors, **plan))[0].unit == unit


def test_the_headline_answers_the_term_that_the_hypothesis_names():
    protocol = factorial_protocol("a between 2, b between 2", hypotheses=asking("b × a"), covariates=["pre"])
    outcomes, cards = drawn(protocol, Crowd(200, ("a", "b"), -1.5))
    headline = writeup.headline(findings_in(protocol, outcomes, cards))
    test = anova(outcomes, "y", ["a", "b"], covariates=["pre"]).terms["a:b"]
    assert headline.sentence.startswith("The effect of “b” on scores on “y” depended on “a” (by −1.")
    assert f"F(1, 195) = {test.f:.2f}, p < 0.001" in headline.details[0]
    assert headline.claims == [Claim("a:b", -1)]


def test_a_card_factor_is_analysed_even_when_the_primary_outcome_cannot_show_it():
    protocol = factorial_protocol("c card 2")
    assert (needs_model(protocol), planned_recipes(protocol)[0].measure.name) == (True, "chosen")


def test_a_pretest_narrows_the_interval():
    def width(**plan):
        protocol = factorial_protocol("a between 2, b between 2", **plan)
        findings = findings_in(protocol, *drawn(protocol, Crowd(200, pretest=0.99)))
        return findings.answers[0].effect.test.contrast.se

    assert width(covariates=["pre"]) < 0.8 * width()


def test_the_named_control_is_what_the_other_level_is_held_against():
    protocol = factorial_protocol("a between 2", control="q", covariates=["pre"])
    sentence = writeup.headline(findings_in(protocol, *drawn(protocol, Crowd(100, ("a",), 1)))).sentence
    assert sentence.startswith("Against “q”, “p” lowered")


@pytest.mark.parametrize(
    ("factors", "plan", "crowd", "claim"),
    [
        ("a between 2", {"moderators": ["w"]}, Crowd(150, ("a", "w"), 1), "a:w"),
        ("a between 2", {"mediators": ["m"]}, Crowd(150, ("a",), 1, mediated=0.5), "a:m"),
        ("a between 2, u within 2", {"phases": 2}, Crowd(80, ("a", "u"), 1.5, fatigue=1), "a:u"),
        ("c card 2, d card 2", CHOOSING, Crowd(80, ("c",), 1), "c"),
    ],
)
def test_each_kind_of_effect_is_found_worded_and_drawn(factors, plan, crowd, claim):
    protocol = factorial_protocol(factors, hypotheses=asking(claim), **plan)
    findings = findings_in(protocol, *drawn(protocol, crowd))
    assert writeup.headline(findings).claims == [Claim(claim.replace("a:m", "q:m"), 1)]
    drawn_in = {key for key, some in charts(findings).items() if some}
    assert drawn_in == {section.key for section in writeup.sections(findings)} - {"further-outcomes"}
    assert ("was not randomised" in words(findings)) == bool(crowd.mediated)


def test_a_single_choice_moderates_by_its_options():
    protocol = factorial_protocol("a between 2", moderators=["side"])
    [moderation] = findings_in(protocol, *drawn(protocol, Crowd(90))).planned[0].moderations
    assert moderation.test.df1 == 2
    assert [each.at["side"] for each in moderation.differences] == ["x", "y", "z"]


def test_where_everyone_chooses_one_card_no_group_is_said_to_choose_more():
    protocol = factorial_protocol("a between 2, c card 2", **CHOOSING)
    findings = findings_in(protocol, *drawn(protocol, Crowd(40, articles=4, lists=1)))
    assert [test.name for test in findings.planned[0].tests] == ["c", "a:c"]
    assert "the result holds for these alone" in words(findings)


def test_an_empty_cell_is_marked_and_claims_nothing():
    protocol = factorial_protocol("a between 2, b between 2")
    outcomes, cards = drawn(protocol, Crowd(30, ("a",), 3))
    findings = findings_in(protocol, outcomes[outcomes["group"] != "q-q"], cards)
    headline = writeup.headline(findings)
    assert ("cannot be tested" in headline.sentence, headline.claims) == (True, [])
    assert [cell.mark for cell in findings.planned[0].cells] == ["small", "small", "small", "empty"]
    assert "1 of the 4 cells has no data." in headline.details


@pytest.mark.parametrize("people", [0, 1, 2, 3, 5, 9])
@pytest.mark.parametrize(
    ("factors", "plan"),
    [
        ("a between 3, u within 2", {"phases": 2, "mediators": ["m"], "covariates": ["pre"]}),
        ("a between 2, c card 2", CHOOSING | {"secondary": ["y", "article-rating"]}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_the_first_few_participants_give_whole_results(factors, plan, people):
    protocol = factorial_protocol(factors, moderators=["w", "side"], **plan)
    outcomes, cards = drawn(protocol, Crowd(12))
    first = outcomes["participant"].drop_duplicates().sample(people, random_state=people)
    findings = findings_in(protocol, outcomes[outcomes["participant"].isin(first)], cards)
    json.dumps([asdict(findings), charts(findings)], allow_nan=False)
    assert not {"nan", "None", "inf"} & set(words(findings).replace(",", " ").split())


def test_a_study_with_no_reading_says_under_which_level_fewer_finished():
    told = {"kind": "page", "name": "told", "when": "a is q", "text": "A machine wrote this."}
    asked = {"kind": "questionnaire", "name": "after", "items": [likert("y1", "y")]}
    protocol = protocol_around([told, asked], "a between 2")
    states = ["completed"] * 19 + ["left"] + ["completed"] * 11 + ["left"] * 5 + ["unfinished"] * 4
    outcomes = pd.DataFrame({"participant": range(40), "a": ["p"] * 20 + ["q"] * 20, "phase_state": states})
    outcomes = outcomes.assign(group=outcomes["a"], period=1, analysed=True, y=np.arange(40) % 5)
    findings = findings_in(protocol, outcomes, None)
    assert findings.finishing["a"][1].p == pytest.approx(stats.fisher_exact([[19, 1], [11, 9]]).pvalue)
    assert "More people finished under “p” than under “q” (1 of 20 did not, against 9 of 20; p = 0.008)" in words(
        findings
    )
