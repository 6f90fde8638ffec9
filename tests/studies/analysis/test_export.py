"""The console, the export's scripts and the export read back must give the same figures."""

import json
import re
import runpy
import shutil
import subprocess
import zipfile
from dataclasses import astuple, replace
from pathlib import Path

import pandas as pd
import pytest

from studies.analysis import analyze, outcome_table, read_export
from studies.analysis.__main__ import main
from studies.analysis.data import CARD_PLACE
from studies.analysis.estimates import Estimate
from studies.analysis.scripts import scripts_for
from studies.analysis.writeup import write_up
from studies.analysis.writeup.formats import formatted
from studies.exports.request import Request
from studies.exports.writing import export
from studies.lifecycle.results import load
from studies.protocol.plan import AnalysisPlan
from studies.simulation import simulate
from tests.support.studies import CONSENT, ENDING, SIMULATED, make_study, reading

pytestmark = pytest.mark.slow

APART = [{"name": name, "order": [name, name]} for name in ("plain", "explained")]
OUTCOMES = [{"outcome": name} for name in ("articles-opened", "click-rate", "reading-time", "diversity")]
OUTCOMES += [{"outcome": "articles-opened", "log_scale": True}]
OUTCOMES += [{"outcome": "scale", "scale": name} for name in ("trust", "transparency")]


def expected(results):
    """Every test that the headline quotes, by the name that the scripts print."""
    if results.primary:
        named = {"": results.primary.comparisons, "time for each article, ": results.primary.pace or []}
        tests = {f"{name}{each.treatment} - {each.control}": each.difference for name in named for each in named[name]}
        control, *others = results.staying
        return tests | {
            f"staying, {each.condition} - {control.condition}": Estimate(0, p_holm=each.p) for each in others
        }
    if results.paired:
        bias = results.paired[0].bias
        tests = {"all styles": bias.common, "beyond the baseline": bias.beyond_baseline}
        tests |= {"styles differ": bias.styles_differ} | {f"{s} - others": t for s, t in bias.against_others.items()}
        return tests | {style.style: style.difference for style in results.paired[0].styles}
    task = results.favourites[0]
    best = {path.strategy: path.path for path in task.paths if path.favourite}
    pairs = {f"{best[path.strategy]} - {path.path}": path for path in task.paths if path.behind}
    adjusted = {f"adjusted, {name}": path.behind_adjusted for name, path in pairs.items()}
    return {name: path.behind for name, path in pairs.items()} | adjusted | {"twice the count": task.per_doubling}


def check(output, results):
    printed = dict(line.split(": ") for line in output.splitlines()[1:])
    printed = {name: {k: float(v) for k, v in re.findall(r"(\w+)=(\S+)", line)} for name, line in printed.items()}
    assert output.startswith("Data: simulated.")
    assert any(test.p for test in expected(results).values())
    for name, test in expected(results).items():
        assert bool(printed[name]) == bool(test.p or test.p_holm), name
        for key in ("estimate", "low", "high", "f", "p", "p_holm") if printed[name] else ():
            if (value := getattr(test, key, None)) is not None:
                assert printed[name][key] == pytest.approx(value, rel=1e-4, abs=1e-5), (name, key)
    for each in results.primary.comparisons if results.primary else ():
        if each.basis == "lift" and each.difference.p:
            figures = [printed[f"{each.treatment} - {each.control}"][key] for key in ("lift", "lift_low", "lift_high")]
            assert figures == pytest.approx(astuple(each.lift), rel=1e-4, abs=1e-5)


@pytest.mark.parametrize(
    ("design", "changes", "people", "plans"),
    [
        ("phase-swap-short", {}, 8, OUTCOMES),
        ("phase-swap-short", {"groups": APART, "analysis": {"outcome": "reading-time"}}, 6, []),
        ("placement", {}, 12, []),
        ("satisfaction-promotion", {"evidence": SIMULATED}, 5, []),
        ("favourite-style", {"evidence": SIMULATED}, 5, []),
    ],
)
def test_an_export_alone_reproduces_the_results(collection, tmp_path, capsys, design, changes, people, plans):
    cohort = simulate(make_study(design, **changes), people, seed=2, effect=0.3)
    cohort.participants.filter(pk=cohort.participants.first().pk).update(exclusion='Señor "NA",\n=1+1')
    export(cohort, Request("csv"), tmp_path / "export.zip")
    data = load(cohort)
    ours, theirs = (
        json.loads(formatted(analyze(each), "json")) for each in (data, read_export(tmp_path / "export.zip"))
    )
    assert rounded(ours | {"source": None}) == rounded(theirs | {"source": None})

    with zipfile.ZipFile(tmp_path / "export.zip") as archive:
        archive.extractall(folder := tmp_path / "a folder")
    for plan in plans or [None]:
        if plan:
            data = replace(data, protocol=data.protocol.model_copy(update={"analysis": AnalysisPlan(**plan)}))
            for name, script in scripts_for(data.protocol).items():
                (folder / name).write_text(script)
        results = analyze(data)
        runpy.run_path(str(folder / "headline.py"))
        check(capsys.readouterr().out, results)
        if shutil.which("Rscript"):
            check(subprocess.check_output(["Rscript", folder / "headline.R"], text=True), results)


