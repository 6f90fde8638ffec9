"""A participant's list. It is state: it changes only with a click, a new visit, or a request for more."""

from collections.abc import Collection
from dataclasses import replace

from recommender import make_explainer
from studies.models import Article, Exposure
from studies.models.prepared import Select, insert
from studies.participation import card_cache
from studies.participation.addresses import entry_path
from studies.participation.cards import Card, as_card
from studies.participation.exposures import as_evidence, new_exposure
from studies.participation.graphs import CohortGraph, Story, graph_of
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.steps import Reading

MAX_PASSED_OVER = 100  # after so many, "More stories" starts from the top again
# Far beyond any real reader. They bound what one participant can add to the database.
MAX_DRAWS, MAX_DRAWS_IN_A_DEMO = 5_000, 400
EXPOSURES = Select(Exposure)


def condition_in_force(turn: Turn) -> Condition:
    condition = turn.protocol.condition(turn.period_and_condition()[1])
    return condition.model_copy(update=turn.state["choice"]) if "choice" in turn.state else condition


def current_cards(turn: Turn, step: Reading) -> list[Card]:
    """The list as it stands, with any empty slot filled and recorded."""
    state, condition = turn.state, condition_in_force(turn)
    if state.get("visit") != turn.participant.visit:
        state.update(visit=turn.participant.visit, list=[], passed=[])
    with graph_of(turn.cohort) as graph:
        opened, listed = graph.opened(turn.participant), _listed_cards(turn, graph)
        kept = [card for card in listed if card.story.id not in opened and card.story.state == Article.State.VISIBLE]
        if len(kept) < len(listed) and condition.after_click == "rerank":
            kept = []
        most_draws = MAX_DRAWS_IN_A_DEMO if turn.protocol.recruitment.keep_latest else MAX_DRAWS
        may_draw = len(kept) < step.cards and turn.participant.draws < most_draws
        exposures = _fill_slots(turn, step, condition, graph, kept, opened) if may_draw else []
        stories = graph.stories(exposure.article_id for exposure in exposures)
    if exposures:
        with turn.saving():
            insert(*exposures)
            slots = {card.slot: card.exposure_id for card in kept} | {new.slot: new.pk for new in exposures}
            state["list"] = [slots[slot] for slot in sorted(slots)]
            turn.participant.exposed_at = turn.participant.exposed_at or turn.now
    cards = sorted(kept + _as_cards(turn, exposures, stories), key=lambda card: card.slot)
    card_cache.keep(turn.cohort, turn.participant, cards)
    return cards


def _listed_cards(turn: Turn, graph: CohortGraph) -> list[Card]:
    cached = card_cache.find(turn.cohort, turn.participant, turn.state["list"])
    missing = [exposure for exposure in turn.state["list"] if exposure not in cached]
    exposures = EXPOSURES.with_ids(missing)
    stories = graph.stories(exposure.article_id for exposure in exposures)
    return [*cached.values(), *_as_cards(turn, exposures, stories)]


def _as_cards(turn: Turn, exposures: list[Exposure], stories: dict[int, Story]) -> list[Card]:
    home = entry_path(turn.protocol.slug)
    return [as_card(exposure, stories[exposure.article_id], turn.protocol, home) for exposure in exposures]


def pass_over_list(turn: Turn) -> None:
    """Sets the present cards aside for this visit, so that the next list has other articles. Call it while saving."""
    on_screen = Exposure.objects.filter(id__in=turn.state["list"]).values_list("article_id", flat=True)
    passed = [*turn.state["passed"], *on_screen]
    turn.state.update(list=[], passed=passed if len(passed) <= MAX_PASSED_OVER else list(on_screen))


def _fill_slots(
    turn: Turn, step: Reading, condition: Condition, graph: CohortGraph, kept: list[Card], opened: Collection[int]
) -> list[Exposure]:
    participant = turn.participant
    slots = sorted(set(range(1, step.cards + 1)) - {card.slot for card in kept})
    on_screen = {card.story.id for card in kept}
    # Skipping what is on screen or passed over, rather than excluding it, leaves each card its true rank.
    query = graph.query(participant, turn.now, n=len(slots), exclude=opened, skip=on_screen.union(turn.state["passed"]))
    picks = graph.engine(condition).rank(query)
    if len(picks) < len(slots) and turn.state["passed"]:
        turn.state["passed"] = []  # the pool has run out, so start again from the top
        query = replace(query, n=len(slots) - len(picks), skip=on_screen.union(pick.article for pick in picks))
        picks += graph.engine(condition).rank(query)
    if not picks:
        return []
    participant.draws += 1
    explainer = make_explainer(condition.explainer, graph.graph, content_share=condition.content_share)
    explanations = explainer.explain(
        query,
        picks,
        turn.generator("kinds", participant.draws),
        participant.clicks_by_kind,
        slots_total=step.cards,
        kinds_on_screen=[card.drawn for card in kept],
    )
    period = turn.period_and_condition()[0]
    return [
        new_exposure(
            turn,
            graph,
            [as_evidence(reason) for reason in explanation.reasons],
            display=condition.show,
            reader=next((reason.reader for reason in explanation.reasons if reason.reader is not None), None),
            article_id=pick.article,
            period=period,
            condition=condition.name,
            slot=slot,
            rank=pick.rank,
            score=float(pick.score),
            ranker=condition.ranker,
            kind=explanation.kind,
            available="|".join(explanation.available),
            drawn=explanation.drawn,
            probability=explanation.probability,
            placement=condition.placement,
        )
        for slot, pick, explanation in zip(slots, picks, explanations, strict=False)
    ]
