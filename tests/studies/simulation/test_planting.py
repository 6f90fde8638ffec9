"""An effect that is planted in simulated readers, who take the real steps, comes back in the results."""

import io

import pytest
from django.core.management import CommandError, call_command

from studies.analysis.results import analyze
from studies.analysis.table import outcome_table
from studies.lifecycle.results import load
from studies.models import Study
from studies.models.lists import ControlUse
from studies.simulation import SimulationError, journey, simulate
from tests.support.factorial import factorial_protocol, likert
from tests.support.studies import CONSENT, ENDING, make_study

pytestmark = pytest.mark.usefixtures("collection")

BRIEF = {"ends_by": "articles", "amount": 1, "cards": 2}


@pytest.fixture(autouse=True)
def nobody_drops_out(monkeypatch):
    monkeypatch.setattr(journey, "DROPOUT_SHARE", 0)


def study_of(factors, reading=BRIEF, **plan):
    design = factorial_protocol(factors, reading=reading, **plan).as_json()
    return Study.objects.create(slug="study", design=design)


def findings(cohort):
    return analyze(load(cohort)).factorial


def holds(found, size):
    """The planted size is clear, and within three standard errors."""
    return found.low > 0 and abs(found.estimate - size) < 3 * found.se


def test_an_interaction_comes_back_without_main_effects():
    study = study_of("a between 2, b between 2")
    *mains, both = findings(simulate(study, 24, 1, 2, term="a:b")).planned[0].effects
    assert holds(both.gap, 2)
    assert all(abs(each.test.contrast.t) < 3 for each in mains)


def test_a_moderator_comes_back_for_each_of_its_sds():
    study = study_of("a between 2", moderators=["w"], hypotheses=[{"text": "It depends.", "term": "a:w"}])
    assert holds(findings(simulate(study, 30, 1, 1)).answers[0].effect.gap, 1)


def test_a_mediated_effect_has_no_direct_part():
    [mediated] = (
        findings(simulate(study_of("a between 2", mediators=["m"]), 50, 1, 0.8, term="a:m")).planned[0].mediations
    )
    assert holds(mediated.paths["q"].indirect, 0.8)
    assert abs(mediated.paths["q"].direct.estimate) < 0.3


def test_a_card_factor_changes_which_card_is_chosen():
    study = study_of("c card 2", BRIEF | {"task": "choose", "amount": 10}, outcome="chosen")
    plain, marked = (each.estimate for each in findings(simulate(study, 15, 1, 2)).answers[0].effect.means)
    assert (plain.low < 0.25 < plain.high, marked.low < 0.75 < marked.high) == (True, True)


def test_a_card_factor_changes_the_answers_under_its_article():
    reading = BRIEF | {"amount": 5, "items": [likert("credible")]}
    study = study_of("c card 2", reading, scale="credible")
    found = findings(simulate(study, 10, 1, 2))
    assert found.planned[0].unit == "cards"
    assert holds(found.answers[0].effect.test.contrast, 2)


@pytest.mark.parametrize(
    "plan",
    [{"outcome": "diversity"}, {"outcome": "share-chosen", "share_value": "sport"}],
    ids=lambda plan: plan["outcome"],
)
def test_which_articles_are_read_can_be_steered(plan):
    study = study_of("a between 2, b between 2", BRIEF | {"amount": 3, "cards": 20}, **plan)
    assert findings(simulate(study, 12, 1, 1)).answers[0].effect.test.contrast.estimate > 70


def test_a_column_of_a_table_of_stimuli_is_a_factor_once_a_hypothesis_names_it():
    stimuli = [{"name": f"s{n}", "text": "Text", "columns": {"Tone": ["dry", "warm"][n % 2]}} for n in range(12)]
    series = {"kind": "trial-series", "name": "judge", "stimuli": stimuli, "items": [likert("liked")]}
    plan = {"outcome": "scale", "scale": "liked", "hypotheses": [{"text": "Warmth pleases.", "term": "Tone"}]}
    study = make_study(steps=[CONSENT, series, *ENDING], conditions=[], groups=[{"name": "all"}], analysis=plan)
    found = findings(simulate(study, 8, 1, 2))
    assert (found.planned[0].unit, found.planned[0].articles) == ("trials", 12)
    assert holds(found.answers[0].effect.test.contrast, 2)


@pytest.mark.parametrize(("moved", "still"), [("articles_opened", "reading_time"), ("reading_time", "articles_opened")])
def test_under_a_clock_the_count_and_the_time_do_not_move_each_other(moved, still):
    study = study_of("u within 2", {"amount": 2, "cards": 2}, phases=2)
    cohort = simulate(study, 12, 1, 2, outcome=moved.replace("_", "-"))
    means = outcome_table(load(cohort)).groupby("u")[[moved, still]].mean()
    assert means.loc["q", moved] > 2 * means.loc["p", moved]
    assert means.loc["q", still] == pytest.approx(means.loc["p", still], rel=0.3)


def test_readers_use_the_controls_and_end_their_own_phase():
    study = study_of("a between 2", {"amount": 30, "reader_ends_after": 2})
    study.design["common"]["controls"] = ["topics", "less-like"]
    cohort = simulate(study, 6, 1)
    assert {"topic", "less-like"} <= set(ControlUse.objects.values_list("control", flat=True))
    assert set(load(cohort).steps.query("step == 'phase-1'")["ended_by"]) == {"reader"}


@pytest.mark.parametrize(
    ("planted", "message"),
    [
        ({"term": "b"}, "“b” is not a factor"),
        ({"term": "reason:source"}, "“reason” is not a factor .a, c., and a term can have only one moderator"),
        ({"outcome": "trust"}, "No step measures the outcome “trust”"),
        ({"term": "c"}, "“y” is not measured for each level of “c”"),
        ({"outcome": "stayed"}, "cannot be made to differ"),
    ],
)
def test_an_effect_that_the_design_cannot_show_is_refused_before_anything_runs(planted, message):
    study = study_of("a between 2, c card 2")
    with pytest.raises(SimulationError, match=message):
        simulate(study, 2, 1, 0.3, **planted)
    assert not study.cohorts.exists()


def test_the_command_and_the_page_take_a_term_and_an_outcome(client, owner):
    study, printed = study_of("a between 2, b between 2"), io.StringIO()
    call_command("simulate", "study", participants=1, effect=1, term="a:b", outcome="m", stdout=printed, verbosity=0)
    assert "scores on “m” where a is not “p”, more so where b is not “p”" in printed.getvalue()
    study.colleagues.add(owner)
    client.force_login(owner)
    asked = {"participants": 2, "seed": 1, "effect": 1, "term": "a:b", "outcome": "m"}
    client.post("/console/studies/study/dry-run/", asked)
    assert study.jobs.get().arguments == asked


def test_a_dry_run_that_is_under_way_or_was_cut_off_is_no_dataset():
    study = study_of("a between 2")
    seen = []

    def look(done, total):
        seen.append((study.reported_cohorts(), study.cohort("simulated")))

    finished = simulate(study, 2, 1, progress=look)
    assert seen == [([], None)]
    newer = simulate(study, 2, 2, progress=look)
    assert seen[1] == ([finished], finished)
    study.cohorts.filter(pk=newer.pk).update(state="open")  # as a power cut leaves it
    with pytest.raises(CommandError, match="no simulated data"):
        call_command("analyze", "study", "--simulated")
