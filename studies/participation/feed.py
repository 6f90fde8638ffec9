"""A participant's list. It is state: it changes only with a click, a new visit, or a request for more."""

from collections.abc import Collection

from recommender import Pick, make_explainer
from studies.models import Article, Exposure
from studies.models.prepared import insert
from studies.participation.exposures import Card, as_card, as_evidence, new_exposure
from studies.participation.graphs import CohortGraph, graph_of
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.steps import Reading

MAX_PASSED_OVER = 100  # after so many, "More stories" starts from the top again
MAX_CACHED_CARDS = 5_000
MAX_DRAWS = 5_000  # far beyond any real reader; it bounds what one participant can add to the database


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
        if len(kept) == step.cards or turn.participant.draws >= MAX_DRAWS:
            return kept
        exposures = _fill_slots(turn, step, condition, graph, [card.exposure for card in kept], opened)
        new = _as_cards(turn, graph, exposures)
    cards = sorted(kept + new, key=lambda card: card.exposure.slot)
    if new:
        with turn.saving():
            insert(*exposures)
            state["list"] = [card.exposure.pk for card in cards]
            turn.participant.exposed_at = turn.participant.exposed_at or turn.now
        graph.cards.update((card.exposure.pk, card) for card in new)
    return cards


def _listed_cards(turn: Turn, graph: CohortGraph) -> list[Card]:
    while len(graph.cards) > MAX_CACHED_CARDS:
        graph.cards.popitem(last=False)
    if missing := [exposure for exposure in turn.state["list"] if exposure not in graph.cards]:
        cards = _as_cards(turn, graph, list(Exposure.objects.filter(id__in=missing)))
        graph.cards.update((card.exposure.pk, card) for card in cards)
    return [graph.cards[exposure] for exposure in turn.state["list"] if exposure in graph.cards]


def _as_cards(turn: Turn, graph: CohortGraph, exposures: list[Exposure]) -> list[Card]:
    stories = graph.stories(exposure.article_id for exposure in exposures)
    return [as_card(exposure, stories[exposure.article_id], turn.protocol) for exposure in exposures]


def pass_over_list(turn: Turn) -> None:
    """Sets the present cards aside for this visit, so that the next list has other articles. Call it while saving."""
    on_screen = Exposure.objects.filter(id__in=turn.state["list"]).values_list("article_id", flat=True)
    passed = [*turn.state["passed"], *on_screen]
    turn.state.update(list=[], passed=passed if len(passed) <= MAX_PASSED_OVER else list(on_screen))


def _fill_slots(
    turn: Turn, step: Reading, condition: Condition, graph: CohortGraph, kept: list[Exposure], opened: Collection[int]
) -> list[Exposure]:
    participant = turn.participant
    slots = sorted(set(range(1, step.cards + 1)) - {exposure.slot for exposure in kept})
    on_screen, passed = {exposure.article_id for exposure in kept}, set(turn.state["passed"])
    # Ranking past what is on screen or passed over, rather than excluding it, gives each card its true rank.
    query = graph.query(participant, turn.now, n=step.cards + len(passed), exclude=frozenset(opened))
    ranked = [entry for entry in enumerate(graph.engine(condition).rank(query), 1) if entry[1].article not in on_screen]
    chosen: list[tuple[int, Pick]] = sorted(ranked, key=lambda entry: entry[1].article in passed)[: len(slots)]
    if not chosen:
        return []
    if chosen[-1][1].article in passed:
        turn.state["passed"] = []  # the pool has run out, so the next request for more starts again
    participant.draws += 1
    explainer = make_explainer(condition.explainer, graph.graph, content_share=condition.content_share)
    explanations = explainer.explain(
        query,
        [pick for _, pick in chosen],
        turn.generator("kinds", participant.draws),
        participant.clicks_by_kind,
        slots_total=step.cards,
        kinds_on_screen=[exposure.drawn for exposure in kept],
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
            rank=rank,
            score=float(pick.score),
            ranker=condition.ranker,
            kind=explanation.kind,
            available="|".join(explanation.available),
            drawn=explanation.drawn,
            probability=explanation.probability,
            placement=condition.placement,
        )
        for slot, (rank, pick), explanation in zip(slots, chosen, explanations, strict=False)
    ]
