"""The terms of the score. Each is 0 without evidence and grows with the logarithm of it.

Most are lifts: a count divided by what the article's popularity alone would lead one to expect. Adding the logarithms
of popularity and lifts multiplies them, so the score is additive although the evidence combines as odds do.
"""

from typing import NamedTuple

import numpy as np

from recommender.fill import FRESH_FOR
from recommender.graph.articles import Articles
from recommender.rankers.trending import content
from recommender.rankers.trending import counts as rows
from recommender.rankers.trending.counts import HISTORY_ANCHORS, SESSION_ANCHORS, Counts, Visit
from recommender.rankers.trending.trails import Trails
from recommender.records import Floats, Indexes

# name: (the path that it is reported under, its weight before anything is learnt)
TERMS = {
    "popularity": ("popular", 0.5),
    "popularity this moment": ("popular", 0.1),
    "chosen on the site": ("popular", 0.2),
    "mostly read lately": ("popular", 0.1),
    "popular after this category": ("popular", 0.1),
    "read next, share": ("next", 0.4),
    "read next, count": ("next", 0.15),
    "read just before": ("ASA", 0.1),
    "with the last article": ("ASA", 0.2),
    "with the last article, lift": ("ASA", 0.1),
    "after the second last": ("ASA", 0.15),
    "with the rest of the session": ("ASA", 0.2),
    "after the reader's last articles": ("AUA", 0.1),
    "after the reader's history": ("AUA", 0.3),
    "after the reader's history, count": ("AUA", 0.1),
    "category affinity": ("ACA", 0.3),
    "place": ("ALA", 0.5),
    "keywords": ("keywords", 0.7),
    "just discovered": ("popular", 0.1),
    "same category as the last": ("ACA", 0.5),
    "published within hours": ("fresh", 0.3),
    "published within days": ("fresh", 0.4),
}
PRIOR_WEIGHTS = np.array([weight for _, weight in TERMS.values()])
LOGARITHMIC = list(TERMS).index("just discovered")
SESSION_WEIGHTS = 0.7 ** np.arange(SESSION_ANCHORS)[:, None]
HISTORY_WEIGHTS = 0.9 ** np.arange(HISTORY_ANCHORS)
FRESH_HALF_LIVES = np.array([[3600.0], [2 * 86400.0]])
LONG_AGO = 30 * 86400.0  # Infinity would do, but exp2 is slow on it.


class Terms(NamedTuple):
    values: Floats
    """By term and candidate."""
    situation: Floats
    """How far the visit is of each of four kinds: much or little is known of the last article, and of the reader."""
    by_session_anchor: Floats
    by_history_anchor: Floats
    """By anchor and candidate: which of the reader's articles a reason should name."""


def measure(visit: Visit, candidates: Indexes, counts: Counts, trails: Trails, articles: Articles) -> Terms:
    count, total = counts.at(candidates)
    share = count / (total + 10)[:, None]
    slow, onward, recent, latest = share[rows.CLICKS], share[rows.ONWARD], share[rows.RECENT], share[rows.LATEST]
    # One click is worth this much. In a young log that is a lot, which keeps its first few clicks from ruling.
    floor = 3e-4 + 0.6 / (total.item(rows.CLICKS) + 10)
    popularity = 0.5 * onward + 0.3 * recent + 0.1 * (slow + latest)
    lift = 1 / (popularity + floor)
    first_history_row = rows.FIXED_ROWS + len(counts.session_anchors[1:])
    session = share[rows.FIXED_ROWS : first_history_row] * SESSION_WEIGHTS[: first_history_row - rows.FIXED_ROWS]
    later, history_weights = slice(first_history_row, rows.RECENT), HISTORY_WEIGHTS[: len(counts.history_anchors)]
    history = share[later] * history_weights[:, None]
    clicked = slow > 0
    ever, first_click = trails.total.take(candidates, mode="clip"), trails.first_click.take(candidates, mode="clip")
    within_hours, within_days = _freshness(visit.now - articles.published.take(candidates))
    read = np.array(visit.history[: content.CATEGORY_MEMORY], dtype=np.intp)
    same_category, affinity = content.by_category(articles, read, candidates, slow)
    values = np.array(
        [
            popularity / floor,
            latest / (3e-3 + floor),
            onward / (slow + 2 * floor),
            count[rows.RECENT] * 5 / (ever + 3),
            share[rows.AFTER_CATEGORY] / (3e-3 + floor),
            share[rows.AFTER] * lift,
            count[rows.AFTER] * lift / 20,
            share[rows.BEFORE] * lift,
            share[rows.WITH_LAST] / (3e-3 + floor),
            share[rows.WITH_LAST] * lift,
            share[rows.AFTER_SECOND_LAST] * lift,
            session.sum(axis=0) * lift,
            history[: len(visit.session)].sum(axis=0) * lift,
            history[len(visit.session) :].sum(axis=0) * lift,
            history_weights @ (count[later] / (1 + total[later, None] * popularity)),
            affinity,
            content.by_places(articles, read, candidates),
            content.by_words(articles, read, candidates) * 5,
            np.exp2(np.maximum(first_click - visit.end, -3000) / 300) * clicked * min(1, visit.end / 3000),
            same_category,
            within_hours,
            within_days,
        ]
    )
    np.log1p(values[:LOGARITHMIC], out=values[:LOGARITHMIC])
    article_known = total.item(rows.WITH_LAST) / (total.item(rows.WITH_LAST) + 30)
    reader_new = max(1, len(visit.history)) ** -0.5
    situation = [a * b for a in (article_known, 1 - article_known) for b in (reader_new, 1 - reader_new)]
    return Terms(values, np.array(situation), np.concatenate([share[rows.WITH_LAST, None], session]), history)


def _freshness(age: Floats) -> tuple[Floats, Floats]:
    age = np.where((age >= 0.0) & (age <= FRESH_FOR), age, LONG_AGO)
    fresh = np.exp2(age / -FRESH_HALF_LIVES)
    fresh[fresh <= 1e-3] = 0.0
    return fresh[0], fresh[1]
