from datetime import UTC, datetime

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies.console.builder import urls
from studies.lifecycle import preflight
from studies.models import Collection, Study
from studies.participation.cohorts import start_cohort
from studies.protocol import dump_protocol, from_design, load_protocol
from studies.protocol.reference import STEP_KINDS
from tests.support.studies import make_cohort, make_study
from tests.support.visitor import joined

ROOT = "/console/studies/study/"


class Form:
    """A page's main form as a browser would send it."""

    def __init__(self, client, path, response=None):
        self.client, self.path = client, path if path.startswith("/") else f"{ROOT}design/{path}/"
        self.response = response or client.get(self.path)
        self.page = lxml.html.fromstring(self.response.content.decode() or "<p>")
        self.text = " ".join(self.page.text_content().split())

    @property
    def values(self):
        values = {}
        for name, value in self.page.xpath("//form[@novalidate]")[0].form_values():
            values.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        return values

    def send(self, headers=None, **typed):
        return Form(self.client, self.path, self.client.post(self.path, self.values | typed, headers=headers))

    @property
    def saved(self):
        return self.response.status_code == 302

    def error_on(self, name):
        return self.page.xpath(f"normalize-space(//*[@id='div_id_{name}']//*[@class='invalid-feedback'])")


@pytest.fixture
def form(client, owner, collection):
    client.force_login(owner)
    return lambda path: Form(client, path)


@pytest.fixture
def study(owner):
    return make_study(owner=owner, time_zone="Europe/Rome")


def protocol(slug="study"):
    return Study.objects.get(slug=slug).protocol


def test_every_page_is_absent_for_an_outsider(client, study, outsider):
    client.force_login(outsider)
    for route in urls.design:
        path = str(route.pattern).replace("<slug:name>", "habits").replace("<slug:item>", "news_frequency")
        assert client.post(f"{ROOT}design/{path}".replace("<slug:kind>", "page")).status_code == 404, path
    assert client.get(ROOT).status_code == 404
    assert b"Phase swap" not in client.get("/console/").content
    assert b"(study)" not in client.get("/console/new/").content


def test_the_list_takes_as_many_queries_for_many_studies(client, form, owner, django_assert_num_queries):
    for number in range(4):
        make_cohort(slug=f"s{number}", owner=owner)
    with django_assert_num_queries(5):
        assert client.get("/console/").content.count(b"0 joined, 0 finished") == 4


@pytest.mark.parametrize("opened", [False, True])
def test_saving_any_page_untouched_changes_nothing(form, owner, opened):
    recruitment = {"opens": "2027-03-01T09:00:30+05:00", "source": "sona", "return_url": "https://x/?survey_code=X"}
    changes = {"owner": owner, "recruitment": recruitment, "links": [{"study": "demo", "label": "See: this"}]}
    make_cohort(**changes) if opened else make_study(**changes)
    pages = ["basics", "pool", "evidence", "recruitment", "analysis", "wording", "yaml", "groups", "conditions/plain"]
    pages += [f"steps/{name}" for name in ("consent", "phase-1", "habits", "habits/items/news_sources")]
    assert [page for page in pages if not form(page).send().saved] == []
    assert Study.objects.get().revision == 0


def test_every_kind_of_step_can_be_added_as_it_is_offered(form):
    form("/console/new/").send(start="nothing", slug="study", language="de")
    kinds = [kind for kind in STEP_KINDS if kind not in ("consent", "debrief", "finish")]
    assert all(form(f"new-step/{kind}").send().saved for kind in kinds)
    assert [step.kind for step in protocol().steps] == ["consent", *kinds, "debrief", "finish"]


@pytest.mark.parametrize(
    ("page", "typed", "field", "mend"),
    [
        ("steps/phase-1", {"amount": ""}, "amount", "needs an amount"),
        ("steps/phase-1", {"cards": "99"}, "cards", "less than or equal to 30"),
        ("steps/phase-1", {"name": "phase-2"}, "name", "give each its own name"),
        ("steps/phase-1", {"name": "two words"}, "name", "only letters"),
        ("steps/phase-1", {"ends_by": "date"}, "date", "needs a date"),
        ("steps/habits/new-item", {"text": "Q", "options": "One"}, "options", "at least two options"),
        ("steps/habits/new-item", {"text": "Q", "check": "attention", "accept": "9"}, "accept", "from 1 to 5"),
        ("conditions/explained", {"show": "bar"}, "show", "needs the ranker's own reasons"),
        ("recruitment", {"source": "panel"}, "id_parameter", "link parameter"),
        ("recruitment", {"opens": "2027-03-28T02:30"}, "opens", "may not exist"),
        ("wording", {"content": "Like {place}"}, "content", "it can use {article}"),
        ("evidence", {"background": "study"}, "study", "Name the study"),
    ],
)
def test_a_refused_form_keeps_the_typing_and_puts_the_mend_on_the_field(form, study, page, typed, field, mend):
    refused = form(page).send(**typed)
    assert mend in refused.error_on(field)
    assert {name: refused.values.get(name, [""])[0] for name in typed} == typed
    assert Study.objects.get().revision == 0


