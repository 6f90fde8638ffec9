"""From recommendations to the record of what their cards say."""

from collections.abc import Mapping, Sequence
from operator import methodcaller
from typing import Any

from recommender import STEERING_PATHS, Explanation, Pick, Query, Reason
from recommender.fill import FILL_PATHS
from studies.models import Article, Exposure
from studies.participation.cards.card_fields import CardFields, draw_fields
from studies.participation.cards.decks import Cell, deck_of
from studies.participation.cards.displays import DISPLAYS, HIDDEN
from studies.participation.cards.drawing import Card
from studies.participation.cards.stories import Story, headlines, stories_of, taken_down
from studies.participation.cards.wording import StoredReason, Wording, pseudonym
from studies.participation.lists.graphs import CohortGraph
from studies.participation.turn import Turn
from studies.protocol import Condition

Stored = list[dict[str, Any]]
IMPERSONAL_PATHS = STEERING_PATHS | FILL_PATHS | {"chance", "newest"}  # true whatever the reader has read


def expose(
    turn: Turn,
    slots: int,
    condition: Condition,
    graph: CohortGraph,
    query: Query,
    placed: Sequence[tuple[int, Pick]],
    kept: Sequence[Card],
    cells: Sequence[Cell] | None = None,
    example: int | None = None,
    **fields: Any,
) -> list[Exposure]:
    """Unsaved records of picks in a list of so many `slots`, beside the cards that are `kept`. `fields` go on each.

    The card factors' levels are dealt over the list, unless `cells` gives them. `example` is an article that the
    query only supposes them to have read, which every reason that depends on it must say.
    """
    deck, period = deck_of(turn.cohort, condition), turn.period_and_condition()[0]
    if cells is None:
        cells = deck.deal(len(placed), [card.cell for card in kept], turn.participant.seed, turn.participant.draws)
    cards = [deck.cards[cell] for cell in cells]
    explanations = _explain(turn, slots, graph, query, [pick for _, pick in placed], cards, kept)
    anchors = [reason.article for each in explanations for reason in each.reasons if reason.article is not None]
    stories = stories_of(turn.cohort, [*anchors, *(pick.article for _, pick in placed)])
    exposures, of_reader = [], turn.fields
    for (slot, pick), cell, card, explanation in zip(placed, cells, cards, explanations, strict=True):
        record = {
            "period": period,
            "condition": condition.name,
            "levels": dict(zip(deck.factors, cell, strict=True)) or None,
            "rank": pick.rank,
            "score": float(pick.score),
            "ranker": condition.ranker,
            "kind": explanation.kind,
            "available": "|".join(explanation.available),
            "drawn": explanation.drawn,
            "probability": explanation.probability,
            "placement": card.placement,
        }
        evidence = [as_evidence(reason) for reason in explanation.reasons]
        if example:
            evidence = [each if each["path"] in IMPERSONAL_PATHS else each | {"example": example} for each in evidence]
        exposure = _unworded(turn, stories, pick.article, slot, evidence, **record | fields)
        wording = Wording(turn.protocol, headlines(stories.values()), card.wording)
        word_card(exposure, card, stories[pick.article], wording, of_reader, turn.participant.seed)
        exposures.append(exposure)
    return exposures


def new_exposure(turn: Turn, evidence: Stored, *, display: str, article_id: int, slot: int, **fields: Any) -> Exposure:
    """An unsaved trial, which has an explanation and nothing else of a card."""
    stories = stories_of(turn.cohort, [article_id, *quoted(evidence)])
    exposure = _unworded(turn, stories, article_id, slot, evidence, **fields)
    word_reasons(exposure, display, Wording(turn.protocol, headlines(stories.values())))
    return exposure


def as_evidence(reason: Reason) -> dict[str, Any]:
    """A reader whom the reason names is left out."""
    evidence = {"path": reason.path, "count": int(reason.count), "contribution": float(reason.contribution)}
    optional = {
        "article": reason.article,
        "category": reason.category,
        "location": reason.location,
        "words": list(reason.words),
        "facts": reason.facts and {name: str(value) for name, value in reason.facts.items()},
        "reader": reason.reader is not None,
    }
    return evidence | {name: value for name, value in optional.items() if value}


def quoted(evidence: Sequence[StoredReason]) -> list[int]:
    return [reason["article"] for reason in evidence if "article" in reason]


