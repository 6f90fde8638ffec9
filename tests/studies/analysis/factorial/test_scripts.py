"""The export's scripts give the figures that the results quote, and so do afex, lme4 and lavaan."""

import contextlib
import io
import os
import re
import runpy
import shutil
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from studies.analysis import analyze
from studies.analysis.estimates import NO_VARIANCE, TOO_FEW
from studies.analysis.factorial.cards import LONE_CELL
from studies.analysis.factorial.findings import findings_in
from studies.analysis.scripts import scripts_for
from studies.exports import writing
from studies.exports.request import Request
from studies.lifecycle.results import load
from studies.simulation import simulate
from tests.support.factorial import Crowd, Draws, factorial_protocol, likert
from tests.support.studies import CONSENT, ENDING, make_study

pytestmark = pytest.mark.slow

CROWD = {"unlike": True, "lopsided": 2, "dropout": 0.15, "fatigue": 0.3, "pretest": 0.5, "lists": 3}
DESIGNS = {
    "mixed": (
        "1st-a between 2, u within 3",
        {"phases": 3, "covariates": ["pre", "side"], "moderators": ["w"], "mediators": ["m"]},
        Crowd(60, ("u",), 1, **CROWD),
    ),
    "cards": (
        "a between 2, c card 2",
        {"outcome": "chosen", "secondary": ["article-rating"], "moderators": ["w"]},
        Crowd(30, ("c",), 1, articles=15, **CROWD),
    ),
    "few articles and phases": (
        "u within 3, c card 2",
        {"phases": 2, "outcome": "chosen", "secondary": ["reading-time", "y"], "log_scale": True},
        Crowd(30, articles=5, **CROWD),
    ),
}


@cache
def study(design):
    factors, plan, crowd = DESIGNS[design]
    protocol = factorial_protocol(factors, **plan)
    outcomes, cards = Draws(protocol, crowd).study(np.random.default_rng(2))
    if cards is not None:
        cards["reading_time"] = np.exp(cards["article_rating"])
    return protocol, outcomes, cards, findings_in(protocol, outcomes, cards)


def export(design, folder):
    protocol, outcomes, cards, findings = study(design)
    write_export(folder, protocol, outcomes, cards)
    return findings


def write_export(folder, protocol, outcomes, cards):
    outcomes.astype({"analysed": int}).to_csv(folder / "outcomes.csv", index=False, encoding="utf-8-sig")
    if cards is not None:
        cards.to_csv(folder / "card_outcomes.csv", index=False, encoding="utf-8-sig")
    (folder / "study.csv").write_text("cohort\nsimulated\n")
    for name, text in scripts_for(protocol).items():
        (folder / name).write_text(text, "utf-8")


def quoted(findings, *, bootstrap):
    """Every test, mean and comparison, as the scripts print them."""
    for analysis in findings.planned:
        for test in (*analysis.tests, *(each.test for each in analysis.moderations)):
            yield {"F": test.f, "df1": test.df1, "df2": test.df2, "p": test.p}
        for effect in (*analysis.effects, *analysis.moderations):
            estimates = [each.estimate for each in (*effect.means, *effect.differences)]
            for each in filter(None, (*estimates, effect.gap)):
                corrected = {"p_holm": each.p_holm} if each.p_holm is not None else {}
                yield {"estimate": each.estimate, "low": each.low, "high": each.high} | corrected
        for paths in (paths for mediated in analysis.mediations for paths in mediated.paths.values()):
            limits = {"low": paths.indirect.low, "high": paths.indirect.high} if bootstrap else {}
            yield {name: getattr(paths, name).estimate for name in ("a", "b", "direct", "indirect")} | limits


def missing_from(output, figures):
    lines = [dict(re.findall(r"(\w+)=(\S+)", line.rpartition(": ")[2])) for line in output.splitlines()]

    def agrees(line, wanted):
        return all(float(line.get(name, "nan")) == pytest.approx(value, rel=1e-4) for name, value in wanted.items())

    return [wanted for wanted in figures if not any(agrees(line, wanted) for line in lines)]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_python_script_reproduces_the_results(design, tmp_path):
    findings = export(design, tmp_path)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(tmp_path / "headline.py"))
    assert missing_from(output.getvalue(), quoted(findings, bootstrap=True)) == [], output.getvalue()


