"""A participant's list. It is state: it changes only with a click, a new visit, or the reader's own request."""

from studies.models import Exposure
from studies.models.lists import Fallback
from studies.models.prepared import Select, insert
from studies.participation.cards import card_cache
from studies.participation.cards.drawing import Card, as_cards
from studies.participation.lists.chooser import chosen_condition, needs_reading
from studies.participation.lists.composition import Composer
from studies.participation.lists.graphs import CohortGraph, graph_of
from studies.participation.lists.steering import Steering
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.steps import Reading

MAX_PASSED_OVER = 100  # after so many, "More stories" starts from the top again
# Far beyond any real reader. They bound what one participant can add to the database.
MAX_DRAWS, MAX_DRAWS_IN_A_DEMO = 5_000, 400
EXPOSURES = Select(Exposure)


def condition_in_force(turn: Turn) -> Condition:
    condition = turn.protocol.condition(turn.period_and_condition()[1])
    return chosen_condition(turn, condition) if "choice" in turn.state else condition


def current_cards(turn: Turn, step: Reading) -> list[Card]:
    """The list as it stands, with any empty slot filled and recorded."""
    state, condition = turn.state, condition_in_force(turn)
    if step.fresh and "met" not in state:
        state["met"] = sorted(set(turn.participant.exposures.values_list("article_id", flat=True)))
    if state.get("visit") != turn.participant.visit:
        state["visit"] = turn.participant.visit
        start_list_afresh(turn)
    with graph_of(turn.cohort) as graph:
        steering = Steering(graph.catalogue, state.get("topics", {}), state.get("less_like", ()))
        cards = _cards_that_stay(turn, step, condition, graph, steering)
        most_draws = MAX_DRAWS_IN_A_DEMO if turn.protocol.recruitment.keep_latest else MAX_DRAWS
        if len(cards) < step.cards and turn.participant.draws < most_draws:
            exposures, fallbacks = _draw(turn, step, condition, graph, steering, cards)
        else:
            exposures, fallbacks = [], []
    if exposures:
        with turn.saving():
            insert(*exposures, *fallbacks)
            slots = {card.slot: card.exposure_id for card in cards} | {new.slot: new.pk for new in exposures}
            state["list"] = [slots[slot] for slot in sorted(slots)]
            turn.note_exposure()
        cards += as_cards(turn, exposures)
    cards.sort(key=lambda card: card.slot)
    card_cache.keep(turn.cohort, turn.participant, cards)
    return cards


def pass_over_list(turn: Turn) -> None:
    """Sets the present cards aside for this visit, so that the next list has other articles. Call it while saving."""
    state, step = turn.state, turn.step
    on_screen = list(Exposure.objects.filter(id__in=state["list"]).values_list("article_id", flat=True))
    state["list"] = []
    if isinstance(step, Reading) and step.task == "choose" and (step.fresh or condition_in_force(turn).is_fixed):
        state["met"] = sorted({*state.get("met", ()), *on_screen})  # for good, not only for this visit
    else:
        passed = [*state["passed"], *on_screen]
        state["passed"] = passed if len(passed) <= MAX_PASSED_OVER else on_screen


def start_list_afresh(turn: Turn) -> None:
    """The next list starts from the top, and may hold articles that they passed over."""
    turn.state.update({"list": [], "passed": []})


def _cards_that_stay(
    turn: Turn, step: Reading, condition: Condition, graph: CohortGraph, steering: Steering
) -> list[Card]:
    cached = card_cache.find(turn.cohort, turn.participant, turn.state["list"])
    missing = EXPOSURES.with_ids([exposure for exposure in turn.state["list"] if exposure not in cached])
    listed = [*cached.values(), *(as_cards(turn, missing) if missing else ())]
    opened = graph.opened(turn.participant)
    kept = [card for card in listed if card.story.id not in opened and not card.outdated]
    replaces_example = step.reader_chooses and turn.state.get("opened") == 1  # which the switches had worked from
    if (condition.after_click == "rerank" or replaces_example) and any(card.story.id in opened for card in listed):
        return []
    return [card for card in kept if not steering.objection(card.story.id, ())] if steering.holds_any_back else kept


def _draw(
    turn: Turn, step: Reading, condition: Condition, graph: CohortGraph, steering: Steering, kept: list[Card]
) -> tuple[list[Exposure], list[Fallback]]:
    if condition.mix and not kept:
        turn.state["lists"] = turn.state.get("lists", 0) + 1
    composer = Composer(turn, step.cards, condition, graph, [card.story.id for card in kept], steering)
    if step.reader_chooses and needs_reading(turn) and not graph.opened(turn.participant):
        composer.start_from_example()
    placed = composer.fill(set(range(1, step.cards + 1)) - {card.slot for card in kept})
    if not placed:
        return [], []
    turn.participant.draws += 1
    exposures = composer.exposures(placed, kept)
    return exposures, composer.fallbacks()
