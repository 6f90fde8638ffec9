"""The lists that no area's own tests count: none asks the database once for each row."""

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from studies.jobs import run_waiting
from studies.models import ArticleRevision, Collection, Feed, Job
from tests.support.full_home import fill_home


def grow(home, number):
    user = User.objects.create(username=f"more-{number}")
    home.study.colleagues.add(user)
    for collection in (home.collection, Collection.objects.create(name=f"more-{number}", owner=user)):
        Feed.objects.create(collection=collection, url=f"http://127.0.0.1/{number}", paused=True)
    ArticleRevision.objects.create(article=home.article, replaced_at=timezone.now(), changed="title", title="Older")
    arguments = home.job.arguments | {"request": {"table": "ratings"}}
    Job.objects.create(kind="export", title="Ratings", owner=user, study=home.study, arguments=arguments)
    run_waiting()
    home.participant.get().open().answer()


def test_more_rows_take_no_more_queries(db, client, settings, tmp_path):
    settings.HOME, settings.PICTURES_DIR = tmp_path, tmp_path / "pictures"
    home = fill_home()
    client.force_login(home.admin)
    collection, study = f"/console/collections/{home.collection.pk}/", "/console/studies/study/"
    paths = [
        *("/admin/auth/user/", "/console/new/", "/console/collections/"),
        *(collection + page for page in ("feeds/", "settings/", f"articles/{home.article.pk}/")),
        *(study + page for page in ("team/", "export/", f"monitor/participants/{home.participant.participant.code}/")),
    ]

    def queries_of(path):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    few = {path: queries_of(path) for path in paths}
    for number in range(3):
        grow(home, number)
    assert {path: queries_of(path) for path in paths} == few
