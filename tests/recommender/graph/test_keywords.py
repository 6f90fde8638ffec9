import numpy as np

from recommender.graph.keywords import Keywords

MANY = {f"word{count}": count for count in range(1, 14)}


def test_an_article_keeps_all_its_words_and_its_row_the_weightiest():
    table = Keywords("en")
    table.assign(0, MANY)
    _, counts, scales = table.rows(np.array([0]))
    assert table.of(0) == MANY
    assert sorted(counts[0]) == list(range(4, 14))
    assert np.isclose(np.linalg.norm(counts * scales), 1)


def test_an_article_described_anew_loses_its_earlier_words():
    table = Keywords("en")
    for keywords, expected in [
        (MANY, MANY),
        ("The ferry, a ferry", {"ferry": 2}),
        ({"vote": 1}, {"vote": 1}),
        ("", {}),
    ]:
        table.assign(0, keywords)
        assert table.of(0) == expected