def test_the_second_of_two_editors_is_shown_the_first_ones_words_and_keeps_their_own(form, study):
    first, second = form("steps/consent"), form("steps/consent")
    assert first.send(title="First words").saved
    refused = second.send(title="Second words")
    assert "First words" in refused.text
    assert protocol().consent.title == "First words"
    assert refused.send().saved
    assert protocol().consent.title == "Second words"


def test_saving_again_after_a_conflict_keeps_a_colleagues_edit_to_other_fields(form, study):
    first, second = form("recruitment"), form("recruitment")
    assert first.send(source="prolific", cap="40", closes="2027-07-01T12:00").saved
    assert second.send(finished_code="DONE").send().saved
    recruitment = protocol().recruitment
    assert (recruitment.source, recruitment.cap, recruitment.finished_code) == ("prolific", 40, "DONE")
    assert recruitment.closes == datetime(2027, 7, 1, 10, tzinfo=UTC)

    first, second = form("steps/instructions"), form("steps/instructions")
    assert first.send(personal_link=[], text="Their\r\nlines").saved
    assert second.send(title="Mine").send().saved
    page = protocol().step("instructions")
    assert (page.title, page.text, page.personal_link) == ("Mine", "Their\nlines", False)


def test_saving_yaml_again_after_a_conflict_keeps_a_colleagues_steps_and_settings(form, study):
    editing = form("yaml")
    assert form("steps/consent").send(title="Their title").saved
    assert form("new-step/page").send(name="theirs").saved
    assert editing.send(yaml=editing.values["yaml"][0].replace("name: habits", "name: mine")).send().saved
    names = [step.name for step in protocol().steps]
    assert (protocol().consent.title, names[1], names[-3]) == ("Their title", "mine", "theirs")


def test_typing_into_a_step_that_was_removed_is_given_back(client, form, study):
    editing = form("steps/habits")
    client.post(f"{ROOT}design/steps/habits/change/", {"action": "remove", "revision": 0})
    assert "My long text" in editing.send(text="My long text").text


def test_a_double_click_on_a_button_acts_once(client, form, study):
    for _ in range(2):
        client.post(f"{ROOT}design/steps/phase-2/change/", {"action": "copy", "revision": 0})
    assert [phase.name for phase in protocol().phases] == ["phase-1", "phase-2", "phase-3"]


def test_dates_are_typed_in_the_studys_zone(form, study):
    form("recruitment").send(closes="2027-07-01T12:00")
    assert protocol().recruitment.closes == datetime(2027, 7, 1, 10, tzinfo=UTC)
    assert form("recruitment").values["closes"] == ["2027-07-01T12:00:00"]


def test_changing_a_questions_kind_drops_what_no_longer_applies(form, study):
    assert form("steps/final/items/trust_3").send(kind="text").saved
    item = next(item for item in protocol().step("final").items if item.name == "trust_3")
    assert (item.kind, item.options, item.scale, item.reverse) == ("text", [], None, False)


def test_changing_the_language_translates_the_untouched_texts(form, study):
    form("steps/consent").send(title="Mine")
    form("basics").send(language="it")
    italian = from_design("phase-swap-short", slug="s", collection="news", language="it")
    assert (protocol().consent.title, protocol().consent.text) == ("Mine", italian.consent.text)
    assert italian.consent.text != study.protocol.consent.text


def test_groups_are_renamed_removed_and_added_in_one_table(form, study):
    form("groups").send(**{"name-1": "", "name-2": "B", "name-3": "C", "order-3-2": "explained"})
    groups = [(group.name, group.order) for group in protocol().groups]
    assert groups == [("B", ["explained", "plain"]), ("C", ["plain", "explained"])]


def test_an_opened_study_offers_only_its_amendable_fields(form, owner):
    cohort = make_cohort(owner=owner)
    page = form("steps/phase-1")
    assert "amount" not in page.values
    assert "Fixed since the study opened" in page.text
    assert page.send(text="Enjoy.", amount="99").saved
    cohort.refresh_from_db()
    assert (cohort.version, cohort.protocol.step("phase-1").text) == (2, "Enjoy.")
    assert cohort.protocol.step("phase-1").amount == cohort.protocol_at(1).step("phase-1").amount


def test_the_sample_card_follows_the_typing_and_saves_nothing(form, study):
    typed = {"headers": {"HX-Request": "true"}, "sample": "popular", "popular": "<b>Loved</b> by {readers}"}
    assert "<b>Loved</b> by 4 people" in form("wording").send(**typed).text
    assert "by at least one person" in form("wording").send(**typed, min_readers=5).text
    assert Study.objects.get().revision == 0


