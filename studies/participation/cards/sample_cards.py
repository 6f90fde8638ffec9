"""A real card with made-up evidence, for judging a condition's look and words."""

from collections.abc import Sequence

import recommender
from recommender.rankers.trending.reasons import PATHS as TRENDING_PATHS
from studies.models import Article, Exposure
from studies.participation.cards.decks import Deck
from studies.participation.cards.drawing import draw_card
from studies.participation.cards.exposures import word_card
from studies.participation.cards.stories import as_story, headlines
from studies.participation.cards.wording import FACTS, Wording, pseudonym
from studies.participation.translating import speaking
from studies.protocol import Condition, Protocol
from studies.protocol.fields import mentioned
from studies.protocol.steps import PairedRating, StyleRating
from studies.protocol.styles import STYLES, TRIAL_STYLES, style_of

READERS = (4, 7, 2)
LOOKED_AT = 50
FILLERS = ("interest", "popular", "fresh", "other")  # any list can be topped up with these
OWN_REASONS: dict[str, Sequence[str]] = {  # of the rankers that have no meta paths to choose from
    "trending": TRENDING_PATHS,
    "user-knn": ["UAUA"],
    "session-knn": ["SASA"],
    "stan": ["SASA"],
    "sequential-rules": ["next", "ASA"],
    "cat-tpm": ["ACA", "popular"],
    "rwr": ["AUA", "ASA", "ACA"],
    "pathcount": ["AUA"],
    "pathsim": ["AUA"],
    "simrank": ["AUA"],
    "keywords": ["keywords"],
    "blend": ["UAUA", "keywords"],
    "newest": ["newest"],
    "popular": ["popular"],
    "random": ["chance"],
}


def sentence_kinds(condition: Condition) -> list[str]:
    """The kinds of reason that a condition's cards mostly give."""
    ranker, explainer = recommender.rankers().get(condition.ranker), recommender.explainers().get(condition.explainer)
    if ranker is None or explainer is None:
        return ["other"]
    if explainer.reason_kinds:
        return [kind.name for kind in explainer.reason_kinds]
    if condition.explainer in ("explore", "content", "collaborative"):
        return [kind for kind in ("content", "collaborative") if condition.explainer in (kind, "explore")]
    if condition.is_fixed and not explainer.after_the_fact:
        return ["fixed"]
    if recommender.after_the_fact(condition.ranker, condition.explainer):
        return list(recommender.make_explainer(condition.explainer, recommender.Graph()).paths) or ["other"]
    declared = [kind.name for kind in ranker.reason_kinds]
    paths = [path for path in condition.paths or ranker.paths if path in STYLES]
    return declared or paths or list(OWN_REASONS.get(condition.ranker, ["other"]))


def sentences_in_use(protocol: Protocol) -> list[str]:
    shown = [card for card in protocol.all_card_conditions if card.shows_computed_reasons]
    kinds = [kind for condition in shown for kind in sentence_kinds(condition)]
    kinds += [path for step in protocol.steps_of(StyleRating) for path in step.paths]
    for style in (style for step in protocol.steps_of(PairedRating) for style in step.styles):
        kinds += ("feature-category", "feature-place") if style == "feature" else TRIAL_STYLES[style]
    in_use = dict.fromkeys([*kinds, *(FILLERS if shown else ()), *protocol.wording])
    return [kind for kind in in_use if kind in STYLES]


def sample_card_html(protocol: Protocol, condition: Condition, kinds: Sequence[str]) -> str:
    """The HTML of one of `protocol.card_conditions`, with reasons of these kinds. Empty if there is no article."""
    visible = Article.objects.filter(collection__name=protocol.collection, state=Article.State.VISIBLE)
    articles = list(visible.order_by("id")[:LOOKED_AT])
    if not articles:
        return ""
    wanted = {name for text in condition.own_texts.values() for name in mentioned(text)}
    article = max(articles, key=lambda each: sum(bool(each.columns.get(name)) for name in wanted))
    story, anchor = as_story(article), as_story(next((each for each in articles if each != article), article))
    facts = {
        "article": anchor.id,
        "category": story.category or "(category)",
        "location": story.place or "(place)",
        "words": [story.capitals.get(word, word) for word in article.keywords][:2],
        "reader": pseudonym("sample"),
    }
    evidence = [
        facts | {"path": kind, "count": count, "contribution": 1 / place, "facts": _plug_in_facts(kind)}
        for place, (kind, count) in enumerate(zip(kinds, READERS, strict=False), 1)
    ]
    # The sample is a card that meets the rules.
    condition = condition.model_copy(update={"badge_when": [], "show_when": []})
    plain = protocol.model_copy(update={"factors": [], "conditions": [*protocol.conditions, condition]})
    exposure = Exposure(evidence=evidence, placement=condition.placement, slot=1)
    # What only a participant can supply stands as its name.
    of_reader = {name: f"({name})" for name in wanted}
    with speaking(protocol):
        wording = Wording(protocol, headlines([anchor]), condition.wording)
        word_card(exposure, condition, story, wording, of_reader, protocol.seed)
        return draw_card(exposure, story, protocol, Deck(plain, condition), "#").html.decode()


def _plug_in_facts(kind: str) -> dict[str, str]:
    return {name: f"({name})" for name in mentioned(style_of(kind).sentence) if name not in FACTS}
