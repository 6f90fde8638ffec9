"""Clicked ÷ shown by group, rank and kind of explanation: the ExplORe paper's figures, and our tests beside them."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from studies.analysis.contrasts import conditions_of, follows_explore
from studies.analysis.data import StudyData
from studies.analysis.estimates import Estimate, one_sample, t_estimate, with_holm

RANKS = 30  # as in the paper
FEWEST_CLUSTERS = 10
FEWEST_CLICKERS = 5
BOTH_KINDS = ("content|collaborative", "collaborative|content")


@dataclass(frozen=True)
class Rate:
    condition: str
    cards: int
    clicks: int
    precision: float
    group: str | None = None
    rank: int | None = None
    kind: str | None = None


@dataclass(frozen=True)
class RankTests:
    treatment: str
    control: str
    over_ranks: Estimate  # the paper's paired test, whose n is ranks
    interaction: Estimate  # log of: the odds ratio at lower ranks ÷ the odds ratio at top ranks


@dataclass(frozen=True)
class Precision:
    by_group: list[Rate]
    by_rank: list[Rate]
    by_kind: list[Rate]  # in the conditions that show explanations
    top_ranks: int
    rank_tests: list[RankTests]
    randomised_kinds: Estimate | None  # content minus collaborative


def precision_of(data: StudyData, table: pd.DataFrame) -> Precision | None:
    """None for another design, or until an analysed phase has shown cards."""
    protocol, rows = data.protocol, table[table["analysed"]]
    if rows.empty or not follows_explore(protocol):
        return None
    rows = rows[["participant", "group", "period", "condition"]].reset_index(drop=True)
    cards = _cards(data, rows)
    ranks = _tally(cards, rows, "rank")
    by_rank = _rates(ranks[ranks["rank"] <= RANKS], ["condition", "rank"])

    showing = [each for each in map(protocol.condition, conditions_of(protocol)) if each.show != "none"]
    explainers = {each.explainer for each in showing}
    shown = cards[rows["condition"].isin([each.name for each in showing]).to_numpy()[cards["phase"]]]
    kinds = _tally(shown, rows, "kind")
    names, top = conditions_of(protocol), min(phase.cards for phase in protocol.phases) // 2
    interactions = with_holm([_interaction(ranks, name, names[0], top) for name in names[1:]])
    return Precision(
        by_group=_rates(ranks, ["group", "condition"]),
        by_rank=by_rank,
        by_kind=_rates(kinds[kinds["kind"] != ""], ["group", "condition", "kind"]),
        top_ranks=top,
        rank_tests=[
            RankTests(name, names[0], _over_ranks(by_rank, name, names[0]), interaction)
            for name, interaction in zip(names[1:], interactions, strict=True)
        ],
        randomised_kinds=_randomised_kinds(shown, rows) if "explore" in explainers else None,
    )


def _cards(data: StudyData, rows: pd.DataFrame) -> pd.DataFrame:
    """The cards of these phases. `phase` is a position in `rows`, since joining a million cards on text is slow."""
    cards = data.cards
    people, codes = pd.factorize(cards["participant"])
    phase_at = np.full((len(codes), len(data.protocol.phases) + 1), -1)
    phase_at[pd.Index(codes).get_indexer(pd.Index(rows["participant"])), rows["period"]] = rows.index
    cards = cards[["probability", "cards", "clicks"]].assign(
        phase=phase_at[people, cards["period"].fillna(0).to_numpy(dtype=int)],
        rank=cards["rank"].fillna(RANKS + 1).clip(upper=RANKS + 1).to_numpy(dtype=int),
        kind=cards["explanation_kind"].astype("category"),
        both=cards["available"].isin(BOTH_KINDS),
    )
    return cards[cards["phase"] >= 0]


def _tally(cards: pd.DataFrame, rows: pd.DataFrame, by: str) -> pd.DataFrame:
    return cards.groupby(["phase", by], observed=True)[["cards", "clicks"]].sum().reset_index().join(rows, on="phase")


def _rates(tally: pd.DataFrame, keys: list[str]) -> list[Rate]:
    totals = tally.groupby(keys, observed=True, sort="rank" in keys)[["cards", "clicks"]].sum().reset_index()
    totals["precision"] = totals["clicks"] / totals["cards"]
    return [Rate(**{str(key): value for key, value in row.items()}) for row in totals.to_dict("records")]


def _over_ranks(by_rank: list[Rate], treatment: str, control: str) -> Estimate:
    treated = {rate.rank: rate.precision for rate in by_rank if rate.condition == treatment}
    untreated = {rate.rank: rate.precision for rate in by_rank if rate.condition == control}
    return one_sample([treated[rank] - untreated[rank] for rank in treated if rank in untreated])


def _interaction(ranks: pd.DataFrame, treatment: str, control: str, top: int) -> Estimate:
    """Logistic regression of clicks on condition × band and period × band, with errors clustered by participant."""
    # Imported here because that takes a second, and only this design needs it.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    some = ranks[ranks["condition"].isin([treatment, control])]
    some = some.assign(lower=some["rank"] > top, treated=some["condition"] == treatment)
    cells = some.groupby(["participant", "period", "treated", "lower"])[["cards", "clicks"]].sum().reset_index()
    n = cells["participant"].nunique()
    clickers = cells[cells["clicks"] > 0].groupby(["treated", "lower"])["participant"].nunique()
    if n < FEWEST_CLUSTERS or len(clickers) < 4 or clickers.min() < FEWEST_CLICKERS:
        return Estimate(n, reason="Too few participants clicked at both top and lower ranks for a clustered test.")
    main_effects = np.column_stack([cells["treated"], pd.get_dummies(cells["period"])]).astype(float)
    by_band = main_effects * cells[["lower"]].to_numpy()
    design = np.column_stack([by_band, main_effects])  # so the first coefficient is condition × band
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return Estimate(n, reason="The condition cannot be told apart from the period.")
    model = GLM(np.column_stack([cells["clicks"], cells["cards"] - cells["clicks"]]), design, Binomial())
    with warnings.catch_warnings(action="ignore"):  # a fit without variance is reported below
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(cells["participant"])[0]})
        estimate, se = float(fit.params[0]), float(fit.bse[0])
    if not fit.converged or not se > 1e-6:
        return Estimate(n, reason="The clicks vary too little between participants for a clustered test.")
    return t_estimate(n, estimate, se, n - 1)


def _randomised_kinds(shown: pd.DataFrame, rows: pd.DataFrame) -> Estimate:
    """Each person's difference in click rate, weighted by the inverse of the chance of the kind that was drawn."""
    drawn = shown[shown["both"] & (shown["probability"] > 0) & (shown["probability"] < 1)]
    click_rate = drawn["clicks"].sum() / max(drawn["cards"].sum(), 1)
    # The weights average 0, so centring the clicks removes noise and nothing else.
    surplus = drawn["clicks"] - drawn["cards"] * click_rate
    weighted = surplus / drawn["probability"] * np.where(drawn["kind"] == "content", 1, -1)
    people = pd.factorize(rows["participant"])[0][drawn["phase"]]
    return one_sample(weighted.groupby(people).sum() / drawn["cards"].groupby(people).sum())
