"""A publisher's web server on loopback, and what it serves."""

import io
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from studies.newsroom.sources import fetching


class Publisher(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []

    def serve(self, path, body=b"", status=200, **headers):
        """`body` is text, bytes, or a function that answers the request itself. Returns the address."""
        self.pages[path] = body.encode() if isinstance(body, str) else body, status, headers
        return self.address(path)

    def address(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def handle_error(self, request, client_address):
        """A client that hangs up on too much is what some tests are about."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body, status, headers = self.server.pages.get(self.path.partition("?")[0], (b"", 404, {}))
        if callable(body):
            body(self)
        elif "ETag" in headers and headers["ETag"] == self.headers["If-None-Match"]:
            self.answer(b"", 304)
        else:
            self.answer(body, status, **headers)

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        """Keeps the tests' output clean."""


@pytest.fixture
def publisher(monkeypatch):
    """Loopback counts as public while it runs."""
    monkeypatch.setattr(fetching, "CONFIG", replace(fetching.CONFIG, ip_filter_allow_loopback_ips=True))
    with Publisher() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def photo(width=300, height=200, colour="teal", **options):
    out = io.BytesIO()
    Image.new("RGB", (width, height), colour).save(out, "JPEG", **options)
    return out.getvalue()


def item(number, extra="", title=None):
    return (
        f"<item><guid>urn:story:{number}</guid><title>{title or f'Story {number}'}</title>"
        f"<description>Teaser {number}.</description>{extra}</item>"
    )


def rss(*items, channel=""):
    return (
        '<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/">'
        f"<channel><title>The Daily</title>{channel}{''.join(items)}</channel></rss>"
    )
