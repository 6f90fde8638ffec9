import random
from collections import defaultdict

from recommender.graph.audiences import NEXT_ARTICLE, NO_ARTICLE, Audiences


def test_each_article_keeps_its_own_clicks_while_the_table_moves_and_repacks():
    rng, audiences, expected = random.Random(0), Audiences(), defaultdict(list)
    for position in range(3000):
        article = int(200 * rng.random() ** 3)
        audiences.append(article, position, position + 1, position + 2)
        expected[article].append([position, position + 1, position + 2, position + 2, NO_ARTICLE])
        amended = rng.choice(expected[article])
        amended[NEXT_ARTICLE] = position
        audiences.amend(article, amended[0], NEXT_ARTICLE, position)
        if rng.random() < 0.5 and expected[other := rng.choice(list(expected))]:
            audiences.drop_oldest(other)
            del expected[other][0]
    for article in range(400):
        for start in (0, 2500):
            later = [click for click in expected[article] if click[0] >= start]
            assert audiences.of(article, start).T.tolist() == later
