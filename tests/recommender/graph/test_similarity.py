import numpy as np
import pytest

from recommender import Graph, Pick, make_explainer
from recommender.text import keywords
from tests.recommender.worlds import at, query

FILLER = [f"Police fire inquiry number {subject}" for subject in ("alpha", "bravo", "delta", "echo", "golf", "hotel")]
TEXTS = {
    "protest": "Security forces open fire on protesters. The fire from police killed marchers.",
    "train": "Fatal train fire. The fire spread through a carriage, police and railway staff confirmed.",
    "march": "Protesters return. Marchers faced security forces again.",
    **dict(enumerate(FILLER)),
}


def graph_of(texts, **options):
    graph = Graph(**options)
    for name, text in texts.items():
        graph.add_article(name, text=text)
    return graph


@pytest.mark.parametrize(("similarity", "called_similar"), [("rarity", ["march"]), ("counts", ["train", "march"])])
def test_a_common_word_does_not_make_two_stories_similar(similarity, called_similar):
    graph = graph_of(TEXTS, similarity=similarity)
    graph.add_click(user="me", article="protest", time=at(0))
    picks = [Pick("train", 1.0), Pick("march", 1.0)]
    explanations = make_explainer("content", graph).explain(query(), picks)
    assert [pick.article for pick, each in zip(picks, explanations, strict=True) if each.kind] == called_similar


def test_cosines_are_those_of_tf_idf_and_follow_a_new_article():
    graph = graph_of({"a": "ferry ferry storm", "b": "ferry vote", "none": ""})
    graph.articles.similarity.similar_to(0)
    graph.add_article("c", text="storm vote vote ferry")
    counts = np.array([[2, 1, 0], [1, 0, 1], [1, 1, 2]])
    weights = np.log1p(counts) * np.log(4 / (counts > 0).sum(axis=0))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    a, b, c = weights @ weights[0]
    assert graph.articles.similarity.similar_to(0) == pytest.approx([a, b, 0, c])
    assert graph.articles.similarity.between(0, [3, 2, 1]) == pytest.approx([c, 0, b])


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("zh", "中国政府今天宣布新的经济政策", "经济"),
        ("ja", "東京で地震が発生しました。", "地震"),
        ("th", "รัฐบาลเตือนน้ำท่วม", "รัฐบาล"),
    ],
)
def test_scripts_without_spaces_are_split_into_words(language, text, word):
    assert word in keywords(text, language)


def test_the_vectors_are_made_again_only_when_an_articles_words_change():
    graph = graph_of(TEXTS)
    similarity, index = graph.articles.similarity, graph.articles.index
    vectors = similarity.vectors
    graph.add_article("march", text=TEXTS["march"], recommendable=False)
    assert similarity.vectors is vectors
    graph.add_article("march", text=TEXTS["train"])
    assert similarity.similar_to(index["march"])[index["train"]] == pytest.approx(1)
