import json
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "newsexplain" / "demo" / "articles"
ARTICLES = [
    json.loads(line)
    for file in sorted(FOLDER.glob("*.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]


def test_the_newsroom_has_twenty_one_articles_in_each_of_eight_categories():
    assert list(Counter(article["category"] for article in ARTICLES).values()) == [21] * 8


@pytest.mark.parametrize("field", ["id", "title", "summary", "body"])
def test_no_two_articles_share_a_field(field):
    assert len({article[field] for article in ARTICLES}) == len(ARTICLES)


def test_no_run_of_ten_words_appears_in_two_articles():
    runs = Counter()
    for article in ARTICLES:
        words = article["body"].lower().split()
        runs.update({" ".join(words[start : start + 10]) for start in range(len(words) - 9)})
    assert [run for run, count in runs.items() if count > 1] == []


def test_each_of_ten_places_appears_in_most_categories():
    pairs = {(place, article["category"]) for article in ARTICLES for place in article["locations"]}
    categories_by_place = Counter(place for place, _ in pairs)
    assert len(categories_by_place) == 10
    assert min(categories_by_place.values()) >= 6


def test_every_article_fits_a_card_and_is_a_short_read():
    for article in ARTICLES:
        assert 45 <= len(article["title"]) <= 95, article["id"]
        assert 90 <= len(article["summary"]) <= 160, article["id"]
        assert 110 <= len(article["body"].split()) <= 160, article["id"]


def test_the_dates_can_be_shifted_without_contradicting_the_text():
    calendar = re.compile(
        r"\b(January|February|March|April|May|June|July|August|September|October|November|December"
        r"|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|20\d\d)\b"
    )
    for article in ARTICLES:
        assert datetime.fromisoformat(article["published"]).tzinfo is not None
        assert not calendar.search(f"{article['title']} {article['summary']} {article['body']}"), article["id"]
