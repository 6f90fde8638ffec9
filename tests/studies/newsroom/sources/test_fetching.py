import gzip
import time

import pytest
from requests_hardened import ip_filter_adapter
from requests_hardened.ip_filter import filter_host

from studies.newsroom.sources import fetching
from studies.newsroom.sources.fetching import FetchError, fetch


def test_loopback_is_refused_before_any_request(publisher, monkeypatch):
    monkeypatch.undo()
    with pytest.raises(FetchError, match="private address"):
        fetch(publisher.serve("/", "secret"), 100)
    assert publisher.requests == []


def test_the_address_is_checked_again_after_a_redirect(publisher, monkeypatch):
    def redirect(request):
        # Only the first hop counts as public.
        monkeypatch.setattr(ip_filter_adapter, "filter_host", lambda *a, **_: filter_host(*a, allow_loopback=False))
        request.answer(b"", 302, Location="/secret")

    publisher.serve("/secret", "secret")
    with pytest.raises(FetchError, match="private address"):
        fetch(publisher.serve("/", redirect), 100)
    assert publisher.requests == ["/"]


def test_redirects_are_followed_but_not_for_ever_and_not_off_the_web(publisher):
    end = publisher.serve("/end", "news")
    assert fetch(publisher.serve("/", status=301, Location="/end"), 100) == fetching.Fetched(end, b"news")
    with pytest.raises(FetchError, match="redirects more than"):
        fetch(publisher.serve("/loop", status=302, Location="/loop"), 100)
    with pytest.raises(FetchError, match="not a web address"):
        fetch(publisher.serve("/odd", status=302, Location="mailto:desk"), 100)


@pytest.mark.parametrize(
    ("body", "headers"),
    [(b"x" * 2000, {}), (b"", {"Content-Length": "2000"}), (gzip.compress(bytes(10**5)), {"Content-Encoding": "gzip"})],
    ids=["sent", "announced", "compressed"],
)
def test_size_is_capped(publisher, body, headers):
    with pytest.raises(FetchError, match="more than the limit"):
        fetch(publisher.serve("/", body, **headers), 1000)


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"], ids=["headers", "body"])
def test_a_trickling_server_is_held_to_the_deadline(publisher, start):
    def trickle(request):
        request.wfile.write(start)
        for _ in range(40):
            request.wfile.write(b"x")
            time.sleep(0.05)

    with pytest.raises(FetchError, match="too long"):
        fetch(publisher.serve("/", trickle), 1000, seconds=0.15)


def test_errors_and_cut_answers_are_named(publisher):
    with pytest.raises(FetchError, match="answered 404 Not Found"):
        fetch(publisher.address("/none"), 100)
    with pytest.raises(FetchError, match="broke off"):
        fetch(publisher.serve("/", "half", **{"Content-Length": "8"}), 100)