def word_card(
    exposure: Exposure, card: Condition, story: Story, wording: Wording, of_reader: Mapping[str, object], seed: int
) -> None:
    """Worded whether or not it will be shown, so that every condition does the same work."""
    # By article, so that one which comes back to a person's list has the same figures as before.
    drawn = draw_fields(card, seed, story.id)
    fields = CardFields(drawn, card.levels, exposure.slot, story, exposure.evidence, wording, of_reader)
    exposure.draws, exposure.byline = drawn or None, fields.filled(card.byline)
    if fields.meet(card.badge_when):
        exposure.badge = fields.filled(card.badge)
    show = card.show if fields.meet(card.show_when) else HIDDEN
    if not card.says:
        word_reasons(exposure, show, wording)
        return
    exposure.text = fields.filled(card.says) if exposure.evidence or card.says_on == "every-card" else ""
    exposure.author = Exposure.Author.RESEARCHER.value
    exposure.kind = Exposure.Author.RESEARCHER.value if exposure.text else ""
    exposure.shown = show != HIDDEN and bool(exposure.text)
    exposure.display = _fitted(show, exposure.evidence, has_own_text=True)


def word_reasons(exposure: Exposure, show: str, wording: Wording) -> None:
    evidence = exposure.evidence
    exposure.display, exposure.shown = _fitted(show, evidence), show != HIDDEN and bool(evidence)
    display = DISPLAYS["text" if show == HIDDEN else exposure.display]
    exposure.text = display.words(evidence, wording)
    is_reworded = bool(wording.own) and wording.rewords(display.worded(evidence))
    exposure.author = Exposure.Author.REWORDED.value if is_reworded else Exposure.Author.COMPUTED.value


def refresh_trial(turn: Turn, trial: Exposure) -> None:
    """Call before showing a trial's explanation: it was worded in advance, and may quote what has been taken down."""
    gone = taken_down(turn.cohort)
    newly_gone = [reason for reason in trial.evidence if reason.get("article") in gone and "taken_down" not in reason]
    if not newly_gone:
        return
    for reason in newly_gone:
        reason["taken_down"] = True
    quotable = headlines(stories_of(turn.cohort, quoted(trial.evidence)).values())
    word_reasons(trial, trial.display, Wording(turn.cohort.protocol_at(trial.version), quotable))
    trial.save(update_fields=["text", "evidence"])


def _explain(
    turn: Turn,
    slots: int,
    graph: CohortGraph,
    query: Query,
    picks: Sequence[Pick],
    cards: Sequence[Condition],
    kept: Sequence[Card],
) -> list[Explanation]:
    """Each pick by its own card's explainer, which sees them all, since some share a list out between kinds."""
    participant, found = turn.participant, {}
    for name, share in {(card.explainer, card.content_share) for card in cards}:
        ask = methodcaller(
            "explain",
            query,
            picks,
            turn.generator("kinds", participant.draws),
            participant.clicks_by_kind,
            slots_total=slots,
            kinds_on_screen=[card.drawn for card in kept],
        )
        found[name, share] = graph.engines.explain(name, share, ask, len(picks))
    return [found[card.explainer, card.content_share][place] for place, card in enumerate(cards)]


def _unworded(
    turn: Turn, stories: Mapping[int, Story], article: int, slot: int, evidence: Stored, **fields: Any
) -> Exposure:
    participant, story = turn.participant, stories[article]
    # What steered the list comes first, and then the largest reason.
    evidence.sort(key=lambda reason: (reason["path"] not in STEERING_PATHS, -reason["contribution"]))
    for reason in evidence:
        if "words" in reason:
            reason["words"] = [story.capitals.get(word, word) for word in reason["words"]]
        if "reader" in reason:
            reason["reader"] = pseudonym(participant.seed, participant.draws, slot)
        if "article" in reason and stories[reason["article"]].state == Article.State.RETRACTED:
            reason["taken_down"] = True
    return Exposure(
        participant_id=participant.pk,
        article_id=article,
        article_version=story.version,
        step=turn.step.name,
        version=turn.cohort.version,
        time=turn.now,
        visit=participant.visit,
        draw=participant.draws,
        slot=slot,
        evidence=evidence,
        **fields,
    )


def _fitted(show: str, evidence: Sequence[StoredReason], *, has_own_text: bool = False) -> str:
    return show if show == HIDDEN else DISPLAYS[show].fitted(evidence, has_own_text=has_own_text)
