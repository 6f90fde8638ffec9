"""Similarity of words: the one personal ranker that needs no other readers."""

import numpy as np

from recommender.graph import Context
from recommender.rankers.base import Ranker, Scores
from recommender.records import Floats, Reason


def reader_profile(context: Context) -> Floats:
    """By stem: the words of all that the reader read, as a unit vector."""
    return context.shared("profile", lambda: context.articles.similarity.vectors.profile(context.history))


def cosines_to_reader(context: Context) -> Floats:
    """By article."""
    if not context.history:
        return np.zeros(len(context.articles))
    profile = reader_profile(context)
    stems = profile.nonzero()[0]
    return context.articles.similarity.vectors.all_cosines(stems, profile.take(stems))


def closest_of(context: Context, article: int, read: tuple[int, ...]) -> tuple[float, int]:
    """The highest cosine to one of the articles `read`, and that article: the later one in a tie."""
    if not read:
        return 0.0, article
    latest_first = read[::-1]
    cosines = context.articles.similarity.between(article, latest_first)
    return float(cosines.max()), latest_first[cosines.argmax()]


def shared_words_reason(context: Context, article: int, read: tuple[int, ...]) -> list[Reason]:
    cosine, earlier = closest_of(context, article, read)
    words = context.articles.similarity.shared_words(article, earlier) if cosine else ()
    return [Reason("keywords", len(words), 0.0, context.articles.ids[earlier], words=words)] if words else []


class Keywords(Ranker):
    """The cosine between an article's words and the reader's model: the words of all that they read."""

    label = "Keyword similarity"

    def score(self, context: Context) -> Scores:
        return Scores(
            cosines_to_reader(context), lambda article: shared_words_reason(context, article, context.history)
        )
