from collections import Counter

import pytest
from django.utils import timezone

from studies.lifecycle import preflight
from studies.models import Article, Exposure, Study
from studies.models.progress import Trial, TrialAnswer
from studies.newsroom.curation import edit_articles
from studies.simulation import simulate
from tests.support.exports import frames
from tests.support.studies import SIMULATED, cohort_with
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

TRUE = {"name": "true", "text": "Is this true?", "options": ["No", "Yes"], "scale": "belief"}
TABLE = [{"name": f"s{n}", "title": f"Claim {n}", "columns": {"Is fake": "yes" if n % 2 else "no"}} for n in range(6)]
LIKES = {
    "name": "likes",
    "varies": "card",
    "levels": [
        {"name": "few", "badge": "{n} likes", "draw": {"n": [2, 9]}},
        {"name": "many", "badge": "{n} likes", "draw": {"n": [3000, 9000]}},
    ],
}


def series(factors=(LIKES,), **fields):
    step = {"kind": "trial-series", "name": "series", "items": [TRUE], **fields}
    return cohort_with(step, factors=list(factors), conditions=[], evidence=SIMULATED)


def sides(visitor):
    return [" ".join(side.text_content().split()) for side in visitor.page.xpath("//*[@data-stimulus]")]


def test_every_stimulus_comes_once_and_is_exported_with_the_level_and_draw_that_were_seen():
    cohort = series(stimuli=TABLE, items=[TRUE, TRUE | {"name": "sure", "text": "{n}?", "when": "is_fake is yes"}])
    visitor, seen = joined(), []
    while visitor.step == "series":
        assert sides(visitor) == sides(visitor.get())
        seen += sides(visitor)
        visitor.answer()
    tables = frames(cohort)
    trials, answers = tables["trials"], tables["trial_answers"]
    assert seen == [
        f"{n:,} likes Claim {name[1]}" for n, name in zip(trials["draw_n"], trials["stimulus"], strict=True)
    ]
    assert sorted(trials["stimulus"]) == [f"s{n}" for n in range(6)]
    assert [int(n) > 9 for n in trials["draw_n"]] == [level == "many" for level in trials["likes"]]
    assert Counter(trials["likes"]) == {"few": 3, "many": 3}
    assert list(answers.loc[answers["item"] == "true", "likes"]) == list(trials["likes"])
    assert list(answers.loc[answers["item"] == "sure", "stimulus_is_fake"]) == ["yes"] * 3


def test_a_trial_is_recorded_only_when_shown_and_an_answer_never_lands_on_another():
    series(stimuli=TABLE, factors=[])
    visitor = joined()
    first, changed = visitor.form(**{"q-true": 1}), visitor.form(**{"q-true": 2})
    assert "1 of 6" in visitor.submit().text
    assert "not saved" not in visitor.send(first).send(first).text
    assert "its answers were not saved" in visitor.send(changed).text
    assert (Trial.objects.count(), list(TrialAnswer.objects.values_list("ordinal", "number"))) == (2, [(1, 1)])


def test_the_tables_pairs_stay_together_on_random_sides_and_a_preference_is_required():
    paired = [each | {"pair": str(n % 3)} for n, each in enumerate(TABLE)]
    series(stimuli=paired, shows="two", preference="Which?", items=[], factors=[])
    assert "Choose" in joined().submit().text
    for _ in range(8):
        joined().go_to("debrief")
    answered = Trial.objects.exclude(answered_at=None).order_by("id")
    pairs = list(zip(answered[::2], answered[1::2], strict=True))
    assert {int(a.stimulus[1]) - int(b.stimulus[1]) for a, b in pairs} == {3, -3}
    assert {(a.preferred, b.preferred) for a, b in pairs} == {(True, False)}


def test_a_live_card_stands_beside_itself_in_the_other_level_and_cannot_be_opened():
    series(source="cards", shows="one-twice", trials=4, preference="Which?")
    visitor = joined()
    assert (len(visitor.cards), len(set(visitor.cards)), visitor.links) == (2, 1, [])
    assert visitor.get(f"/s/study/read/{Exposure.objects.first().pk}/").step == "series"
    visitor.answer().answer().answer().answer()
    firsts, seconds = (Trial.objects.filter(side=side).order_by("id") for side in (1, 2))
    assert Counter(trial.levels["likes"] for trial in firsts) == {"few": 2, "many": 2}
    assert all(a.levels != b.levels and a.stimulus == b.stimulus for a, b in zip(firsts, seconds, strict=True))
    assert (len({trial.stimulus for trial in firsts}), visitor.step) == (4, "debrief")


def test_a_card_that_is_taken_down_is_replaced():
    cohort = series(source="cards", trials=1)
    visitor = joined()
    [gone] = visitor.cards
    Article.objects.filter(pk=gone).update(state="retracted")
    type(cohort).objects.update(epoch=1)
    assert visitor.get().cards not in ([], [gone])
    assert visitor.answer().step == "debrief"


