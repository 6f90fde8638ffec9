"""A dry run from start to finish."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Max

from studies.analysis.factorial.questions import Unanswerable
from studies.models import Article, Cohort, Participant, Study
from studies.models.deleting import delete_cohort
from studies.models.lists import Fallback
from studies.participation.cohorts import pool_ids, start_cohort
from studies.participation.randomness import generator
from studies.participation.translating import speaking
from studies.progress import Progress
from studies.protocol import Protocol, ProtocolError
from studies.protocol.steps import Timed
from studies.simulation.clock import run_in_time_order
from studies.simulation.effects import PlantedEffect, effect_in
from studies.simulation.pushes import Planting
from studies.simulation.reader import Reader, World

MAX_PARTICIPANTS = 5_000
MAX_SEED = 2**63 - 1
USUAL_ARTICLES = 7  # in a phase of fixed length, unless the pool is too small for it
ARRIVAL_GAP = timedelta(seconds=20)
DAY = timedelta(days=1)
UNFINISHED = "This dry run has not finished."


class SimulationError(Exception):
    """A refusal whose message is meant for the researcher."""


def check_request(
    protocol: Protocol, participants: int, seed: int, effect: float, term: str = "", outcome: str = ""
) -> PlantedEffect:
    """Returns the effect that the request would plant."""
    if not 1 <= participants <= MAX_PARTICIPANTS:
        raise SimulationError(f"A dry run takes from 1 to {MAX_PARTICIPANTS:,} participants, not {participants:,}.")
    if not 0 <= seed <= MAX_SEED:
        raise SimulationError(f"The seed must be from 0 to {MAX_SEED:,}.")
    try:
        planted = effect_in(protocol, effect, term, outcome)
    except Unanswerable as error:
        if effect or term or outcome:
            raise SimulationError(f"{error} So no such effect can be planted; an effect of 0 always runs.") from None
        return PlantedEffect("", 0)
    low, high = planted.limits
    if effect and low == high:
        raise SimulationError(f"No step measures the outcome “{planted.outcome}”, so the effect must be 0.")
    if not low <= effect <= high:
        raise SimulationError(f"The effect must be from {low:g} to {high:g}. It is {planted.meaning}.")
    return planted


def simulate(
    study: Study,
    participants: int,
    seed: int,
    effect: float = 0,
    progress: Progress | None = None,
    *,
    term: str = "",
    outcome: str = "",
    actor: User | None = None,
) -> Cohort:
    """Runs the design as last saved. The study's earlier simulated cohort goes only once the new one is whole.

    Args:
        study: Whose design to run.
        participants: How many simulated readers take part.
        seed: The same seed gives the same data.
        effect: The size of the effect to plant, in the units that `PlantedEffect.meaning` names.
        progress: Called now and then with the work done and its total.
        term: The term that has the effect, written as in a hypothesis. By default, the first hypothesis's.
        outcome: The outcome that it moves, likewise.
        actor: The researcher who asked for the run.
    """
    protocol = study.protocol
    planted = check_request(protocol, participants, seed, effect, term, outcome)
    length = _length(protocol, participants)
    start = _start(study, protocol, length)
    pool = len(pool_ids(protocol, start))
    if not pool:
        raise SimulationError(f"The collection “{protocol.collection}” has no articles for this study's pool.")
    try:
        cohort = start_cohort(
            study, Cohort.Kind.SIMULATED, start, UNFINISHED, _with_lasting_pool(protocol, length), actor=actor
        )
    except ProtocolError as error:
        raise SimulationError(f"The dry run cannot start: {error}.") from None
    # Even the keenest reader must have articles left, or the pool's size would cap the effect.
    most_lift = max(1 + effect, 1) if planted.kind == "lift" else 1
    usual = min(USUAL_ARTICLES, pool / (3 * max(len(protocol.phases), 1) * most_lift))
    world = World(cohort, seed, Planting(protocol, planted, seed), usual)
    arrivals = generator(seed, "arrivals")
    readers = [Reader(world, n, start + ARRIVAL_GAP * (n + arrivals.random())) for n in range(participants)]
    with _without_waiting_for_the_disk(), speaking(protocol):
        try:
            last_act = run_in_time_order(cohort, readers, progress)
        except BaseException:
            delete_cohort(cohort)
            raise
        earlier_runs = study.cohorts.filter(kind=Cohort.Kind.SIMULATED, pk__lt=cohort.pk)
        earlier_runs.update(state=Cohort.State.PAUSED, note=UNFINISHED)  # half deleted, it must not pass for a dataset
        for earlier in earlier_runs:
            delete_cohort(earlier)
    _give_repeatable_codes(study, readers)
    # It stays open for as long as the last dropout could have taken, so that they count as gone, not as unfinished.
    cohort.state, cohort.closed_at = Cohort.State.CLOSED, last_act + length
    cohort.note = f"Participants: {participants:,}. Seed: {seed}. Planted effect: {effect:g}, {planted.meaning}."
    if failure := Fallback.objects.filter(participant__cohort=cohort).order_by("id").last():
        cohort.note += f" Some lists were fallbacks, because “{failure.method}” failed: {failure.cause}"
    cohort.save(update_fields=["state", "closed_at", "note"])
    return cohort


def _length(protocol: Protocol, participants: int) -> timedelta:
    """Enough for everyone to arrive and to go through every step."""
    dates = _shared_dates(protocol)
    shared = max(dates) - min(dates) + DAY if dates else timedelta()
    own = sum((step.length for step in protocol.steps_of(Timed) if step.length), timedelta())
    return ARRIVAL_GAP * participants + own + shared + timedelta(hours=2)


def _start(study: Study, protocol: Protocol, length: timedelta) -> datetime:
    """Never the present, so that a seed gives the same data tomorrow."""
    dates = _shared_dates(protocol)
    articles = Article.objects.filter(collection__name=protocol.collection)
    newest: datetime = articles.aggregate(newest=Max("published"))["newest"] or study.created_at
    return min(newest, min(dates) - length) if dates else newest


def _shared_dates(protocol: Protocol) -> list[datetime]:
    return [step.date for step in protocol.steps_of(Timed) if step.ends_by == "date" and step.date]


def _with_lasting_pool(protocol: Protocol, length: timedelta) -> Protocol:
    """No new articles come in a dry run, so those on offer at its start must not age out."""
    if not protocol.pool.max_age_days:
        return protocol
    days = min(protocol.pool.max_age_days + length // DAY, 36_500)
    return protocol.model_copy(update={"pool": protocol.pool.model_copy(update={"max_age_days": days})})


@contextmanager
def _without_waiting_for_the_disk() -> Iterator[None]:
    """Each act commits alone, so real participants never queue behind a batch; a power cut only loses the dry run."""
    if connection.in_atomic_block:
        yield
        return
    if connection.vendor == "sqlite":
        relax, restore = "PRAGMA synchronous=NORMAL", "PRAGMA synchronous=FULL"
    else:
        relax, restore = "SET synchronous_commit=off", "RESET synchronous_commit"
    connection.cursor().execute(relax)
    try:
        yield
    finally:
        connection.cursor().execute(restore)


def _give_repeatable_codes(study: Study, readers: Sequence[Reader]) -> None:
    """Real codes start with P. These are set last, because the earlier dry run had the same ones."""
    for reader in readers:
        letters = generator("code", study.pk, reader.number).choices("BCDFGHJKMNPQRSTVWXZ", k=9)
        reader.participant.code = "S" + "".join(letters)
    Participant.objects.bulk_update([reader.participant for reader in readers], ["code"], batch_size=200)
