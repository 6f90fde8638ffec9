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
from recommender.rankers.trending.transitions import Transitions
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
LOGARITHMIC = list(TERMS).index("just discovered")  # so many terms come first and take a logarithm
SESSION_WEIGHTS = 0.7 ** np.arange(SESSION_ANCHORS)[:, None]
HISTORY_WEIGHTS = 0.9 ** np.arange(HISTORY_ANCHORS)
FRESH_HALF_LIVES = np.array([[3600.0], [2 * 86400.0]])
IMAGINED_CLICKS = 10  # added to each total, so that a share of few clicks stays small
DISCOVERY_HALF_LIFE, MATURE_LOG = 300, 3000  # clicks; in a younger log, every article was just discovered
LONG_AGO = 30 * 86400.0  # Infinity would do, but exp2 is slow on it.


class Terms(NamedTuple):
    values: Floats
    """By term and candidate."""
    situation: Floats
    """How far the visit is of each of four kinds: much or little is known of the last article, and of the reader."""
    by_session_anchor: Floats
    by_history_anchor: Floats
    """By anchor and candidate: which of the reader's articles a reason should name."""


def measure(visit: Visit, candidates: Indexes, counts: Counts, transitions: Transitions, articles: Articles) -> Terms:
    count, total = counts.at(candidates)
    share = count / (total + IMAGINED_CLICKS)[:, None]
    slow, recent, latest = share[rows.CLICKS], share[rows.RECENT], share[rows.LATEST]  # by their half-lives
    onward = share[rows.ONWARD]
    # One click is worth this much. In a young log that is a lot, which keeps its first few clicks from ruling.
    floor = 3e-4 + 0.6 / (total.item(rows.CLICKS) + IMAGINED_CLICKS)
    high_floor = 3e-3 + floor  # for shares of short lists, which are noisier
    popularity = 0.5 * onward + 0.3 * recent + 0.1 * (slow + latest)
    lift = 1 / (popularity + floor)  # turns a share into its lift

    other_anchors = len(counts.session_anchors[1:])
    session_rows = slice(rows.FIXED_ROWS, rows.FIXED_ROWS + other_anchors)
    session = share[session_rows] * SESSION_WEIGHTS[:other_anchors]
    history_rows = slice(session_rows.stop, rows.RECENT)
    history_weights = HISTORY_WEIGHTS[: len(counts.history_anchors)]
    history = share[history_rows] * history_weights[:, None]
    expected_after_history = 1 + total[history_rows, None] * popularity

    all_clicks = transitions.total.take(candidates, mode="clip")
    clicks_since_first = np.minimum(visit.end - transitions.first_click.take(candidates, mode="clip"), MATURE_LOG)
    novelty = np.exp2(-clicks_since_first / DISCOVERY_HALF_LIFE) * (slow > 0)
    within_hours, within_days = _freshness(visit.now - articles.published.take(candidates))
    read = np.array(visit.history[: content.CATEGORY_MEMORY], dtype=np.intp)
    same_category, affinity = content.by_category(articles, read, candidates, slow)

    by_name = {
        "popularity": popularity / floor,
        "popularity this moment": latest / high_floor,
        "chosen on the site": onward / (slow + 2 * floor),
        "mostly read lately": count[rows.RECENT] * 5 / (all_clicks + 3),
        "popular after this category": share[rows.AFTER_CATEGORY] / high_floor,
        "read next, share": share[rows.AFTER] * lift,
        "read next, count": count[rows.AFTER] * lift / 20,
        "read just before": share[rows.BEFORE] * lift,
        "with the last article": share[rows.WITH_LAST] / high_floor,
        "with the last article, lift": share[rows.WITH_LAST] * lift,
        "after the second last": share[rows.AFTER_SECOND_LAST] * lift,
        "with the rest of the session": session.sum(axis=0) * lift,
        "after the reader's last articles": history[: len(visit.session)].sum(axis=0) * lift,
        "after the reader's history": history[len(visit.session) :].sum(axis=0) * lift,
        "after the reader's history, count": history_weights @ (count[history_rows] / expected_after_history),
        "category affinity": affinity,
        "place": content.by_places(articles, read, candidates),
        "keywords": content.by_words(articles, read, candidates) * 5,
        "just discovered": novelty * min(1, visit.end / MATURE_LOG),
        "same category as the last": same_category,
        "published within hours": within_hours,
        "published within days": within_days,
    }
    values = np.array([by_name[name] for name in TERMS])
    np.log1p(values[:LOGARITHMIC], out=values[:LOGARITHMIC])
    by_session_anchor = np.concatenate([share[rows.WITH_LAST, None], session])
    return Terms(values, _situation(total.item(rows.WITH_LAST), len(visit.history)), by_session_anchor, history)


def _situation(read_with_last: float, articles_read: int) -> Floats:
    article_known = read_with_last / (read_with_last + 30)
    reader_new = max(1, articles_read) ** -0.5
    return np.array([a * b for a in (article_known, 1 - article_known) for b in (reader_new, 1 - reader_new)])


def _freshness(age: Floats) -> tuple[Floats, Floats]:
    age = np.where((age >= 0.0) & (age <= FRESH_FOR), age, LONG_AGO)
    fresh = np.exp2(age / -FRESH_HALF_LIVES)
    fresh[fresh <= 1e-3] = 0.0
    return fresh[0], fresh[1]