@pytest.mark.parametrize(("answer", "kept"), [({"q-true": 1}, 1), ({"q-true": 9}, 0)])
def test_an_answer_about_a_card_that_was_taken_down_meanwhile_is_kept_or_refused_without_showing_it(answer, kept):
    cohort = series(source="cards", trials=2)
    visitor = joined()
    gone = Article.objects.get(pk=visitor.cards[0])
    edit_articles(cohort.collection, [gone.pk], {"state": "retracted"}, "owner", timezone.now())
    assert visitor.submit(**answer).cards and gone.title not in visitor.text
    assert (TrialAnswer.objects.count(), "out of date" in visitor.text) == (kept, not kept)


def test_a_dry_run_takes_every_new_kind_of_step_and_question():
    slider, ranking = TRUE | {"name": "s", "kind": "slider"}, TRUE | {"name": "r", "kind": "ranking", "scale": None}
    cohort_with(
        {"kind": "questionnaire", "name": "ask", "items": [slider, ranking, TRUE | {"when": "s is above 50"}]},
        {"kind": "daily-questions", "name": "diary", "items": [TRUE]},
        {"kind": "reading", "name": "read", "ends_by": "days", "amount": 2},
        {"kind": "trial-series", "name": "table", "items": [slider], "stimuli": TABLE},
        {"kind": "trial-series", "name": "cards", "source": "cards", "shows": "two", "preference": "Which?"},
        {"kind": "outside-survey", "name": "out", "address": "https://survey.example/", "return_code": "ok"},
        factors=[LIKES],
    )
    tables = frames(simulate(Study.objects.get(), participants=6, seed=1))
    assert set(tables["trials"]["step"]) == {"table", "cards"}
    assert tables["daily_answers"]["day"].max() > 1
    assert "finished" in set(tables["participants"]["status"])


def problems(cohort):
    return " ".join(each.problem for each in preflight.check(cohort.study, timezone.now()))


def test_a_label_follows_its_rule_over_a_tables_columns_and_the_debrief_says_that_they_were_prepared():
    warned = {"badge": "Disputed", "badge_when": "is_fake is yes", "byline": "By {author}"}
    table = [TABLE[0] | {"columns": {"Is fake": "no", "Author": "Ann"}}, TABLE[1]]
    cohort = cohort_with(
        {"kind": "trial-series", "name": "series", "items": [TRUE], "stimuli": table, "shuffle": False},
        condition=warned,
    )
    visitor = joined()
    assert (sides(visitor), sides(visitor.answer())) == (["Claim 0 By Ann"], ["Disputed Claim 1"])
    assert "They may be invented" in visitor.answer().text
    assert list(frames(cohort, ["trials"])["trials"]["badge_text"]) == ["", "Disputed"]
    assert "no field" not in problems(cohort)
    assert "“author”, which is empty for 1 of 2 trial items" in problems(cohort)


def test_a_drawn_number_reads_alike_in_a_question_and_still_compares_as_a_number():
    asked = TRUE | {"text": "Is {n} many?", "when": "n is above 100"}
    series(stimuli=TABLE[:2], items=[TRUE | {"name": "first"}, asked])
    visitor = joined()
    pages = visitor.text + visitor.answer().text
    [many] = [trial.draws["n"] for trial in Trial.objects.all() if trial.levels["likes"] == "many"]
    assert (f"Is {many:,} many?" in pages, pages.count("many?")) == (True, 1)


def test_an_answer_about_a_pair_is_exported_beside_both_sides():
    cohort = series(stimuli=TABLE, shows="two")
    visitor, seen = joined(), []
    while visitor.step == "series":
        seen.append(sides(visitor))
        visitor.answer()
    rows = frames(cohort, ["trial_answers"])["trial_answers"].to_dict("records")
    assert seen == [
        [f"{at.upper()} {row[f'draw_n_{at}']:,} likes Claim {row[f'stimulus_{at}'][1]}" for at in "ab"] for row in rows
    ]
    assert [row["likes_a"] == "many" for row in rows] == [row["draw_n_a"] > 9 for row in rows]
    assert {row["condition"] for row in rows} == {"all"}


def test_a_factor_that_a_table_cannot_show_is_warned_of():
    pictures = {"name": "picture", "varies": "card", "levels": [{"name": "with"}, {"name": "without", "parts": []}]}
    step = {"kind": "trial-series", "name": "series", "items": [TRUE], "stimuli": TABLE}
    plan = {"outcome": "scale", "scale": "belief"}
    found = problems(cohort_with(step, factors=[pictures, LIKES], conditions=[], analysis=plan))
    assert ("“picture” changes nothing" in found, "“likes” changes nothing" in found) == (True, False)


def test_a_levels_one_value_is_a_field_of_later_pages():
    levels = [{"name": "human", "draw": {"who": "an editor"}}, {"name": "ai", "draw": {"who": "an algorithm"}}]
    told = {"kind": "page", "name": "told", "text": "Picked by {who}."}
    cohort = cohort_with(told, factors=[{"name": "agent", "levels": levels}], conditions=[])
    for visitor in (joined(), joined()):
        who = "an editor" if visitor.participant.group == "human" else "an algorithm"
        assert f"Picked by {who}." in visitor.text
    assert "“told”" not in problems(cohort)
    assert "no difference" not in problems(cohort)
