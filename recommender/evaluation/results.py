"""What an evaluation finds. The text, the JSON and the report all show this."""

import json
from dataclasses import asdict, dataclass

from recommender.evaluation.experiment import ProtocolName, Settings
from recommender.evaluation.statistics import Estimate


@dataclass(frozen=True)
class Row:
    method: str
    label: str
    updated: str
    metrics: dict[str, Estimate]
    """By names such as `hit_rate@10`."""
    filled: float
    """The share of recommendations that only filled the list."""
    hit_rate_by_slice: dict[int, float]
    """At the longest list length. Slices count from 1."""


@dataclass(frozen=True)
class Comparison:
    protocol: ProtocolName
    description: str
    methods: list[Row]
    """The paper's Table 5, best first."""
    paths: dict[str, list[Row]]
    """The paper's Table 4: for each strategy, its single paths and then all together, tested within the strategy."""
    notes: list[str]


@dataclass(frozen=True)
class LogSummary:
    name: str
    clicks: int
    readers: int
    sessions: int
    articles: int
    first_click: str
    last_click: str
    bad_rows: list[str]


@dataclass(frozen=True)
class Evaluation:
    log: LogSummary
    settings: Settings
    predicted_clicks: int
    possible_clicks: int
    comparisons: list[Comparison]
    notes: list[str]

    def as_json(self) -> str:
        return json.dumps(asdict(self), indent=1, allow_nan=False)
