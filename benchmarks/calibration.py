"""Checks the statistics: published values, false positives, coverage and power.

    python -m benchmarks.calibration [--published FOLDER] [--studies 1000]
    python -m benchmarks.calibration --live 100

FOLDER holds senn_pef.csv and r_sleep.csv. --live runs the real simulator, with the ranker's feedback in the loop.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import DEMO_ARTICLES, create_database, parser
from studies.analysis import analyze, crossover, one_sample
from studies.analysis.comparison import Comparison, Lift, compare_all
from studies.analysis.contrasts import contrasts_of, measured_periods
from studies.analysis.estimates import Estimate
from studies.analysis.power import Assumptions, plan_from_assumptions
from studies.analysis.synthetic import Readers, draw_counts
from studies.lifecycle.results import load
from studies.models import Study
from studies.protocol import Protocol, from_design
from studies.simulation import simulate

LIFT = 0.3
READERS = Readers(articles=7, spread=0.7, lift=0, dropout=0.2)
FADING = 0.8  # the period effect: each phase has this share of the one before's articles
POPULATION = 600_000
LIVE_PARTICIPANTS = 16


def designs() -> dict[str, Protocol]:
    names = {"slug": "calibration", "collection": "news"}
    apart = [{"name": name, "order": [name, name]} for name in ("plain", "explained")]
    return {
        "AB/BA": from_design("phase-swap", **names),
        "between": from_design("phase-swap", **names, groups=apart),
        "3 conditions": from_design("placement", **names, analysis={"outcome": "articles-opened", "control": "above"}),
    }


def published(folder: Path) -> None:
    senn = pd.read_csv(folder / "senn_pef.csv")
    senn = senn.rename(columns={"subject": "participant", "treatment": "condition", "pef": "outcome"})
    found = crossover(senn, treatment="F", control="S")
    sleep = pd.read_csv(folder / "r_sleep.csv").pivot(index="ID", columns="group", values="extra")
    effect, paired = found.treatment, one_sample(sleep[1] - sleep[2])
    figures = {
        "Senn": (
            (effect.estimate, effect.se, effect.t, effect.df, effect.p, found.period.estimate),
            ("46.607", "10.777", "4.325", "11", "0.0012", "15.893"),
        ),
        "sleep": (
            (paired.t, paired.df, paired.p, paired.low, paired.high),
            ("-4.0621", "9", "0.002833", "-2.4599", "-0.7001"),
        ),
    }
    for name, (ours, theirs) in figures.items():
        written = tuple(f"{a:.{len(b.partition('.')[2])}f}" for a, b in zip(ours, theirs, strict=True))
        print(f"{name}: {', '.join(written)}: {'as published' if written == theirs else f'NOT {theirs}'}")


def study(protocol: Protocol, readers: Readers, n: int, rng: np.random.Generator, fading: float) -> list[Comparison]:
    contrasts = contrasts_of(protocol, measured_periods(protocol, "articles-opened"))
    values = draw_counts(readers, contrasts[0].orders, contrasts[0].control, n, rng)
    values["value"] = rng.binomial(values["value"].astype(int), fading ** (values["period"] - 1)).astype(float)
    return compare_all(values, contrasts, log=True, ratio=True)


def covers(found: Estimate | Lift | None, truth: float) -> bool:
    return found is not None and found.low is not None and found.high is not None and found.low <= truth <= found.high


def calibration(studies: int) -> None:
    print(f"\n{studies:,} studies a figure\ndesign        people  rejects null  covers lift  covers log difference")
    planted = replace(READERS, lift=LIFT)
    for name, n in (("AB/BA", 17), ("AB/BA", 40), ("AB/BA", 200), ("between", 80), ("3 conditions", 36)):
        protocol, rng = designs()[name], np.random.default_rng(n)
        truth = study(protocol, planted, POPULATION, rng, FADING)[0].difference.estimate or 0
        nulls = [study(protocol, READERS, n, rng, FADING) for _ in range(studies)]
        effects = [study(protocol, planted, n, rng, FADING)[0] for _ in range(studies)]
        rejects = np.mean([any(each.difference.significant for each in null) for null in nulls])
        lift = np.mean([covers(each.lift, LIFT) for each in effects])
        difference = np.mean([covers(each.difference, truth) for each in effects])
        print(f"{name:13} {n:6} {rejects:13.1%} {lift:12.1%} {difference:14.1%} of {truth:.3f}")


def power(studies: int) -> None:
    print("\ndesign        lift  recruits  planned power  simulated power")
    for name, lift in (("AB/BA", 0.2), ("AB/BA", 0.5), ("between", 0.3), ("3 conditions", 0.3)):
        protocol, rng = designs()[name], np.random.default_rng(1)
        assumed = Assumptions(lift, READERS.spread, READERS.dropout, articles=READERS.articles)
        plan = plan_from_assumptions(protocol, assumed)
        n = plan.recruits(0.8, len(protocol.groups)) or 0
        found = [study(protocol, replace(READERS, lift=lift), n, rng, 1)[0] for _ in range(studies)]
        simulated = np.mean([each.difference.significant for each in found])
        print(f"{name:13} {lift:4.0%} {n:9} {plan.power(n):14.1%} {simulated:16.1%}")


def live(studies: int) -> None:
    create_database(*DEMO_ARTICLES)
    tally = defaultdict(list)
    for seed in range(studies):
        protocol = from_design("phase-swap-short", slug=f"live-{seed}", collection="news", seed=seed)
        saved = Study.objects.create(slug=protocol.slug, design=protocol.as_json())
        for effect in (0, LIFT):
            results = analyze(load(simulate(saved, LIVE_PARTICIPANTS, 2 * seed + bool(effect), effect)))
            assert results.primary and results.precision
            found, interaction = results.primary.comparisons[0], results.precision.rank_tests[0].interaction
            if effect:
                tally["covers lift"].append(covers(found.lift, LIFT))
            else:
                tally["rejects null"].append(found.difference.significant)
                tally["rank test rejects null"].append(interaction.significant)
        counts = "; ".join(f"{name} {sum(seen)}" for name, seen in tally.items())
        print(f"Of {seed + 1} studies of {LIVE_PARTICIPANTS} people: {counts}", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--published", type=Path, metavar="FOLDER")
    options.add_argument("--studies", type=int, default=1000)
    options.add_argument("--live", type=int, default=0, metavar="STUDIES")
    given = options.parse_args()
    if given.live:
        live(given.live)
        return
    if given.published:
        published(given.published)
    calibration(given.studies)
    power(given.studies)


if __name__ == "__main__":
    main()
