import json
import re
import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from studies.exports.snapshot import snapshot_of
from studies.exports.tables import TABLES, tables_of
from studies.exports.tables.reading import read_table
from studies.models import Article, Exposure
from studies.participation.cohorts import start_cohort
from studies.participation.erasure import erase
from studies.participation.joining import Arrival, join
from tests.support.exports import frames
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined


def test_a_rating_says_whose_it_is_and_of_what(cohort, take_part):
    participant = take_part()
    [rating] = frames(cohort, ["ratings"])["ratings"].to_dict("records")
    card = participant.clicks.get().exposure
    assert {
        "exposure": card.pk,
        "participant": participant.code,
        "group": participant.group,
        "step": "read",
        "period": 1,
        "condition": "only",
        "article": card.article_id,
        "title": card.article.title,
        "slot": 1,
        "value": 3,
        "points": 3,
        "time": card.time,
        "cohort": "real",
    }.items() <= rating.items()


def test_exposures_know_their_clicks_and_steps_their_cards(cohort, take_part):
    take_part(opens=2)
    tables = frames(cohort)
    exposures = tables["exposures"]
    assert sorted(exposures.loc[exposures["clicked"], "exposure"]) == sorted(tables["clicks"]["exposure"])
    assert dict(zip(tables["steps"]["step"], tables["steps"]["cards"], strict=True)) == {"ask": 0, "read": 4}
    assert set(tables["articles"]["article"]) == set(exposures["article"])


@pytest.mark.parametrize(("order", "shown"), [("explanation-first", [True, True]), ("article-first", [False, False])])
def test_a_trial_counts_as_shown_only_once_its_explanation_is_rated(collection, order, shown):
    task = {
        "kind": "paired-rating",
        "name": "pairs",
        "question": "Likely?",
        "actual_question": "Liked?",
        "order": order,
    }
    task |= {"labels": ["No", "Yes"], "styles": ["feature"], "trials_per_style": 4}
    cohort = cohort_with(reading(ends_by="articles", amount=3, condition="only"), task)
    joined().go_to("pairs").answer().answer()
    assert Exposure.objects.filter(step="pairs", shown=True).count() == 4
    tables = frames(cohort, ["exposures", "ratings"])
    trials, cards = (tables["exposures"].query(f"step {test} 'pairs'") for test in ("==", "!="))
    assert trials["shown"].tolist() == [*shown, False, False]
    assert tables["ratings"].query("step == 'pairs'")["shown"].tolist() == shown
    on_cards = Exposure.objects.filter(style="", shown=True).values_list("id", flat=True)
    assert set(cards.loc[cards["shown"], "exposure"]) == set(on_cards) != set()


def test_answers_come_long_with_scores_and_wide_as_given(cohort, take_part):
    take_part("Fine", sources=[2])
    take_part()
    join(cohort, Arrival(), timezone.now())
    tables = frames(cohort, ["answers", "questionnaires"])
    bored = tables["answers"].query("item == 'bored'").iloc[0]
    assert (bored["number"], bored["score"], bored["text"], bored["scale"]) == (1, 3, "Non", "fun")
    wide = tables["questionnaires"].drop(columns=["participant", "group", "cohort"]).astype(object)
    assert wide.where(wide.notna(), None).to_numpy().tolist() == [
        ["Fine", -2.5, 1, False, True],
        ["", -2.5, 1, False, False],
        ["", None, None, None, None],
    ]


def test_awkward_item_names_become_distinct_columns_that_stata_accepts(collection):
    names = ["a-b", "a_b", "A_B", "x" * 40, "x" * 39]
    items = [{"name": name, "kind": "text", "text": "?"} for name in names]
    protocol = cohort_with({"kind": "questionnaire", "name": "1st", "items": items}).protocol
    columns = [column.name for column in tables_of(protocol)["questionnaires"].own_columns[2:]]
    assert len(set(columns)) == 5
    assert all(re.fullmatch(r"[a-z]\w{0,31}", name) for name in columns)


def test_an_erased_reader_leaves_only_counts(cohort, take_part):
    leaver, stayer = take_part(), take_part()
    erase(leaver)
    tables = frames(cohort)
    assert not any(leaver.code in table.to_csv() for table in tables.values())
    assert json.loads(tables["study"]["erasures_by_group"][0]) == {leaver.group: 1, stayer.group: 0}
    assert tables["assignments"]["erased"].tolist() == [True, False]


def test_another_cohort_has_none_of_the_rows_but_the_same_columns_and_types(cohort, take_part):
    take_part()
    real, pilot = frames(cohort), frames(start_cohort(cohort.study, "pilot", timezone.now()))
    assert {name for name, table in pilot.items() if len(table)} == {"study"}
    assert all(pilot[name].dtypes.equals(real[name].dtypes) for name in real)


def test_revisions_keep_what_was_shown_but_not_a_text_that_was_taken_down(cohort, take_part):
    article = take_part().clicks.get().article
    for title, days in (("Before the study", -1), ("As shown", 1)):
        when = timezone.now() + timedelta(days=days)
        article.revisions.create(replaced_at=when, title=title, body="Old text", state="visible")
    assert frames(cohort)["revisions"][["title", "body"]].to_numpy().tolist() == [["As shown", "Old text"]]
    Article.objects.update(state="retracted")
    tables = frames(cohort)
    assert {*tables["revisions"]["body"], *tables["articles"]["body"]} == {""}


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_blocks_nor_sees_a_participant_who_arrives_during_it(cohort, take_part):
    def arrive():
        take_part()
        connection.close()

    take_part()
    with snapshot_of(cohort) as snapshot:
        meanwhile = threading.Thread(target=arrive)
        meanwhile.start()
        meanwhile.join(10)
        assert cohort.clicks.count() == 2
        assert [len(read_table(snapshot, TABLES[name])) for name in ("participants", "clicks", "ratings")] == [1, 1, 1]