@pytest.mark.parametrize("design", DESIGNS)
def test_the_r_script_reproduces_the_results_and_fits_the_packages_models(design, tmp_path):
    if not shutil.which("Rscript") and not os.environ.get("CI"):
        pytest.skip("R is not installed")
    findings = export(design, tmp_path)
    output = subprocess.run(["Rscript", tmp_path / "headline.R"], capture_output=True, text=True, check=True).stdout
    assert missing_from(output, quoted(findings, bootstrap=False)) == [], output
    if "Install " in output and not os.environ.get("CI"):
        pytest.skip("afex, lmerTest or lavaan is not installed")
    assert "Install " not in output
    assert "cannot be" not in output, output
    first = findings.planned[0]
    if design == "mixed":
        in_afex = output.partition("The same in afex")[2].partition("The same in lavaan")[0]
        assert all(f" {test.f:.2f} " in in_afex for test in first.tests), in_afex
        assert f"{first.mediations[0].paths['q'].b.estimate:.3f}" in output.partition("The same in lavaan")[2]
    else:
        [(estimate, *_)] = re.findall(r"^c1 +(\S+) +(\S+)", output, re.MULTILINE)[:1]
        contrast = next(test.contrast for test in first.tests if test.name == "c")
        assert 2 * float(estimate) == pytest.approx(contrast.estimate, abs=contrast.se)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_r_script_fits_random_intercepts_when_each_person_rated_too_few_cards_for_slopes(tmp_path):
    protocol = factorial_protocol("c card 2", outcome="article-rating")
    outcomes, cards = Draws(protocol, Crowd(40, articles=12)).study(np.random.default_rng(2))
    write_export(tmp_path, protocol, outcomes, cards.groupby("participant").head(2))
    output = subprocess.check_output(["Rscript", tmp_path / "headline.R"], text=True)
    assert "Install " in output or ("random intercepts alone" in output and "Satterthwaite" in output), output


@pytest.fixture(params=["py", "R"])
def run_script(request, tmp_path):
    interpreter = {"py": sys.executable, "R": "Rscript"}[request.param]
    if not shutil.which(interpreter):
        pytest.skip("R is not installed")
    return lambda: subprocess.check_output([interpreter, tmp_path / f"headline.{request.param}"], text=True)


def test_the_scripts_give_what_stands_with_an_empty_cell_and_a_constant_covariate(run_script, tmp_path):
    protocol = factorial_protocol(
        "a between 2, b between 2, c card 2", covariates=["pre"], secondary=["article-rating"]
    )
    outcomes, cards = Draws(protocol, Crowd(40, ("a",), 2, articles=12, lists=2)).study(np.random.default_rng(2))
    outcomes = outcomes.query("a == 'p' or b == 'p'").assign(pre=3.0)
    write_export(tmp_path, protocol, outcomes, cards)
    output = run_script()
    figures = quoted(findings_in(protocol, outcomes, cards), bootstrap=False)
    standing = [each for each in figures if None not in each.values()]
    assert any("p_holm" in each for each in standing) and missing_from(output, standing) == [], output


@pytest.mark.parametrize(
    ("factors", "plan", "phases_left", "cards_left", "said"),
    [
        (
            "a between 2, b between 3, u within 2",
            {"phases": 2, "covariates": ["side"], "moderators": ["w"], "mediators": ["m"]},
            "a == 'q' and b != 'q' and side == 1",
            None,
            ["level of a has", "mediation q - p through m cannot be estimated"],
        ),
        (
            "a between 2, u within 2, c card 2, d card 2",
            {"phases": 2, "secondary": ["article-rating"]},
            "u == 'p'",
            "d == 'q'",
            ["level of u has", "level of d has"],
        ),
    ],
    ids=["between people", "within people and by card"],
)
def test_the_scripts_name_a_factor_with_one_level_left_and_give_the_rest(
    run_script, tmp_path, factors, plan, phases_left, cards_left, said
):
    protocol = factorial_protocol(factors, **plan)
    outcomes, cards = Draws(protocol, Crowd(60 if cards_left else 240, articles=8, lists=2)).study(
        np.random.default_rng(2)
    )
    outcomes, cards = outcomes.query(phases_left), cards.query(cards_left) if cards_left else None
    write_export(tmp_path, protocol, outcomes, cards)
    output, findings = run_script(), findings_in(protocol, outcomes, cards)
    standing = [each for each in quoted(findings, bootstrap=False) if None not in each.values()]
    assert sum("F" in each for each in standing) >= 3 and missing_from(output, standing) == [], output
    assert all(words in output for words in said) and "the model cannot" not in output, output


