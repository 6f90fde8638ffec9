"""How much of an erased person's reading a query on the export still finds, and how much of the record is withheld.

    python -m benchmarks.erasure ARTICLES.jsonl

Each of a class of scripted readers is erased in turn, and put back.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from django.db import transaction

from benchmarks.harness import create_database, parser
from benchmarks.list_contents import run
from studies.models import Cohort, Exposure
from studies.participation.erasure import erase
from tests.support.exports import frames

RANKERS = ("blend", "trending", "user", "popular")


def guesses(cards: pd.DataFrame, clicks: pd.DataFrame, as_many: int) -> Iterator[tuple[str, pd.Series]]:
    yield "the most opened", clicks["article"].value_counts().index[:as_many].to_series()
    is_bare = cards["explanation_kind"].isin(["", Exposure.WITHHELD])
    yield "opened, with no explanation", cards.loc[is_bare & cards["clicked"], "article"]
    cards = cards.sort_values("slot")
    openings = cards[["exposure", "article", "time"]].merge(clicks[["article", "time"]], on="article")
    earlier = openings[openings["time_y"] <= openings["time_x"]]
    cards["readers"] = cards["exposure"].map(earlier["exposure"].value_counts()).fillna(0)
    for what, column in {"a lower score": "score", "fewer readers": "readers"}.items():
        below = cards.groupby(["participant", "draw"])[column].shift(-1)
        yield f"{what} than the card below", cards.loc[(cards[column] < below).fillna(False), "article"]


def report(ranker: str, cohort: Cohort) -> None:
    right, named, totals = Counter[str](), Counter[str](), Counter[str]()
    for person in cohort.participants.all():
        with transaction.atomic():
            opened = set(person.clicks.values_list("article", flat=True))
            erase(person)
            cards, clicks = frames(cohort, ["exposures", "clicks"]).values()
            transaction.set_rollback(True)
        for query, articles in guesses(cards, clicks, len(opened)):
            named[query] += articles.nunique()
            right[query] += len(opened.intersection(articles))
        withheld = cards[cards["explanation_kind"] == Exposure.WITHHELD]
        totals.update(opened=len(opened), cards=len(cards), withheld=len(withheld))
        totals.update(clicks=len(clicks), withheld_clicks=int(withheld["clicked"].sum()))
    for query in named:
        print(f"{ranker}: {query}: {right[query]} right of {named[query]} named, and of {totals['opened']} opened")
    shares = totals["withheld"] / totals["cards"], totals["withheld_clicks"] / totals["clicks"]
    print(f"{ranker}: an erasure withholds {shares[0]:.1%} of the cards, and {shares[1]:.1%} of the opened ones")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("articles", type=Path)
    create_database(options.parse_args().articles)
    for seed, ranker in enumerate(RANKERS, 1):
        conditions = [{"name": name, "ranker": ranker} for name in ("plain", "explained")]
        changes = {} if ranker == "blend" else {"conditions": conditions}  # the design's own
        report(ranker, run("phase-swap-short", seed, together=True, **changes))
