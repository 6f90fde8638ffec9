"""What each trial of a series shows. The plan follows from the participant's seed, so it needs no storing."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from studies.models import Exposure, Fallback
from studies.models.progress import Trial
from studies.participation.cards.card_fields import StimulusFields, as_fields, draw_fields
from studies.participation.cards.decks import Cell, Deck, deck_of
from studies.participation.lists.composition import Composer
from studies.participation.lists.graphs import graph_of
from studies.participation.turn import Turn
from studies.protocol import Condition
from studies.protocol.fields import Values, field_name
from studies.protocol.steps import Stimulus, TrialSeries

STYLE = "series"  # of its exposures


class DrawnTrial(NamedTuple):
    """Unsaved. There is an exposure for each trial row, or none at all."""

    trials: list[Trial]
    exposures: list[Exposure]
    fallbacks: Sequence[Fallback] = ()


NOTHING = DrawnTrial([], [])


def draw_trial(turn: Turn, step: TrialSeries, done: int, ordinal: int) -> DrawnTrial:
    """The one that comes after `done` others. It is empty when the table or the articles have run out."""
    if not step.trials_planned:
        return NOTHING
    condition = _condition_of(turn, step)
    deck = deck_of(turn.cohort, condition) if condition else None
    cells = _cells(turn, step, deck)[done]
    if step.source == "cards":
        drawn = _cards(turn, step, deck, cells) if deck else NOTHING
    else:
        shown = zip(_stimuli(turn, step, done), cells, strict=False)
        drawn = DrawnTrial([_of_table(turn, each, deck.cards[cell] if deck else None) for each, cell in shown], [])
    for side, trial in enumerate(drawn.trials, 1):
        trial.participant_id, trial.step = turn.participant.pk, step.name
        trial.ordinal, trial.side = ordinal, side
        trial.version, trial.shown_at = turn.cohort.version, turn.now
    return drawn


def _condition_of(turn: Turn, step: TrialSeries) -> Condition | None:
    """The step's own, or that of the phase before, or else the one that their group starts in."""
    protocol = turn.protocol
    period, latest = turn.period_and_condition()
    group = next(each for each in protocol.groups if each.name == turn.participant.group)
    levels = protocol.levels_of(group.name).items()
    in_order_of_preference = [
        step.condition,
        latest if period else "",
        *group.order,
        *(each.name for each in protocol.conditions if each.crossed and levels <= each.levels.items()),
        latest,  # of a run-in
        *(each.name for each in protocol.conditions),
    ]
    return next((protocol.condition(name) for name in in_order_of_preference if name), None)


def fields_of_trial(turn: Turn, trial: Trial, title: str, columns: Values) -> Values:
    own = {"stimulus": trial.stimulus, "title": title}
    levels = {field_name(factor): level for factor, level in trial.levels.items()}
    return turn.fields.with_values({**own, **columns, **levels, **as_fields(trial.draws)})


def _cells(turn: Turn, step: TrialSeries, deck: Deck | None) -> list[tuple[Cell, ...]]:
    """For each trial. Over the series every kind of card is equally common, and a pair is never two of a kind."""
    draw, count = turn.generator("series cells", step.name), step.trials_planned
    if deck is None or not deck.factors:
        return [((),) if step.shows == "one" else ((), ())] * count
    if step.shows == "one":
        return [(cell,) for cell in deck.deal(count, [], turn.participant.seed, "series", step.name)]
    pairs: list[tuple[Cell, ...]] = list(permutations(deck.cards, 2))
    rounds, rest = divmod(count, len(pairs))
    return draw.sample(pairs * rounds + draw.sample(pairs, rest), count)


def _stimuli(turn: Turn, step: TrialSeries, done: int) -> list[Stimulus]:
    """What the trial after `done` others shows, side by side. Empty once the table has run out."""
    draw, table = turn.generator("series order", step.name), list(step.stimuli)
    if step.is_paired:
        by_pair = defaultdict(list)
        for stimulus in table:
            by_pair[stimulus.pair].append(stimulus)
        sets = list(by_pair.values())
        if step.shuffle:
            draw.shuffle(sets)
    else:
        if step.shuffle:
            draw.shuffle(table)
        size = 2 if step.shows == "two" else 1
        sets = [table[start : start + size] for start in range(0, len(table) - size + 1, size)]
    if done >= len(sets):
        return []
    shown = sets[done] * 2 if step.shows == "one-twice" else sets[done]
    return turn.generator("series sides", step.name, done).sample(shown, len(shown))


def _of_table(turn: Turn, stimulus: Stimulus, card: Condition | None) -> Trial:
    trial = Trial(stimulus=stimulus.name)
    if card:
        trial.condition, trial.levels = card.name, card.levels
        trial.draws = draw_fields(card, turn.participant.seed, stimulus.name)
        fields = StimulusFields(trial.draws, card.levels, stimulus, turn.fields)
        trial.explanation = fields.filled(card.says) if card.show != "none" and fields.meet(card.show_when) else ""
        trial.badge = fields.filled(card.badge) if fields.meet(card.badge_when) else ""
        trial.byline = fields.filled(card.byline)
    return trial


def _cards(turn: Turn, step: TrialSeries, deck: Deck, cells: tuple[Cell, ...]) -> DrawnTrial:
    participant, wanted = turn.participant, 2 if step.shows == "two" else 1
    met = set(participant.exposures.filter(step=step.name).values_list("article_id", flat=True))
    with graph_of(turn.cohort) as graph:
        composer = Composer(turn, wanted, deck.condition, graph, kept=met)
        picked = composer.fill(range(1, wanted + 1))
        if len(picked) < wanted:
            return NOTHING
        participant.draws += 1
        # The better ranked of two must not always be on the same side.
        sides = turn.generator("series sides", participant.draws).sample(picked, wanted)
        if step.shows == "one-twice":
            sides *= 2
        placed = [each._replace(slot=slot) for slot, each in enumerate(sides, 1)]
        exposures = composer.exposures(placed, cells=cells, style=STYLE, period=None)
    trials = [
        Trial(
            stimulus=str(exposure.article_id),
            condition=deck.condition.name,
            levels=deck.cards[cell].levels,
            draws=exposure.draws or {},
            explanation=exposure.text if exposure.shown else "",
            badge=exposure.badge,
            byline=exposure.byline,
        )
        for exposure, cell in zip(exposures, cells, strict=True)
    ]
    return DrawnTrial(trials, exposures, composer.fallbacks())