def likert(name, **fields):
    return {"name": name, "text": "Well?", "options": ["1", "2", "3", "4", "5"]} | fields


def test_answers_under_articles_in_trials_and_by_day_become_outcomes(collection, tmp_path):
    stimuli = [{"name": name, "text": name} for name in "abc"]
    steps = [
        reading("read", ends_by="days", amount=2, items=[likert("f1", scale="fair"), likert("f2", scale="fair")]),
        {"kind": "daily-questions", "name": "diary", "items": [likert("mood")]},
        {"kind": "trial-series", "name": "series", "stimuli": stimuli, "items": [likert("clear")]},
    ]
    # Both are also the names of columns that every export has.
    factors = [
        {"name": "style", "levels": [{"name": "none", "show": "none"}, {"name": "text"}]},
        {"name": "display", "varies": "card", "levels": [{"name": "bare"}, {"name": "new", "badge": "New"}]},
    ]
    design = {"conditions": [], "groups": [{"name": "all"}], "analysis": {"outcome": "scale", "scale": "fair"}}
    cohort = simulate(make_study(steps=[CONSENT, *steps, *ENDING], factors=factors, **design), 6, seed=2)
    export(cohort, Request("csv"), tmp_path / "export.zip")
    with zipfile.ZipFile(tmp_path / "export.zip") as archive:
        tables = {name[:-4]: pd.read_csv(archive.open(name)) for name in archive.namelist() if name.endswith(".csv")}
    outcomes = tables["outcomes"].query("analysed == 1").set_index("participant")
    assert set(outcomes["style"]) == {"none", "text"} and set(tables["card_outcomes"]["display"]) == {"bare", "new"}
    for column, source in {"fair": "article_answers", "mood": "daily_answers", "clear": "trial_answers"}.items():
        means = tables[source].groupby("participant")["number"].mean().reindex(outcomes.index)
        assert means.notna().any() and list(outcomes[column]) == pytest.approx(list(means), nan_ok=True)
    placed = tables["exposures"].dropna(subset="period").sort_values(["participant", "exposure"])
    assert load(cohort).exposures.to_dict("list") == placed[[*CARD_PLACE, "display"]].to_dict("list")
    ours, theirs = (write_up(analyze(data)) for data in (load(cohort), read_export(tmp_path / "export.zip")))
    assert (ours.headline, ours.methods) == (theirs.headline, theirs.methods)


def test_an_export_of_format_1_keeps_the_test_that_it_planned():
    results = analyze(read_export(Path(__file__).with_name("format-1-export.zip")))
    found = results.primary.comparisons[0]
    assert (found.basis, round(found.difference.estimate, 3), round(found.difference.p, 3)) == ("log", 0.251, 0.19)
    assert "+0.25 in log(1 + x)" in write_up(results).headline.sentence


def rounded(found):
    return json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 7))


def test_a_file_that_is_no_export_is_refused_by_name(tmp_path, capsys):
    (tmp_path / "notes.zip").write_text("not a zip")
    with pytest.raises(SystemExit):
        main([str(tmp_path / "notes.zip")])
    assert "notes.zip cannot be read as a whole export" in capsys.readouterr().err


def test_an_export_zipped_again_gives_back_text_that_looks_like_a_formula(collection, tmp_path):
    collection.articles.update(category="+plus")
    plan = {"outcome": "share-chosen", "share_of": "category", "share_value": "+plus"}
    cohort = simulate(make_study("phase-swap-short", analysis=plan), 2, seed=2)
    export(cohort, Request("csv"), tmp_path / "export.zip")
    shutil.unpack_archive(tmp_path / "export.zip", tmp_path / "deposit" / "study")
    deposited = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "deposit")
    assert set(outcome_table(read_export(deposited))["share_chosen"].dropna()) == {100}
