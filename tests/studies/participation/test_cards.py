"""What a card says is true, and a researcher's own words go where they were meant to."""

from collections import Counter
from dataclasses import replace

import pytest
from django.utils import timezone, translation

import recommender
from recommender import ReasonKind
from studies.lifecycle.preflight import cards as card_checks
from studies.models import Article, Cohort, Exposure, ProtocolVersion
from studies.models.progress import ArticleAnswer
from studies.newsroom.curation import edit_articles
from studies.participation.cards.decks import Deck
from studies.participation.cards.disclosure import disclosures
from studies.participation.cards.sample_cards import sample_card_html
from studies.participation.cards.stories import as_story
from studies.participation.cards.wording import Wording
from studies.protocol import Protocol, from_design
from tests.support.exports import frames
from tests.support.studies import CONSENT, ENDING, SIMULATED, cohort_with, reading
from tests.support.visitor import joined

pytestmark = pytest.mark.usefixtures("collection")

ENDORSED = "{n} people recommend this"
ENDORSEMENT = {
    "name": "endorsement",
    "varies": "card",
    "levels": [
        {"name": "few", "badge": ENDORSED, "draw": {"n": [2, 40]}},
        {"name": "many", "badge": ENDORSED, "draw": {"n": [3000, 15000]}},
    ],
}
HALF = {"name": "reason", "varies": "card", "levels": [{"name": "off", "show": "none"}, {"name": "on"}]}
SIDE = {
    "kind": "questionnaire",
    "name": "about",
    "items": [{"name": "side", "kind": "single", "text": "Side?", "options": ["for", "against"]}],
}


def protocol_with(*factors, **changes):
    steps = [CONSENT, reading(), *ENDING]
    return Protocol(slug="s", title="S", collection="news", steps=steps, factors=list(factors), **changes)


def texts(visitor, attribute):
    return [card.xpath(f"string(.//*[@{attribute}])").strip() for card in visitor.page.xpath("//article")]


def edit(collection, article, **changes):
    edit_articles(collection, [article], changes, "editor", timezone.now())


def test_card_factors_stay_in_equal_numbers_across_refills_and_reach_the_export():
    cohort = cohort_with(reading(cards=8), factors=[ENDORSEMENT, HALF])
    visitor, seen = joined(), {}
    for slot in (1, 1, 5, 8):
        badges, explained = texts(visitor, "data-badge"), map(bool, texts(visitor, "data-explanation"))
        cards = list(zip(badges, explained, strict=True))
        assert set(Counter(("," in badge, shown) for badge, shown in cards).values()) == {2}
        seen |= zip(map(int, visitor.page.xpath("//article/@data-exposure")), cards, strict=True)
        visitor.read(slot)
    tables = frames(cohort)
    rows = tables["exposures"].set_index("exposure")
    for exposure, (badge, shown) in seen.items():
        row = rows.loc[exposure]
        assert (row.badge_text, row.shown, row.reason) == (badge, shown, "on" if shown else "off")
        assert (badge, row.endorsement) == (ENDORSED.format(n=f"{row.draw_n:,}"), "many" if row.draw_n > 40 else "few")
    assert list(tables["clicks"].endorsement) == list(rows.endorsement[tables["clicks"].exposure])


