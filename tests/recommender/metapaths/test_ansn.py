from datetime import timedelta

import numpy as np
import pytest
from scipy import sparse

from recommender import Recommender
from recommender.metapaths.ansn import neighbour_total
from tests.recommender.worlds import at, newsroom, query


def exact_total(nodes, features, threshold=0.0):
    matrix = sparse.csr_array((np.ones(len(nodes)), (nodes, features))).sign()
    paths = (matrix @ matrix.T).tocoo()
    return np.count_nonzero((paths.data / paths.sum(axis=1)[paths.row] > threshold) & (paths.row != paths.col))


@pytest.mark.parametrize(("articles", "skew", "threshold"), [(400, 2, 0), (40_000, 3, 0), (3000, 1, 0.03)])
def test_the_estimate_for_many_nodes_is_within_two_percent(articles, skew, threshold):
    rng = np.random.default_rng(1)
    nodes = 1 + (6000 * rng.random(12_000) ** 1.5).astype(int)
    features = (articles * rng.random(12_000) ** skew).astype(int)
    total, _ = neighbour_total(nodes, features, None, threshold)
    assert total == pytest.approx(exact_total(nodes, features, threshold), rel=0.02)


def test_between_checkpoints_it_stays_close_and_does_not_depend_on_earlier_queries():
    world = newsroom(readers=500, articles=300, clicks=4000, window=timedelta(minutes=3000))
    asked = query(world.clicks[-1][0], now=at(4003))
    late, world.clicks = world.clicks[-30:], world.clicks[:-30]
    busy = Recommender("session", paths=["SASA"], graph=world.graph())
    for user, session, article, time in late:
        busy.add_click(user=user, session=session, article=article, time=time)
        busy.rank(query(user, now=time))
    picks = busy.rank(asked)
    assert picks == Recommender("session", paths=["SASA"], graph=busy.graph).rank(asked)

    inside = [click for click in world.clicks + late if click[3] >= at(1003)]
    sessions, nodes = np.unique([click[1] for click in inside], return_inverse=True)
    own = {click[2] for click in inside if click[1] == late[-1][1]}
    neighbours = {click[1] for click in inside if click[2] in own}
    votes = len(neighbours & {click[1] for click in inside if click[2] == picks[0].article})
    ansn = exact_total(nodes, [click[2] for click in inside]) / len(sessions)
    assert picks[0].score == pytest.approx(votes / ansn, rel=0.02)
