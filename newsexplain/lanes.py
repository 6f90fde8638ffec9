"""Which thread does what in a worker.

The server's own threads, of which there can be many, mostly wait for browsers: for a form that is still arriving, or a
download that is paused. Researchers' pages and assets are made by a few others. Participants' pages are made one at a
time, because pages that are made side by side lose the interpreter to each other at every query.
"""

import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from contextvars import Context
from functools import partial
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpResponseBase

from newsexplain.middleware import MAX_FORM_BYTES
from studies.console.failures import server_error
from studies.full_disk import is_full_disk
from studies.participation.addresses import STUDIES_PATH
from studies.participation.lists import graphs

PARTICIPANTS_PATIENCE, RESEARCHERS_PATIENCE = 8, 60  # seconds for one answer from PostgreSQL
BLOCK_BYTES = 2**18

Work = Callable[[], Iterable[bytes]]


class SingleFile:
    """Work is done one piece at a time, in order of arrival, on one connection to the database.

    With nobody ahead it is done on the caller's thread, since handing a page over and back costs a twentieth of making
    it. A queue is worked off by one thread, whose caches stay warm.
    """

    def __init__(self) -> None:
        database: Any = connections.create_connection(DEFAULT_DB_ALIAS)
        database.patience = PARTICIPANTS_PATIENCE
        database.inc_thread_sharing()
        self._database = database
        self._context = Context()
        self._context.run(graphs.never_wait)
        self._thread = ThreadPoolExecutor(1, "participants")
        self._working, self._counting = threading.Lock(), threading.Lock()
        self._unfinished = 0

    def run(self, work: Work) -> Iterable[bytes]:
        with self._counting:
            queued = self._thread.submit(self._do, work) if self._unfinished else None
            self._unfinished += 1
        try:
            return queued.result() if queued else self._do(work)
        finally:
            with self._counting:
                self._unfinished -= 1

    def _do(self, work: Work) -> Iterable[bytes]:
        own = connections[DEFAULT_DB_ALIAS]
        with self._working:
            connections[DEFAULT_DB_ALIAS] = self._database
            try:
                return self._context.run(work)
            finally:
                connections[DEFAULT_DB_ALIAS] = own


class Pool:
    """A few threads, each with a connection of its own."""

    def __init__(self, name: str, size: int, patience: int) -> None:
        self._threads = ThreadPoolExecutor(size, name, _set_patience, (patience,))

    def run(self, work: Work) -> Iterable[bytes]:
        return self._threads.submit(work).result()


def in_lanes(site: WSGIApplication) -> WSGIApplication:
    participants = SingleFile()
    researchers, assets = Pool("researchers", 5, RESEARCHERS_PATIENCE), Pool("assets", 2, PARTICIPANTS_PATIENCE)

    def lane_for(path: str) -> SingleFile | Pool:
        if path.startswith((STUDIES_PATH, "/health")):  # so that it fails when their pages would
            return participants
        return researchers if path.startswith(("/console/", "/admin/")) else assets

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if length > MAX_FORM_BYTES:  # an upload, which is read only once its sender is known
            try:
                return _finished(site, environ, start_response)
            finally:
                connections.close_all()
        form = environ["wsgi.input"].read(length) if length else b""
        if len(form) < length:  # they hung up, and half an answer must not be stored
            start_response("400 Bad Request", [])
            return []
        lane = lane_for(environ["PATH_INFO"])
        while True:
            try:
                return lane.run(partial(_finished, site, environ | {"wsgi.input": BytesIO(form)}, start_response))
            except graphs.StillBuilding as pending:  # waited for here, so that other studies' readers go on
                wait([pending.built], timeout=5)  # if it failed or the database hangs, the next try says so

    return application


def _set_patience(seconds: int) -> None:
    database: Any = connections[DEFAULT_DB_ALIAS]
    database.patience = seconds


def _finished(site: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """A response that needs the database no more. An open query would keep erased rows in SQLite's files."""
    response: Any = site(environ, start_response)
    if not isinstance(response, HttpResponseBase) or getattr(response, "file_to_stream", None):  # a file, maybe wrapped
        return response  # type: ignore[no-any-return]
    with closing(response):
        if not response.streaming:
            return list(response)
        try:
            return _spooled(response)
        except OSError as error:  # Django has finished, so it cannot answer this
            if not is_full_disk(error):
                raise
            page = server_error(WSGIRequest(environ))
            start_response(f"{page.status_code} {page.reason_phrase}", list(page.items()), sys.exc_info())
            return [page.content]


def _spooled(chunks: Iterable[bytes]) -> FileWrapper:
    with ExitStack() as on_failure:
        spool = on_failure.enter_context(TemporaryFile(dir=settings.HOME))
        spool.writelines(chunks)
        spool.seek(0)
        on_failure.pop_all()  # the server closes it
    return FileWrapper(spool, BLOCK_BYTES)