def test_the_scripts_refuse_a_term_with_more_degrees_of_freedom_than_the_clusters_give(run_script, tmp_path):
    protocol = factorial_protocol("c card 3, d card 3", outcome="article-rating")
    outcomes, cards = Draws(protocol, Crowd(4, articles=15, lists=12)).study(np.random.default_rng(2))
    write_export(tmp_path, protocol, outcomes, cards)
    output, findings = run_script(), findings_in(protocol, outcomes, cards)
    assert {test.name: test.reason for test in findings.planned[0].tests if test.p is None} == {"c:d": TOO_FEW}
    assert "test c:d: too few" in output and output.count("c:d") == 1, output
    standing = [each for each in quoted(findings, bootstrap=False) if None not in each.values()]
    assert sum("F" in each for each in standing) >= 2 and missing_from(output, standing) == [], output


@pytest.mark.parametrize("lone", ["participant", "article"])
def test_the_scripts_refuse_a_cell_that_rests_on_one_participant_or_article(run_script, tmp_path, lone):
    protocol = factorial_protocol("c card 2", outcome="article-rating")
    outcomes, cards = Draws(protocol, Crowd(30, articles=15, lists=3)).study(np.random.default_rng(2))
    cards = cards[(cards["c"] == "p") | (cards[lone] == cards[lone].iloc[0])]
    write_export(tmp_path, protocol, outcomes, cards)
    assert {test.reason for test in findings_in(protocol, outcomes, cards).planned[0].tests} == {LONE_CELL}
    output = run_script()
    assert "a cell rests on one participant or one article" in output and "=" not in output, output


@pytest.mark.parametrize("factors", ["a between 2, b between 2", "c card 2"])
def test_the_scripts_test_nothing_when_everyone_gave_the_same_rating(run_script, tmp_path, factors):
    protocol = factorial_protocol(factors, outcome="article-rating" if "card" in factors else "scale")
    outcomes, cards = Draws(protocol, Crowd(30, articles=15)).study(np.random.default_rng(2))
    outcomes, cards = outcomes.assign(y=3.0), None if cards is None else cards.assign(article_rating=3.0)
    write_export(tmp_path, protocol, outcomes, cards)
    assert {test.reason for test in findings_in(protocol, outcomes, cards).planned[0].tests} == {NO_VARIANCE}
    output = run_script()
    assert "the outcome does not vary" in output and "=" not in output, output


def test_the_scripts_read_levels_that_a_spreadsheet_would_take_for_formulas(run_script, collection, tmp_path):
    stimuli = [{"name": f"s{n}", "text": "Text", "columns": {"tone": "+-"[n % 2]}} for n in range(4)]
    series = {"kind": "trial-series", "name": "series", "stimuli": stimuli, "items": [likert("y1", "y")]}
    plan = {"outcome": "scale", "scale": "y", "hypotheses": [{"text": "Tone matters.", "term": "tone"}]}
    study = make_study(steps=[CONSENT, series, *ENDING], groups=[{"name": "all"}], analysis=plan)
    cohort = simulate(study, 6, seed=2)
    writing.export(cohort, Request("csv"), tmp_path / "export.zip")
    shutil.unpack_archive(tmp_path / "export.zip", tmp_path)
    figures = list(quoted(analyze(load(cohort)).factorial, bootstrap=False))
    assert figures[0]["p"] and missing_from(run_script(), figures) == []
