"""Completing a list for which the ranker has too little evidence."""

from collections import Counter
from collections.abc import Sequence

from recommender.graph import Context
from recommender.ordering import Key, best
from recommender.records import Mask, Pick, Reason

FILL_PATHS = frozenset({"interest", "popular", "fresh", "other", "fixed"})
FRESH_FOR = 7 * 24 * 3600.0
Fillers = list[tuple[int, Reason]]


def is_fill(pick: Pick) -> bool:
    return pick.score == 0 and len(pick.reasons) == 1 and pick.reasons[0].path in FILL_PATHS


def _keys(context: Context, tie_break: Key) -> list[Key]:
    readers = context.window.readers.degree
    if context.query.min_readers > 1:
        readers = readers * (readers >= context.query.min_readers)
    return [readers.take, context.articles.published.take, tie_break]


def by_interest(context: Context, free: Mask, n: int, tie_break: Key, first_by: Sequence[Key] = ()) -> Fillers:
    """Up to n picks spread evenly over the reader's interests. They are struck off `free`."""
    articles, query = context.articles, context.query
    if n <= 0 or not query.interests:
        return []
    keys = [*first_by, *_keys(context, tie_break)]
    # Excluded articles are those on screen, so a refilled slot goes to the interest that has the fewest.
    shown = Counter(
        category
        for article in query.exclude
        if (index := articles.index.get(article)) is not None and index not in context.opened
        for category in articles.categories.of[index]
    )
    turns = []  # how many of its interest come before it, its tie-break, the article and the interest
    for category in set(query.interests):
        members = articles.categories.members([category])
        queue = best(members[free[members]], n, keys)
        for turn, (article, key) in enumerate(zip(queue.tolist(), tie_break(queue).tolist(), strict=True)):
            turns.append((shown[category] + turn, key, article, category))
    picks = []
    for _, _, article, category in sorted(turns)[:n]:
        free[article] = False
        picks.append((article, Reason("interest", 0, 0.0, category=category)))
    return picks


def by_popularity_then_recency(context: Context, free: Mask, n: int, tie_break: Key) -> Fillers:
    if n <= 0:
        return []
    chosen = best(free.nonzero()[0], n, _keys(context, tie_break)).tolist()
    return [(article, _reason(context, article)) for article in chosen]


def _reason(context: Context, article: int) -> Reason:
    readers = int(context.window.readers.degree[article])
    if readers >= context.query.min_readers:
        return Reason("popular", readers, 0.0)
    age = context.now - context.articles.published[article]
    return Reason("fresh" if 0 <= age <= FRESH_FOR else "other", 0, 0.0)
