"""A tiny home with every kind of row, and with marked data that must not leak."""

from types import SimpleNamespace

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from studies import models
from studies.jobs import lease, run_waiting
from studies.participation.erasure import erase
from tests.support.newsroom import make_collection
from tests.support.studies import cohort_with, reading
from tests.support.visitor import joined

TITLE, PANEL_ID, ANSWER, CODE = "Secret title", "SECRETPANELID", "Secret answer, für immer", "SECRETCODE"
PICTURE = "harbour.webp"
CLEAR = {"name": "clear", "text": "Clear?", "options": ["No", "Yes"]}
RECTANGLE = ("x", "y", "width", "height", "viewport_width", "viewport_height", "screen_x", "screen_y", "pixel_ratio")


def fill_home():
    now = timezone.now()
    owner, colleague, outsider = (User.objects.create_user(name) for name in ("owner", "colleague", "outsider"))
    admin = User.objects.create_superuser("admin")
    collection, article, feed = _newsroom(owner, now)
    collection.articles.update(words=F("keywords"))  # which an import would have counted
    cohort = cohort_with(
        {"kind": "questionnaire", "name": "ask", "items": [{"name": "view", "kind": "text", "text": "Well?"}]},
        reading(
            question="Any good?", labels=["No", "Yes"], cards=3, items=[CLEAR | {"name": "fair", "required": False}]
        ),
        {
            "kind": "trial-series",
            "name": "series",
            "stimuli": [{"name": "first", "text": "A sentence."}],
            "items": [CLEAR],
        },
        {"kind": "daily-questions", "name": "diary", "first_day": 2, "items": [CLEAR]},
        owner=owner,
        title=TITLE,
        pool={"size": 12},
        factors=[{"name": "praise", "varies": "card", "levels": [{"name": "none"}, {"name": "some", "badge": "Good"}]}],
        evidence={"background": "log"},
        recruitment={"source": "panel", "id_parameter": "id", "finished_code": CODE},
    )
    study = cohort.study
    study.colleagues.add(colleague)
    study.log(owner, "opened")
    models.Invitation.objects.create(cohort=cohort, number=1, token_hash="0" * 64)

    participant, another, leaver = (
        joined(f"/s/study/?id={panel_id}").submit(**{"q-view": answer}).open().answer()
        for panel_id, answer in ((PANEL_ID, ANSWER), ("another", "Fine"), ("leaver", "Goodbye"))
    )
    erase(leaver.participant)
    exposure = participant.participant.clicks.get().exposure
    models.Area.objects.create(exposure=exposure, part="card", browser_time=now, **dict.fromkeys(RECTANGLE, 1.5))
    _rows_of_other_designs(exposure, now)
    _gaze(exposure, now)
    _library(study)

    arguments = {"cohort": cohort.pk, "request": {}}
    job = models.Job.objects.create(
        kind="export", title=f"Export of {TITLE}", owner=owner, study=study, arguments=arguments
    )
    run_waiting()
    lease.hold("a-runner", now)
    cohort.pending_erasures.create(openings=[[exposure.article_id, 1, now.timestamp()]], last_exposure=0)
    people = {"owner": owner, "colleague": colleague, "outsider": outsider, "admin": admin}
    things = {"collection": collection, "article": article, "feed": feed, "study": study, "job": job}
    return SimpleNamespace(participant=participant, another=another, exposure=exposure, **people, **things)


def _newsroom(owner, now):
    collection = make_collection(size=16)
    collection.owner = owner
    collection.save()
    articles = list(collection.articles.order_by("id"))
    settings.PICTURES_DIR.mkdir(exist_ok=True)
    (settings.PICTURES_DIR / PICTURE).write_bytes(b"a picture")
    collection.articles.filter(pk=articles[0].pk).update(picture=PICTURE)
    models.ArticleRevision.objects.create(
        article=articles[0], replaced_at=now, changed="title", title="An earlier headline"
    )
    models.LoggedClick.objects.bulk_create(
        models.LoggedClick(collection=collection, reader=f"r{n % 3}", article=article, time=article.published)
        for n, article in enumerate(articles)
    )
    return (
        collection,
        articles[0],
        models.Feed.objects.create(collection=collection, url="http://127.0.0.1/", paused=True),
    )


def _rows_of_other_designs(exposure, now):
    """Written directly, since no one short study has all of these."""
    theirs = {"participant": exposure.participant}
    given = theirs | {"item": "clear", "position": 1, "number": 2, "text": "Yes", "version": 1, "time": now}
    models.DailyAnswer.objects.create(step="diary", phase="read", day=2, **given)
    trial = models.Trial.objects.create(
        step="series", ordinal=1, side=1, stimulus="first", version=1, shown_at=now, answered_at=now, **theirs
    )
    models.TrialAnswer.objects.create(step="series", ordinal=1, about=trial, **given)
    models.ControlUse.objects.create(step="read", condition="only", time=now, draw=1, control="more-stories", **theirs)
    models.Fallback.objects.create(time=now, draw=1, method="mine", cause="ValueError: no list", **theirs)
    models.Subscription.objects.create(
        address="reader@example.org", site="http://testserver", attempt=1, given_at=now, confirmed_at=now, **theirs
    )
    models.Message.objects.create(occasion="confirm", time=now, outcome="sent", **theirs)


def _gaze(exposure, now):
    theirs = {"participant": exposure.participant}
    pointer = dict.fromkeys(("x", "y", "screen_x", "screen_y", "screen_width", "screen_height", "pixel_ratio"), 1.5)
    models.MouseClick.objects.create(step="read", browser_time=now, **pointer, **theirs)
    fit = {"method": "clicks", "clicks_matched": 1, "clicks_possible": 1, "percent_in_window": 100, "lists": 1}
    errors = {"offset_ms": 0, "clock_error_ms": 2, "place_error": 1, "percent_lost": 0}
    recording = models.GazeRecording.objects.create(
        tracker="Tobii", digest="0" * 64, own_fixations=True, started_at=now, ended_at=now, **fit, **errors, **theirs
    )
    on_card = {"exposure": exposure, "part": "card", "x": 2, "y": 2}
    recording.fixations.create(step="read", draw=1, browser_time=now, duration_ms=200, list_y=2, **on_card)
    recording.looks.create(
        list_ms=900, fixations=1, first_fixation_ms=100, total_ms=200, width=1.5, height=1.5, **on_card
    )


def _library(study):
    items = [{"name": "trust", "text": "Trust it?", "options": ["No", "Yes"]}]
    models.SavedScale.objects.create(title="Trust", language="en", citation="Ours", items=items, added_by=study.owner)
    study.pictures.create(name=PICTURE, file="Harbour.webp")