def test_the_sample_card_of_trending_shows_its_own_reasons(form, study):
    typed = {"ranker": "trending", "explainer": "hybrid", "show": "both"}
    sample = form("conditions/explained").send(headers={"HX-Request": "true"}, **typed).text
    assert "Opened by 4 people straight after" in sample


def test_only_a_reworded_sentence_is_stored_until_it_is_cleared(form, study):
    form("wording").send(popular="Loved by {readers}")
    assert protocol().wording == {"popular": "Loved by {readers}"}
    form("wording").send(popular="")
    assert protocol().wording == {}


def test_a_preview_enters_the_site_as_the_chosen_group(client, form, study):
    link = client.post(f"{ROOT}design/preview/", {"group": "explained-first"}).url
    participant = joined(link).participant
    assert (participant.cohort.kind, participant.group) == ("preview", "explained-first")


def test_names_of_collections_and_categories_stay_text(form, study):
    Collection.objects.create(name="<i>x</i>")
    Collection.objects.get(name="news").articles.update(category="<i>y</i>")
    assert not form("basics").page.xpath("//i") + form("pool").page.xpath("//i")


def test_a_copy_has_its_own_seed_and_none_of_the_panels_codes(form, owner):
    original = make_study(owner=owner, recruitment={"source": "prolific", "finished_code": "C1"}).protocol
    assert form("/console/new/?copy=study").send(slug="copy").saved
    copy = protocol("copy")
    assert (copy.steps, copy.recruitment.source, copy.recruitment.finished_code) == (original.steps, "prolific", "")
    assert copy.seed != original.seed


def test_a_downloaded_protocol_can_be_uploaded_and_a_bad_one_is_refused(client, form, study):
    def upload(content):
        return form("/console/new/").send(start="file", slug="again", file=SimpleUploadedFile("s.yaml", content))

    assert "steps: this is required" in upload(b"title: T\ncollection: news").error_on("file")
    assert upload(client.get(f"{ROOT}design/protocol.yaml").content).saved
    assert dump_protocol(protocol("again")) == dump_protocol(protocol()).replace("slug: study", "slug: again")


def test_a_taken_link_name_is_refused_on_its_field(form, study):
    assert "is taken" in form("/console/new/").send(slug="study").error_on("slug")


def test_every_finding_links_to_a_page_that_exists(client, form, owner):
    study = make_study(
        owner=owner, recruitment={"source": "prolific"}, pool={"size": 3}, analysis={"outcome": "promotion"}
    )
    links = form("checks").page.xpath("//a/@href")
    assert len(links) == len(preflight.check(study, datetime.now(UTC))) >= 4
    assert {client.get(link).status_code for link in links} == {200}


def test_only_the_owner_deletes_a_draft(client, study, owner, colleague):
    study.colleagues.add(colleague)
    for user, left in ((colleague, 1), (owner, 0)):
        client.force_login(user)
        client.post(f"{ROOT}design/delete/")
        assert Study.objects.count() == left


def test_a_level_can_go_without_what_is_common_and_take_it_back(form, owner):
    make_study("placebo", owner=owner, common={"badge": "New", "only": "category is Sport"})
    level = "factors/reason/levels/none"
    assert form(level).send(emptied=["badge", "only", "parts"]).saved
    assert form(level).send(label="Bare").saved
    bare, real = protocol().condition("none"), protocol().condition("real")
    assert (bare.badge, bare.only, bare.parts, real.badge, real.only) == ("", [], [], "New", ["category is Sport"])
    assert load_protocol(dump_protocol(protocol())) == protocol()
    assert form(level).send(emptied=["badge"], badge="Old").saved
    again = protocol().condition("none")
    assert (again.badge, again.only, again.parts) == ("Old", real.only, real.parts)


def test_a_new_factors_levels_can_be_typed_in_any_words(form, study):
    assert form("new-factor").send(name="Qualität", varies="card", levels="Fox (right)\nCNN\n左派").saved
    factor = protocol().factors[-1]
    assert [(level.name, level.label) for level in factor.levels] == [
        ("fox-right", "Fox (right)"),
        ("CNN", ""),
        ("level-3", "左派"),
    ]
    assert "Unknown" not in form("factors/qualitat/levels/CNN").text


def test_an_open_study_of_format_1_is_amended_by_yaml_that_states_no_format(form, owner):
    written = "slug: study\ntitle: Old\ncollection: news\nsteps: [{kind: consent, name: consent}]"
    study = Study.objects.create(slug="study", owner=owner, design=load_protocol(written, 1).as_json())
    start_cohort(study, "real", datetime.now(UTC))
    assert form("yaml").send(yaml=written.replace("Old", "New")).saved
    assert (protocol().title, protocol().analysis.log_scale) == ("New", True)
