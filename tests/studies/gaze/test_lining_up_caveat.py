"""A recording that no mouse click lined up carries its caveat wherever gaze is reported."""

import runpy
import shutil
import subprocess

import pandas as pd
import pytest

from studies.analysis import analyze, read_export
from studies.analysis.exploring import Attempt
from studies.analysis.writeup import write_up
from studies.analysis.writeup.latex import as_latex
from studies.lifecycle.results import load
from tests.support.commands import run
from tests.support.gaze import sit
from tests.support.studies import CONSENT, ENDING, make_cohort, reading
from tests.support.trackers import plain_fixations, plain_samples, pro_lab

CAVEAT = "were not checked for 1 of 2 tracked participants"
STEPS = [CONSENT, reading(ends_by="articles", amount=5, task="choose", record_areas=True), *ENDING]
LEVELS = [{"name": "bare", "parts": ["summary"]}, {"name": "pictured"}]


def clicks_without_places(path, *args, **kwargs):
    samples = pd.read_csv(plain_samples(path, *args, **kwargs))
    samples.drop(columns=["mouse_x", "mouse_y"]).to_csv(path, index=False)
    return path


def tracked_study(imported, outcome, varies="between", second_file=plain_fixations):
    factors = [{"name": "look", "varies": varies, "levels": LEVELS}]
    cohort = make_cohort("half-explained", factors=factors, steps=STEPS, analysis={"outcome": outcome})
    imported(*sit(seed=1))
    imported(*sit(seed=2), write=second_file)
    sit(seed=3)
    return cohort


def sections_with_caveat(document):
    return {section.key for section in document.sections if CAVEAT in " ".join(section.paragraphs)}


@pytest.mark.parametrize(
    ("varies", "sections"),
    [
        ("between", {"outcome", "checks", "secondary"}),
        ("card", {"results-of-headline_total_duration", "further-outcomes"}),
    ],
)
@pytest.mark.parametrize(("subject", "second_file"), [("clocks", plain_fixations), ("screens", clicks_without_places)])
def test_results_the_export_and_its_scripts_say_whose_recordings_were_not_checked(
    collection, imported, tmp_path, capsys, varies, sections, subject, second_file
):
    cohort = tracked_study(imported, "headline-total-duration", varies, second_file)
    run("export_study", "study", "--out", str(tmp_path / "export.zip"), "--public")
    shutil.unpack_archive(tmp_path / "export.zip", folder := tmp_path / "export")
    for data in (load(cohort), read_export(folder)):
        document = write_up(analyze(data))
        assert sections_with_caveat(document) == sections
        for text in (" ".join(document.headline.details), document.methods):
            assert f"screens {CAVEAT}" in text and (f"clocks {CAVEAT}" in text) == (subject == "clocks")
        assert CAVEAT in as_latex(document).partition("\\caption")[2].splitlines()[0]

    outcomes = pd.read_csv(folder / "outcomes.csv", index_col="participant")[f"gaze_{subject}_checked"]
    assert outcomes.fillna(-1).tolist() == [1, 0, -1]
    for table in ("gaze", "fixations"):
        rows = pd.read_csv(folder / f"{table}.csv")
        assert (rows[f"{subject}_checked"] == rows["participant"].map(outcomes)).all()
    assert f"Where outcomes.gaze_{subject}_checked is 0, {subject} were not checked" in (
        folder / "codebook.md"
    ).read_text("utf-8")

    runpy.run_path(str(folder / "headline.py"))
    assert f"{subject} were not checked: 1." in capsys.readouterr().out
    if shutil.which("Rscript"):
        assert f"{subject} were not checked: 1." in subprocess.check_output(
            ["Rscript", folder / "headline.R"], text=True
        )


def test_the_caveat_goes_only_with_gaze_and_also_when_it_is_explored(collection, imported):
    cohort = tracked_study(imported, "time-to-choose")
    document = write_up(analyze(load(cohort), Attempt("headline-fixations")))
    assert sections_with_caveat(document) == {"secondary", "exploratory", "exploratory-outcome", "exploratory-checks"}
    assert CAVEAT not in " ".join(document.headline.details)


def test_there_is_no_caveat_when_clicks_lined_up_every_recording(collection, imported):
    cohort = tracked_study(imported, "headline-total-duration", second_file=pro_lab)
    assert "not checked" not in repr(write_up(analyze(load(cohort))))
