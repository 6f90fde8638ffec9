"""The one door for outbound HTTP: public addresses only, limited in size and time."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from requests_hardened import Config, HTTPSession
from requests_hardened.ip_filter import InvalidIPAddress

from studies.newsroom.errors import NewsroomError
from studies.newsroom.markup import web_address

SECONDS = 30
MAX_REDIRECTS = 5
AT_ONCE = 4
CONFIG = Config(
    ip_filter_enable=True,
    ip_filter_allow_loopback_ips=False,
    never_redirect=True,
    default_timeout=(10, 15),
    user_agent_override="NewsExplain (news reader for research studies)",
)

T = TypeVar("T")


class FetchError(NewsroomError):
    pass


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    data: bytes
    etag: str = ""
    last_modified: str = ""
    not_modified: bool = False


class _Session(HTTPSession):  # type: ignore[misc]
    def get_redirect_target(self, resp: requests.Response) -> None:
        """`fetch` follows redirects itself, because requests reads each one's body, however large."""


def fetch(url: str, max_bytes: int, *, etag: str = "", last_modified: str = "", seconds: float = SECONDS) -> Fetched:
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    headers = {name: value for name, value in conditions.items() if value}
    deadline = time.monotonic() + seconds
    outcome: Future[Fetched] = Future()

    def download() -> None:
        try:
            outcome.set_result(_follow(url, headers, max_bytes, deadline))
        except Exception as error:
            outcome.set_exception(error)

    # A socket's timeout starts again with every byte, so only another thread can hold a trickling server to a deadline.
    threading.Thread(target=download, daemon=True).start()
    try:
        return outcome.result(seconds)
    except (TimeoutError, requests.Timeout, urllib3.exceptions.TimeoutError) as error:
        raise FetchError(f"{_host(url)} took too long to answer.") from error
    except InvalidIPAddress as error:
        raise FetchError(f"{_host(url)} leads to a private address. Only public ones are fetched.") from error
    except requests.exceptions.SSLError as error:
        raise FetchError(f"{_host(url)} has no valid certificate for a secure connection.") from error
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        raise FetchError(f"{_host(url)} could not be reached, or broke off its answer.") from error


def _follow(url: str, headers: Mapping[str, str], max_bytes: int, deadline: float) -> Fetched:
    with _Session(CONFIG) as session:
        session.trust_env = False  # or it would send the passwords in ~/.netrc, and let a proxy pass the filter
        for _ in range(MAX_REDIRECTS + 1):
            if not web_address(url):
                raise FetchError(f"{url[:80]!r} is not a web address starting with http:// or https://.")
            with session.get(url, headers=dict(headers), stream=True) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                if response.status_code == 304 and headers:
                    return Fetched(url, b"", not_modified=True)
                if response.status_code != 200:
                    raise FetchError(f"{_host(url)} answered {response.status_code} {response.reason[:60]}.")
                data = _body(response, max_bytes, deadline)
                return Fetched(url, data, response.headers.get("ETag", ""), response.headers.get("Last-Modified", ""))
    raise FetchError(f"{_host(url)} redirects more than {MAX_REDIRECTS} times.")


def _body(response: requests.Response, max_bytes: int, deadline: float) -> bytes:
    announced = response.headers.get("Content-Length", "")
    too_large = announced.isdecimal() and int(announced) > max_bytes
    data = bytearray()
    while not too_large and (chunk := response.raw.read1(2**16, decode_content=True)):
        data += chunk
        too_large = len(data) > max_bytes
        if time.monotonic() > deadline:
            raise TimeoutError
    if too_large:
        raise FetchError(f"{_host(response.url)} sends more than the limit of {max_bytes / 2**20:.3g} MB.")
    return bytes(data)


def _host(url: str) -> str:
    return (urlsplit(url).hostname if web_address(url) else None) or "The address"


def each_fetched(work: Callable[[str], T], urls: Sequence[str]) -> Iterator[T | NewsroomError]:
    """`work(url)` for a few addresses at a time, in order, with a failure in place of its result."""

    def attempt(url: str) -> T | NewsroomError:
        try:
            return work(url)
        except NewsroomError as error:
            return error

    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(attempt, urls)
