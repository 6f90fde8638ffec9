import gettext
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.utils import timezone, translation

from studies.participation.cards.wording import Wording
from studies.participation.rendering import day, moment
from studies.protocol import DESIGNS, from_design
from studies.protocol.designs import translate
from studies.protocol.own_texts import own_texts
from studies.protocol.styles import STYLES
from tests.support.studies import SIMULATED, make_cohort, make_study
from tests.support.visitor import Visitor, joined

ROOT = Path(__file__).parents[3]


def paragraphs(protocol):
    return {paragraph for own in own_texts(protocol) for paragraph in own.text.split("\n\n")}


@pytest.mark.parametrize("language", ["de", "it"])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_paragraph_of_a_design_is_translated_and_comes_back(design, language):
    english = from_design(design, slug="s", collection="c", seed=1)
    translated = from_design(design, slug="s", collection="c", seed=1, language=language)
    assert not paragraphs(english) & paragraphs(translated)
    assert translate(translated, "en") == english


@pytest.mark.parametrize("language", ["de", "it"])
def test_every_message_of_the_participants_pages_is_in_the_compiled_catalogue(language):
    with (ROOT / f"studies/locale/{language}/LC_MESSAGES/django.mo").open("rb") as compiled:
        catalogue = gettext.GNUTranslations(compiled)
    pages = "".join(path.read_text() for path in (ROOT / "templates/participation").rglob("*.html"))
    code = "".join(path.read_text() for path in (ROOT / "studies/participation").rglob("*.py"))
    messages = {message for _, message in re.findall(r"""\b_\((["'])(.+?)\1""", pages)}
    messages |= set(re.findall(r'\b(?:_|gettext_noop)\("(.+?)"\)', code)) | {style.label for style in STYLES.values()}
    assert len(messages) > 100
    untranslated = {message for message in messages if message not in catalogue._catalog}
    assert untranslated == set()


def test_a_german_study_is_german_down_to_its_explanations_and_errors(collection):
    make_cohort("placement", language="de", evidence=SIMULATED)
    visitor = joined()
    assert "Wählen Sie mindestens 1 Thema." in visitor.submit().text
    visitor.go_to("phase-1")
    assert visitor.page.get("lang") == "de"
    assert any("„Headline" in text or "gelesen" in text for text in visitor.explanations)
    assert not any("read" in text for text in visitor.explanations)
    assert "There is no such page" in visitor.get("/s/none/").text


def test_a_right_to_left_headline_keeps_its_direction_inside_a_sentence():
    protocol = from_design("placement", slug="s", collection="c")
    reason = {"path": "content", "count": 1, "article": 1}
    assert Wording(protocol, {1: "خبر 12"}).sentences([reason]) == "Similar to “\u2068خبر 12\u2069”, which you read."


@pytest.mark.parametrize("path", ["/s/study/back/wrong/", "/s/study/no-such-page/"])
def test_a_bad_link_is_explained_in_the_studys_language(collection, path):
    make_cohort("placement", language="it")
    visitor = Visitor(path)
    assert (visitor.response.status_code, visitor.page.get("lang")) == (404, "it")
    assert "Check that" not in visitor.text


def test_a_form_without_cookies_or_sent_too_late_is_explained_in_the_studys_language(collection):
    make_cohort("phase-swap-short", language="de")
    visitor = Visitor()
    address, fields = visitor.form()
    assert visitor.send((address, fields | {"arrival": "spoilt"})).response.status_code == 400
    assert visitor.page.get("lang") == "de"
    visitor.client.cookies.clear()
    assert (visitor.send((address, fields)).response.status_code, visitor.page.get("lang")) == (403, "de")


def test_a_drafts_link_gives_nothing_away_and_follows_the_browser(collection):
    make_study(language="de")
    assert Visitor().page.get("lang") == "en"
    assert Visitor().get(headers={"Accept-Language": "it"}).page.get("lang") == "it"


def test_italian_dates_have_a_small_month_and_need_no_article():
    when = datetime(2027, 1, 8, 9, tzinfo=UTC)
    with translation.override("it"), timezone.override(UTC):
        assert (day(when), moment(when)) == ("8 gennaio 2027", "venerdì 8 gennaio, 09:00 UTC")
