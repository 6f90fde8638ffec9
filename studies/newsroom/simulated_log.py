"""Simulated background readers, for a study that has no earlier ones to cite."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from studies.models import Article

START = datetime(2000, 1, 1, tzinfo=UTC)  # any moment will do: a cohort shifts its background
SPAN = timedelta(days=3)


def simulated_log(articles: Sequence[Article], readers: int, seed: int) -> Iterator[tuple[str, str, int, datetime]]:
    """Reader, session, article id and time. Readers favour some topics and a home place, and follow stories."""
    if not articles:
        return
    rng = np.random.default_rng(seed)
    categories = _membership([[article.category] for article in articles])
    places = _membership([article.locations or [""] for article in articles])
    words = _membership([list(article.keywords) for article in articles])
    follows = 1 + 3 * (words @ words.T) ** 2
    appeal = rng.lognormal(sigma=0.5, size=len(articles))
    for reader in range(readers):
        taste = rng.dirichlet(np.full(categories.shape[1], 0.6)) + 0.02
        home = places[:, rng.integers(places.shape[1])]
        liking = appeal * (categories @ taste) * (1 + 2 * home)
        for visit in range(1 + rng.poisson(0.8)):
            time = START + SPAN * rng.random()
            weights = liking
            for _ in range(2 + rng.poisson(2.5)):
                if not weights.any():
                    break
                chosen = rng.choice(len(articles), p=weights / weights.sum())
                yield f"simulated-{reader}", f"simulated-{reader}-{visit}", articles[chosen].pk, time
                time += timedelta(seconds=rng.uniform(30, 200))
                liking[chosen] = 0
                weights = liking * follows[chosen]


def _membership(labels: list[list[str]]) -> NDArray[np.float32]:
    """Articles × labels, 1 where the article has the label."""
    columns = {label: index for index, label in enumerate(sorted({label for row in labels for label in row}))}
    matrix = np.zeros((len(labels), len(columns)), dtype=np.float32)
    for index, row in enumerate(labels):
        matrix[index, [columns[label] for label in row]] = 1
    return matrix
