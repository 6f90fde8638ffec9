"""GRU4Rec (Hidasi and others), through cornac. It is trained in batches, so it cannot follow a live study."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from pydantic import Field

from recommender.graph import Context, Graph
from recommender.graph.window import Window
from recommender.rankers.base import Options, Ranker, Scores


class GRU4RecOptions(Options):
    units: int = Field(100, ge=1)
    epochs: int = Field(5, ge=1)
    learning_rate: float = Field(0.05, gt=0)
    dropout: float = Field(0.2, ge=0, lt=1)


class GRU4Rec(Ranker):
    """A recurrent network over the session. It is fitted afresh on the first query after the clicks have changed."""

    label = "GRU4Rec"
    offline_only = True
    options_model = GRU4RecOptions

    def __init__(self, graph: Graph, paths: tuple[str, ...], options: Any, seed: int) -> None:
        if not (find_spec("cornac") and find_spec("torch")):
            raise ValueError("gru4rec needs PyTorch and cornac. Install NewsExplain with its gru4rec extra.")
        super().__init__(graph, paths, options, seed)
        self._fitted_to: tuple[int, int, int] | None = None
        self._model: Any = None
        self._items: dict[int, int] = {}

    def score(self, context: Context) -> Scores:
        window = context.window
        if self._fitted_to != (state := (window.start, len(window.article), len(window.stale))):
            self._fit(window)
            self._fitted_to = state
        session = [self._items[article] for article in context.latest_session if article in self._items]
        if not session:
            return Scores(np.zeros(len(context.articles)))
        logits = np.asarray(self._model.score(None, session), dtype=float)
        return Scores(logits - logits.min() + 1, articles=np.array(list(self._items), dtype=np.intp))

    def _fit(self, window: Window) -> None:
        import torch
        from cornac.data import SequentialDataset
        from cornac.models import GRU4Rec as Network

        links = window.sessions
        rows = (links.size[links.edge] > 1).nonzero()[0]
        rows = rows[window.time[rows].argsort(kind="stable")]
        clicks = list(zip(links.edge[rows].tolist(), window.article[rows].tolist(), range(len(rows)), strict=True))
        self._items = {}
        if not clicks:
            return
        data = SequentialDataset.from_sit(clicks, seed=self.seed % 2**32)
        torch.manual_seed(self.seed)
        self._model = Network(
            layers=[self.options.units],
            n_epochs=self.options.epochs,
            learning_rate=self.options.learning_rate,
            dropout_p_hidden=self.options.dropout,
            # A small log needs small batches to take enough steps.
            batch_size=int(np.clip(data.num_sessions // 50, 1, 256)),
            n_sample=min(data.num_items, 1024),
            logq=1.0,
            seed=self.seed % 2**32,
        ).fit(data)
        self._items = dict(data.iid_map)
