import pytest
from django.utils import timezone

from studies.participation.articles import open_article, rate_article
from studies.participation.cursor import current_screen, submit
from studies.participation.joining import Arrival, join
from studies.simulation.reader import form_data
from tests.support.studies import cohort_with, reading

ITEMS = [
    {"name": "comment", "kind": "text", "text": "Anything else?", "required": False},
    {"name": "change", "kind": "number", "text": "By how much?"},
    {"name": "bored", "text": "J’étais ennuyé.", "options": ["Non", "Un peu", "Très"], "scale": "fun", "reverse": True},
    {"name": "sources", "kind": "multiple", "text": "Where?", "options": ["Web", "Radio"], "required": False},
]


@pytest.fixture
def cohort(collection):
    return cohort_with(
        {"kind": "questionnaire", "name": "ask", "items": ITEMS},
        reading(question="Good?", labels=["No", "So-so", "Yes"], cards=3),
        condition={"ranker": "user-knn", "explainer": "explore", "content_share": 0, "label": "The only one"},
        groups=[{"name": "A", "order": ["only"]}, {"name": "B", "order": ["only"]}],
        time_zone="Europe/Rome",
    )


@pytest.fixture
def take_part(cohort):
    """Joins, answers, and opens and rates the first card so many times."""

    def take_part(comment="", *, now=None, opens=1, sources=(), **arrival):
        now = now or timezone.now()
        participant = join(cohort, Arrival(**arrival), now)
        answers = {"q-comment": comment, "q-change": -2.5, "q-bored": 1, "q-sources": list(sources)}
        assert submit(participant, form_data(step="ask", **answers), now) is None
        for _ in range(opens):
            exposure = current_screen(participant, now).context["cards"][0].exposure_id
            open_article(participant, exposure, now)
            rate_article(participant, exposure, form_data(rating=3), now)
        return participant

    return take_part
