import pytest

from studies.models import Answer, Cohort
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

OPTIONS = ["Low", "Middle", "High"]


def likert(name, **fields):
    return {"name": name, "text": f"Text of {name}", "options": OPTIONS, **fields}


def questionnaire(*items, **fields):
    return {"kind": "questionnaire", "name": "ask", "items": list(items), **fields}


def asked(visitor):
    return [name.removeprefix("q-") for name in visitor.page.xpath("//fieldset/@id")]


def test_every_kind_of_answer_is_stored_once():
    number, text = {"name": "n", "kind": "number", "text": "N?"}, {"name": "step", "kind": "text", "text": "T?"}
    cohort_with(questionnaire(likert("l"), likert("m", kind="multiple"), number, text, likert("o", required=False)))
    visitor = joined()
    form = visitor.form(**{"q-l": 2, "q-m": [1, 3], "q-n": 0, "q-step": "=1+1"})
    visitor.send(form).send(form)
    assert list(Answer.objects.order_by("id").values_list("item", "number", "text")) == [
        ("l", 2, "Middle"),
        ("m", 1, "Low"),
        ("m", 3, "High"),
        ("n", 0, ""),
        ("step", None, "=1+1"),
        ("o", None, ""),
    ]


def test_a_refused_form_names_the_question_and_keeps_the_other_answers():
    cohort_with(questionnaire(likert("a"), likert("b")))
    visitor = joined().submit(**{"q-a": 3})
    assert visitor.page.xpath("//*[@role='alert']//a/text()") == ["Text of b"]
    assert visitor.page.xpath("//input[@checked]/@value") == ["3"]
    assert not Answer.objects.exists()


def test_shuffling_is_each_participants_own_and_keeps_a_grid_together():
    items = [likert(f"g{n}", grid="Grid") for n in range(3)] + [likert(f"s{n}") for n in range(8)]
    cohort_with(questionnaire(*items, shuffle=True))
    one, other = joined(), joined()
    order = asked(one)
    assert asked(one.get()) == order != asked(other)
    assert "ggg" in "".join(name[0] for name in order)


def test_items_are_asked_only_after_their_conditions():
    cohort_with(
        reading(ends_by="articles"),
        questionnaire(likert("all"), likert("here", conditions=["only"]), likert("there", conditions=["other"])),
        conditions=[{"name": "only"}, {"name": "other"}],
    )
    visitor = joined().read()
    assert asked(visitor) == ["all", "here"]
    visitor.answer()
    assert set(Answer.objects.values_list("period", "condition")) == {(1, "only")}


def test_a_failed_attention_check_is_recorded_and_does_not_end_the_study():
    cohort_with(questionnaire(likert("check", check="attention", accept=[3])))
    participant = joined().answer().participant
    assert (participant.failed_checks, participant.status, Answer.objects.get().passed) == (1, "finished", False)


def test_an_answer_names_the_version_that_its_page_showed():
    cohort = cohort_with(questionnaire(likert("a")))
    visitor = joined()
    amended = cohort.protocol.as_json()
    amended["steps"][1]["items"][0]["options"] = ["Bad", "Fair", "Good"]
    cohort.versions.create(number=2, design=amended, created_at=cohort.started_at)
    Cohort.objects.update(version=2)
    visitor.answer()
    joined().answer()
    assert list(Answer.objects.order_by("id").values_list("version", "text")) == [(1, "Low"), (2, "Bad")]
