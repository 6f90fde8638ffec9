"""Participants' pages run one at a time, on one thread of each worker.

Threads that take turns lose the interpreter at every query and their caches at every page. The server's own threads
stay free for what may be slow: a researcher's page, or a form that is still arriving.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from newsexplain.middleware import MAX_FORM_BYTES
from studies.participation.addresses import STUDIES_PATH


def participants_on_one_thread(site: WSGIApplication) -> WSGIApplication:
    thread = ThreadPoolExecutor(1, "participants")

    def whole_page(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        response: Any = site(environ, start_response)
        with closing(response):
            return list(response)

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        length = int(environ.get("CONTENT_LENGTH") or 0)
        if not environ["PATH_INFO"].startswith(STUDIES_PATH) or length > MAX_FORM_BYTES:
            return site(environ, start_response)
        environ["wsgi.input"] = BytesIO(environ["wsgi.input"].read(length) if length else b"")
        return thread.submit(whole_page, environ, start_response).result()

    return application
