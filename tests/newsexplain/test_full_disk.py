"""A disk that fills up partway: what is said is true, and nothing half written stays."""

import errno
import pickle
import sqlite3
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.http import StreamingHttpResponse
from django.utils import timezone

from newsexplain.lanes import in_lanes
from studies import full_disk
from studies.console import sidecar, submitting
from studies.jobs import queue, run_waiting
from studies.models import Job, Study
from studies.newsroom import exporting
from studies.newsroom.sources.uploads import keep_upload
from studies.scratch import scratch_folder
from tests.support.running import PAGE, ROOT
from tests.support.studies import cohort_with, make_study


def no_room(*args, **kwargs):
    raise OSError(errno.ENOSPC, "No space left on device")


def cut_short(first):
    yield first
    no_room()


def no_room_in_the_database():
    cause = sqlite3.OperationalError("database or disk is full")
    cause.sqlite_errorcode = sqlite3.SQLITE_FULL
    raise OperationalError(str(cause)) from cause


@pytest.fixture
def home(settings, tmp_path_factory):
    settings.HOME = tmp_path_factory.mktemp("home")
    return settings.HOME


@pytest.fixture
def no_free_bytes(monkeypatch):
    monkeypatch.setattr(full_disk.shutil, "disk_usage", lambda path: Mock(free=0))


def test_a_form_that_has_acted_is_not_answered_with_not_saved(client, collection, owner, monkeypatch):
    cohort = cohort_with(PAGE, owner=owner)
    client.force_login(owner)
    monkeypatch.setattr(submitting, "_packed", no_room)
    answer = client.post(f"{ROOT}launch/pause/", {submitting.TOKEN: "any"})
    cohort.refresh_from_db()
    assert (answer.status_code, cohort.state) == (302, "paused")


def test_a_job_waits_for_room_to_record_that_the_disk_was_full(transactional_db, monkeypatch):
    def full_until_it_has_waited(execute, sql, *args):
        if "finished_at" in sql and sql.startswith("UPDATE") and not waits:
            no_room_in_the_database()
        return execute(sql, *args)

    job, waits = Job.objects.create(kind="export", title="Export"), []
    monkeypatch.setattr(queue, "resolve_name", lambda name: no_room)
    monkeypatch.setattr(queue.time, "sleep", waits.append)
    with connection.execute_wrapper(full_until_it_has_waited):
        run_waiting()
    job.refresh_from_db()
    assert waits and (job.state, job.message) == ("failed", full_disk.MESSAGE)


def test_the_page_of_a_job_that_cannot_record_its_end_says_why(client, owner, no_free_bytes):
    client.force_login(owner)
    job = Job.objects.create(kind="export", title="Export", owner=owner, state=Job.State.RUNNING)
    assert "The disk is full" in client.get(f"/console/jobs/{job.pk}/").text
    Job.objects.update(state=Job.State.DONE, finished_at=timezone.now())
    assert "The disk is full" not in client.get(f"/console/jobs/{job.pk}/").text


def test_the_monitor_says_that_participants_cannot_go_on(client, collection, owner, no_free_bytes):
    cohort_with(PAGE, owner=owner)
    client.force_login(owner)
    assert "disk is full" in client.get(f"{ROOT}monitor/").text


def test_a_download_that_cannot_be_spooled_gives_way_to_the_reason(rf):
    statuses, site = [], in_lanes(lambda environ, start: StreamingHttpResponse(cut_short(b"one")))
    [page] = site(rf.get("/console/").environ, lambda status, *rest: statuses.append(status))
    assert statuses == ["503 Service Unavailable"] and full_disk.MESSAGE in page.decode()


def test_a_full_database_is_still_known_as_such_when_the_sidecar_reports_it(monkeypatch):
    monkeypatch.setattr(sidecar, "connection", Mock())
    _, error = pickle.loads(pickle.dumps(sidecar._outcome(no_room_in_the_database, (), {})))
    assert full_disk.is_full_disk(error)


def test_half_an_upload_is_not_kept(home):
    with pytest.raises(OSError, match="No space"):
        keep_upload("articles.csv", cut_short(b"title\n"))
    assert not list((home / "uploads").iterdir())


def test_a_failed_export_of_articles_leaves_the_earlier_file(collection, tmp_path, monkeypatch):
    (out := tmp_path / "articles.jsonl").write_text("earlier")
    monkeypatch.setattr(exporting, "article_lines", lambda *args: cut_short("{}\n"))
    with pytest.raises(CommandError, match="disk is full"):
        call_command("export_articles", collection.name, "--out", out)
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "earlier"


def test_an_export_that_cannot_be_logged_is_not_given_out(collection, tmp_path, monkeypatch):
    study = cohort_with(PAGE).study
    monkeypatch.setattr("studies.management.commands.export_study.is_blinded", lambda cohort: False)
    monkeypatch.setattr(Study, "log", lambda *args: no_room_in_the_database())
    with pytest.raises(OperationalError):
        call_command("export_study", study.slug, "--table", "clicks", "--out", tmp_path / "clicks.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "option", "name", "writer"),
    [("document_study", "--out", "a.html", "write_text"), ("translate_study", "--download", "a.csv", "write_bytes")],
)
def test_a_command_that_refuses_to_overwrite_can_be_repeated_once_there_is_room(
    collection, tmp_path, monkeypatch, command, option, name, writer
):
    arguments = command, make_study().slug, option, tmp_path / name
    with monkeypatch.context() as full, pytest.raises(CommandError, match="disk is full"):
        full.setattr(Path, writer, lambda path, *args, **kwargs: path.touch() or no_room())
        call_command(*arguments)
    call_command(*arguments)
    assert (tmp_path / name).stat().st_size


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_home_can_still_be_copied_to_another_disk(home, tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "open", lambda *args, **kwargs: open("/dev/full", "wb", buffering=0))  # noqa: PTH123, SIM115
    with scratch_folder(tmp_path, "backup-") as folder:
        assert folder.is_dir()
    assert not folder.exists()
