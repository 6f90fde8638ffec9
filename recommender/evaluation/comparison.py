"""Run the experiment, and turn the predictions into metrics."""

from datetime import UTC, datetime, timedelta

import numpy as np

from recommender import rankers
from recommender.evaluation.experiment import STRATEGIES, Experiment, Method, ProtocolName, Settings, plan_experiment
from recommender.evaluation.protocols import Prediction, Predictions, slice_of
from recommender.evaluation.results import Comparison, Evaluation, LogSummary, Row
from recommender.evaluation.statistics import Estimate, estimate
from recommender.evaluation.workers import Progress, predict_all
from recommender.logs import Log
from recommender.records import Floats


def evaluate(
    log: Log,
    settings: Settings | None = None,
    *,
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Evaluation:
    """Compare rankers at predicting each session's next click.

    Args:
        log: From `recommender.logs.read_log`.
        settings: The methods, protocols and sample. By default, every ranker under both protocols.
        jobs: How many processes to use. By default, one a core. The results do not depend on it.
        progress: Called with the predictions done and their total.
    """
    experiment = plan_experiment(log, settings or Settings())
    found = predict_all(experiment, jobs, progress)
    comparisons = [_compare(experiment, protocol, predictions) for protocol, predictions in found.items()]
    return Evaluation(
        _summary(log),
        experiment.settings,
        len(experiment.events),
        experiment.possible_events,
        comparisons,
        experiment.notes,
    )


def _summary(log: Log) -> LogSummary:
    return LogSummary(
        name=log.name,
        clicks=len(log),
        readers=len(set(log.users)),
        sessions=len(set(log.sessions)),
        articles=len(log.articles),
        first_click=datetime.fromtimestamp(log.times[0], UTC).isoformat(timespec="seconds"),
        last_click=datetime.fromtimestamp(log.times[-1], UTC).isoformat(timespec="seconds"),
        bad_rows=[str(problem) for problem in log.problems],
    )


def _compare(experiment: Experiment, protocol: ProtocolName, predictions: Predictions) -> Comparison:
    notes = [f"Not run: {name}. {reason}" for name, reason in sorted(predictions.refusals.items())]
    finished = {
        method: [predictions.by_method[method.name][event] for event in experiment.events]
        for method in experiment.methods
        if method.name not in predictions.refusals
    }
    if protocol == "replay":
        description = (
            f"Methods learn from each click after predicting it, and keep the last {_duration(experiment.window)}."
        )
        batch = [method.name for method in finished if rankers()[method.ranker].offline_only]
        notes += [f"{name} cannot learn click by click: it is refitted for each slice instead." for name in batch]
    else:
        description = (
            f"The log is cut into {experiment.settings.slices} slices of {_duration(experiment.slice_length)}, "
            f"and each is predicted from the {experiment.settings.train_slices} before it."
        )
    methods = _rows(experiment, protocol, {method: lists for method, lists in finished.items() if method.compared})
    methods.sort(key=lambda row: -row.metrics[f"hit_rate@{max(experiment.settings.cutoffs)}"].mean)
    paths = {}
    for strategy in STRATEGIES:
        if (together := Method(strategy)) in finished:
            single = {m: lists for m, lists in finished.items() if m.ranker == strategy and len(m.paths or ()) == 1}
            paths[strategy] = _rows(experiment, protocol, {**single, together: finished[together]})
    return Comparison(protocol, description, methods, paths, notes)


def _rows(experiment: Experiment, protocol: ProtocolName, lists: dict[Method, list[Prediction]]) -> list[Row]:
    """The methods' metrics, each tested against the best of these methods on that metric."""
    log, cutoffs = experiment.log, sorted(set(experiment.settings.cutoffs))
    readers = np.unique([log.users[event] for event in experiment.events], return_inverse=True)[1]
    slices = np.array([slice_of(experiment, event) + 1 for event in experiment.events])
    catalogue = len(set(log.clicked[: experiment.events[-1] + 1]))
    by_event = {method: _by_event(experiment, predictions) for method, predictions in lists.items()}
    rows = []
    for method, own in by_event.items():
        metrics = {}
        for k in cutoffs:
            for metric in ("precision", "hit_rate", "mrr", "ndcg", "explain_coverage"):
                # With one right answer, precision is the hit rate over k.
                key, scale = (f"hit_rate@{k}", 1 / k) if metric == "precision" else (f"{metric}@{k}", 1.0)
                best = max((values[key] for values in by_event.values()), key=lambda values: float(values.mean()))
                rival = None if best.mean() == own[key].mean() else best
                metrics[f"{metric}@{k}"] = estimate(own[key], rival, readers, scale)
            offered = {article for prediction in lists[method] for article in prediction.articles[:k]}
            metrics[f"catalogue_coverage@{k}"] = Estimate(len(offered) / catalogue)
        info, hits = rankers()[method.ranker], own[f"hit_rate@{cutoffs[-1]}"]
        listed = sum(len(prediction.articles) for prediction in lists[method])
        rows.append(
            Row(
                method=method.name,
                label=f"{info.label} ({', '.join(method.paths)})" if method.paths else info.label,
                updated="each click" if protocol == "replay" and not info.offline_only else "each slice",
                metrics=metrics,
                filled=sum(prediction.filled for prediction in lists[method]) / max(listed, 1),
                hit_rate_by_slice={
                    number: float(hits[slices == number].mean()) for number in np.unique(slices).tolist()
                },
            )
        )
    return rows


def _by_event(experiment: Experiment, predictions: list[Prediction]) -> dict[str, Floats]:
    """Each metric's value for every predicted click. A click that is not on the list has an infinite rank."""
    answers = (experiment.log.clicked[event] for event in experiment.events)
    lists = (prediction.articles for prediction in predictions)
    ranks = np.array([top.index(hit) + 1 if hit in top else np.inf for top, hit in zip(lists, answers, strict=True)])
    values = {}
    for k in experiment.settings.cutoffs:
        hits = (ranks <= k).astype(float)
        values[f"hit_rate@{k}"] = hits
        values[f"mrr@{k}"] = hits / ranks
        values[f"ndcg@{k}"] = hits / np.log2(ranks + 1)
        values[f"explain_coverage@{k}"] = np.array([sum(prediction.covered[:k]) for prediction in predictions], float)
    return values


def _duration(length: timedelta) -> str:
    hours = length / timedelta(hours=1)
    if hours > 72:
        return f"{hours / 24:,.1f} days"
    return f"{hours:.1f} hours" if hours > 1 else f"{hours * 60:.1f} minutes"