@pytest.mark.parametrize(("sizes", "cards"), [((2, 2), 10), ((3, 3), 6), ((2, 3), 10), ((2, 2, 2), 4), ((3,), 10)])
def test_every_level_is_even_on_a_list_and_as_likely_in_every_slot(sizes, cards):
    factors = [
        {"name": f"f{n}", "varies": "card", "levels": [{"name": f"l{level}"} for level in range(size)]}
        for n, size in enumerate(sizes)
    ]
    protocol = protocol_with(*factors)
    deck = Deck(protocol, protocol.conditions[0])
    lists = [deck.deal(cards, [], seed) for seed in range(300)]
    for place, size in enumerate(sizes):
        for dealt in lists:
            assert set(Counter(cell[place] for cell in dealt).values()) <= {cards // size, -(-cards // size)}
        for slot in (0, -1):
            assert sum(dealt[slot][place] == "l0" for dealt in lists) / 300 == pytest.approx(1 / size, abs=0.09)


def test_a_placebo_is_on_exactly_the_cards_that_would_have_the_real_explanation():
    levels = [{"name": "placebo", "says": "Picked for you."}, {"name": "real", "explainer": "content"}]
    cohort = cohort_with(
        reading(),
        conditions=[],
        groups=[{"name": "all"}],
        factors=[{"name": "reason", "levels": levels}],
        common={"ranker": "newest"},
    )
    visitors = [joined().read().submit(action="more") for _ in range(4)]
    assert len({tuple(map(bool, texts(visitor, "data-explanation"))) for visitor in visitors}) == 1
    assert 0 < len(visitors[0].explanations) < 10
    shown = frames(cohort)["exposures"].query("shown")
    assert set(zip(shown.reason, shown.explanation_author, shown.explanation_kind, strict=True)) == {
        ("placebo", "researcher", "researcher"),
        ("real", "computed", "content"),
    }


def test_own_texts_take_columns_answers_and_facts_and_stay_text():
    Article.objects.update(columns={"editor_note": "<i>Good</i> {side}"}, source="Wire")
    condition = {"says": "{Editor note} for {side}: {explanation}", "byline": "{source}", "ranker": "random"}
    cohort_with(SIDE, reading(), condition=condition)
    visitor = joined().answer(**{"q-side": "2"})
    assert set(visitor.explanations) == {"<i>Good</i> {side} for against: Picked at random."}
    assert texts(visitor, "data-byline") == ["Wire"] * 10
    assert texts(visitor.open(), "data-byline") == ["Wire"]


def test_a_text_with_an_empty_field_is_left_out_and_rules_choose_the_cards():
    Article.objects.filter(category="Sport").update(columns={"sponsor": "Acme", "side": "against"})
    condition = {"ranker": "newest", "byline": "Paid for by {sponsor}", "show_when": "side is {side}"}
    cohort_with(SIDE, reading(), condition=condition | {"badge": "Top", "badge_when": "slot is 1"})
    Article.objects.exclude(category="Sport").update(columns={"side": "for"})
    visitor = joined().answer(**{"q-side": "2"})
    is_sport = [Article.objects.get(pk=article).category == "Sport" for article in visitor.cards]
    assert texts(visitor, "data-byline") == ["Paid for by Acme" if sport else "" for sport in is_sport]
    assert list(map(bool, texts(visitor, "data-explanation"))) == is_sport
    assert texts(visitor, "data-badge") == ["Top"] + [""] * 9


def test_a_drawn_count_has_the_separators_of_the_language_and_a_year_has_none():
    condition = {"badge": "{n} seit {since}", "draw": {"n": [12345, 12345], "since": [1999, 1999]}}
    cohort_with(reading(), condition=condition, language="de")
    assert set(texts(joined(), "data-badge")) == {"12.345 seit 1999"}


def test_a_condition_chooses_its_parts_and_its_own_wording():
    condition = {"ranker": "random", "parts": [], "wording": {"chance": "A lucky dip."}, "placement": "beside-picture"}
    cohort_with(reading(), condition=condition, wording={"chance": "The study's."})
    visitor = joined()
    assert visitor.explanations == ["A lucky dip."] * 10
    assert not visitor.page.xpath("//article//*[@class='kicker' or @class='summary' or @class='tile']")
    assert set(Exposure.objects.values_list("author", flat=True)) == {"reworded"}


def test_why_these_tells_nothing_of_a_card_whose_reasons_are_hidden():
    cohort_with(reading(), condition={"ranker": "trending", "show": "bar"}, factors=[HALF], evidence=SIMULATED)
    assert len(joined().read().get("/s/study/why/").page.xpath("//tbody")) == 5


def test_the_sentence_beside_a_bar_gives_its_largest_reason_and_the_legend_folds_the_smallest():
    condition = {"ranker": "trending", "show": "both", "after_click": "rerank"}
    cohort = cohort_with({"kind": "interests", "name": "interests"}, reading(), condition=condition, evidence=SIMULATED)
    visitor = joined().submit(interests=["Sport"]).read().read()
    wording = Wording(cohort.protocol, dict(Article.objects.values_list("id", "title")))
    for exposure in Exposure.objects.filter(display="both"):
        assert exposure.text == wording.sentences([max(exposure.evidence, key=lambda each: each["contribution"])])
    assert Exposure.objects.filter(display="both", text="You chose Sport as an interest.").exists()
    assert max(len(legend) for legend in visitor.page.xpath("//*[@data-explanation]/ul")) <= 4
    assert visitor.page.xpath("//details[@class='folded']//li")


def test_a_plug_in_words_its_own_reason_and_an_undeclared_one_is_named(monkeypatch):
    kind = ReasonKind("long", "Long read", "Takes {minutes} minutes.", "#123456")
    plug_in = replace(recommender.rankers()["random"], reason_kinds=(kind,))
    monkeypatch.setattr(recommender, "rankers", lambda: {"ours": plug_in})
    wording = Wording(Protocol.model_construct(), {})
    assert wording.sentences([{"path": "long", "count": 0, "facts": {"minutes": "12"}}]) == "Takes 12 minutes."
    assert wording.sentences([{"path": "editors_pick", "count": 0}]) == "Editors pick."


def test_a_taken_down_headline_leaves_other_cards_and_the_download(collection):
    cohort_with(reading(), condition={"ranker": "keywords", "explainer": "content", "after_click": "rerank"})
    visitor = joined()
    article = Article.objects.get(pk=visitor.cards[0])
    assert article.title in visitor.read().text
    edit(collection, article.pk, state="retracted")
    assert article.title not in visitor.get().text
    assert "…" not in visitor.text
    assert "Similar to an earlier story, which you read." in visitor.explanations
    assert article.title not in visitor.client.get("/s/study/you/data.json").content.decode()
    assert visitor.get().page.xpath("//@data-exposure") == visitor.get().page.xpath("//@data-exposure")


def test_a_taken_down_headline_leaves_a_trial_that_was_drawn_before(collection):
    task = {"kind": "style-rating", "name": "styles", "question": "Good?", "labels": ["No", "Yes"], "paths": ["ACA"]}
    cohort_with(reading(ends_by="articles", amount=1, condition="only"), task)
    visitor = joined()
    article = Article.objects.get(pk=visitor.cards[0])
    assert article.title in visitor.go_to("styles").explanations[0]
    edit(collection, article.pk, state="retracted")
    [explanation] = visitor.get().explanations
    assert explanation.endswith("after you read an earlier story.")
    assert Exposure.objects.filter(text=explanation).exists()


def test_amended_wording_replaces_the_whole_list_and_another_amendment_leaves_it():
    cohort = cohort_with(reading(), condition={"ranker": "random"})
    visitor = joined()

    def amend(number, **changes):
        design = cohort.protocol.as_json() | changes
        ProtocolVersion.objects.create(cohort=cohort, number=number, design=design, created_at=timezone.now())
        Cohort.objects.update(version=number)

    amend(2, contact="Ask us")
    visitor.get()
    assert Exposure.objects.count() == 10
    amend(3, wording={"chance": "By chance."})
    assert visitor.read().explanations == ["By chance."] * 10


def test_names_keep_their_capitals_and_other_words_gain_none():
    body = "<p>Ferry to Tarrow. The ferry and NATO left <b>Tarrow</b>, said McCain.</p>"
    words = dict.fromkeys(["tarrow", "ferry", "nato", "mccain"], 1)
    story = as_story(Article(title="The Ferry", body=body, words=words, keywords={"ferry": 2}))
    assert story.capitals == {"tarrow": "Tarrow", "nato": "NATO", "mccain": "McCain"}


def test_a_sentence_quotes_a_name_as_the_article_writes_it():
    Article.objects.update(keywords={"tarrow": 1}, summary="Floods in Tarrow.")
    cohort_with(reading(), condition={"ranker": "trending", "show": "bar", "after_click": "rerank"})
    assert "Shared words: “Tarrow”" in joined().read().text


def test_a_phrase_with_a_grammatical_case_goes_only_into_our_own_sentences():
    protocol = from_design("placement", slug="s", collection="c", wording={"ALA": "{article} spielt in {place}."})
    reasons = [
        {"path": path, "count": 1, "article": 1, "category": "Sport", "location": "Ulm"} for path in ("ACA", "ALA")
    ]
    with translation.override("de"):
        assert Wording(protocol, {1: "Tor"}).sentences(reasons).endswith(" „Tor“ spielt in Ulm.")


def test_an_article_without_a_picture_gets_a_plain_tile():
    cohort_with(reading())
    visitor = joined()
    assert (len(visitor.page.xpath("//*[@class='tile']")), visitor.page.xpath("//main//img")) == (10, [])
    assert not visitor.open().page.xpath("//main//img")


def test_questions_under_an_article_follow_its_card_and_are_stored_with_it():
    items = [
        {"name": "trust", "kind": "single", "text": "Trust {category} news?", "options": ["No", "Yes"]},
        {"name": "fair", "kind": "text", "text": "Was the reason fair?", "when": "reason is on"},
    ]
    cohort_with(reading(items=items, question="Good?", labels=["No", "Yes"]), factors=[HALF])
    visitor = joined()
    for slot, explained in enumerate(texts(visitor, "data-explanation")[:6], 1):
        card = Exposure.objects.get(draw=1, slot=slot)
        assert ("reason fair" in visitor.open(slot).text) == bool(explained)
        assert f"Trust {card.article.category} news?" in visitor.text
        assert "Answer this question." in visitor.submit(rating="2").text
        assert visitor.page.xpath("//input[@name='rating' and @checked]/@value") == ["2"]
        visitor.submit(rating="2", **{"q-trust": "2", "q-fair": "Quite"})
        assert visitor.response.redirect_chain == [(f"/s/study/#read-{slot}", 302)]
        assert (
            list(card.answers.order_by("id").values_list("text", flat=True)) == ["Yes", "Quite"][: 1 + bool(explained)]
        )
    saved = ArticleAnswer.objects.count()
    assert "Your answers about this story are saved." in visitor.get(f"/s/study/read/{card.pk}/").text
    visitor.submit(rating="1", answered="")
    assert (card.ratings.get().value, ArticleAnswer.objects.count()) == (1, saved)


def test_the_debrief_discloses_what_was_invented_and_nothing_else():
    assert disclosures(protocol_with(HALF, common={"byline": "{source}, {date}"})) == []
    cohort_with(reading(ends_by="articles", amount=1), condition={"says": "Picked for you."}, factors=[ENDORSEMENT])
    text = joined().go_to("debrief").text
    assert all(words in text for words in ("“Picked for you.”", "“[…] people recommend this”", "were made up"))


@pytest.mark.parametrize(
    ("condition", "blocking", "words"),
    [
        ({"says": "{editor_notes}"}, True, "Did you mean “editor_note”?"),
        ({"says": "{editor_note}"}, True, "empty for 45 of 60 articles"),
        ({"badge": "{editor_note}"}, False, "empty for 45 of 60 articles"),
        ({"badge": "New", "badge_when": "slots is 1"}, True, "Did you mean “slot”?"),
        ({"badge": "{side}"}, True, "“side”, which is no field"),
        ({"says": "{editor_note}", "only": "category is Sport"}, None, ""),
        ({"says": "{editor_note}", "articles": ["a2", "a6"]}, None, ""),
        ({"says": "{readers} and {n}", "draw": {"n": [1, 2]}}, None, ""),
    ],
)
def test_preflight_finds_a_field_that_is_missing_or_empty_for_some_articles(condition, blocking, words):
    Article.objects.filter(category="Sport").update(columns={"editor_note": "Good"})
    protocol = cohort_with(reading(), SIDE, condition=condition).protocol
    found = [(each.blocking, words in str(each)) for each in card_checks.check(protocol, timezone.now())]
    assert found == ([] if blocking is None else [(blocking, True)])


def test_a_sample_card_can_be_drawn_for_every_cell():
    protocol = protocol_with(ENDORSEMENT, HALF, common={"says": "For {side}", "badge_when": "slot is 3"})
    cells = protocol.card_conditions(protocol.conditions[0])
    samples = [sample_card_html(protocol, cell, ["ACA"]) for cell in cells]
    assert all("people recommend this" in sample for sample in samples)
    assert ["For (side)" in sample for sample in samples] == [cell.show != "none" for cell in cells]
