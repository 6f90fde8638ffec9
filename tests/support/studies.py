from django.utils import timezone

from studies.models import Study
from studies.participation.cohorts import start_cohort
from studies.protocol import from_design

SIMULATED = {"background": "simulated", "simulated_readers": 30}
CONSENT = {"kind": "consent", "name": "consent", "text": "Consent text"}
ENDING = [{"kind": "debrief", "name": "debrief", "text": "Debrief text"}, {"kind": "finish", "name": "finish"}]


def make_study(design="phase-swap-short", slug="study", owner=None, collection="news", **changes):
    protocol = from_design(design, slug=slug, collection=collection, **{"seed": 1, **changes})
    return Study.objects.create(slug=slug, owner=owner, design=protocol.as_json())


def make_cohort(design="phase-swap-short", kind="real", **changes):
    return start_cohort(make_study(design, **changes), kind, timezone.now())


def cohort_with(*steps, condition=None, **changes):
    """A study of just these steps, whose reading steps all have one condition, named only."""
    phases = sum(step["kind"] == "reading" and "condition" not in step for step in steps)
    parts = {
        "steps": [CONSENT, *steps, *ENDING],
        "conditions": [{"name": "only", "ranker": "session", **(condition or {})}],
        "groups": [{"name": "all", "order": ["only"] * phases}],
        "analysis": {},
    }
    return make_cohort(**parts | changes)


def reading(name="read", **fields):
    return {"kind": "reading", "name": name, "ends_by": "days", "amount": 1, **fields}
