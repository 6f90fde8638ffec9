"""Many participants at once over HTTP, each knowing only what the pages say. For `load.py`."""

import asyncio
import html
import json
import random
import re
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

import aiohttp

HIDDEN_FIELD = re.compile(r'type="hidden" name="(\w+)" value="([^"]*)"')
CARD_LINK = re.compile(r'href="(/s/[\w-]+/read/(\d+)/)"')
PICTURE = re.compile(r'<img src="([^"]+)"')
WARM_UP_SECONDS = 1


class Reader:
    """Keeps its own connection and cookies, and notes what the server acknowledged."""

    def __init__(self, url: str, slug: str) -> None:
        self.home, self.page = f"/s/{slug}/", ""
        self.cookies: dict[str, str] = {}
        self.clicked: list[int] = []
        self.rated = 0
        self.session = aiohttp.ClientSession(
            url, cookie_jar=aiohttp.DummyCookieJar(), timeout=aiohttp.ClientTimeout(120), headers={"Origin": url}
        )

    async def request(self, path: str, form: dict[str, str] | None = None, is_page: bool = True) -> None:
        cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        method, expected = ("POST", 302 if is_page else 204) if form else ("GET", 200)
        async with self.session.request(method, path, data=form, headers=cookie, allow_redirects=False) as response:
            body = await response.read()
            self.page = body.decode() if is_page else self.page
            self.cookies.update((name, morsel.value) for name, morsel in response.cookies.items())
            if response.status != expected:
                raise RuntimeError(f"{method} gave {response.status}")

    async def send(self, path: str, **values: str) -> None:
        await self.request(
            path, {name: html.unescape(value) for name, value in HIDDEN_FIELD.findall(self.page)} | values
        )

    async def join(self) -> None:
        await self.request(self.home)
        await self.send(f"{self.home}consent/")
        await self.request(self.home)

    async def read(self) -> None:
        link, exposure = random.choice(CARD_LINK.findall(self.page))
        await self.request(link)
        self.clicked.append(int(exposure))
        await self.request(self.home)
        if link in self.page or self.page.count("data-article=") not in (0, 10):
            raise RuntimeError("the slot was not refilled")

    async def browse(self) -> None:
        """A reading step with what a browser adds: a beacon on leaving each page, and the new card's picture."""
        known, cards = set(PICTURE.findall(self.page)), CARD_LINK.findall(self.page)
        await self.report(seen={exposure: 500 for _, exposure in cards[:4]})
        await self.read()
        await self.report(reading={"exposure": self.clicked[-1], "active_ms": 9000, "scroll_depth": 1})
        for picture in set(PICTURE.findall(self.page)) - known:
            await self.request(picture, is_page=False)

    async def report(self, **measured: object) -> None:
        form = {"csrfmiddlewaretoken": self.cookies["csrftoken"], "measured": json.dumps(measured)}
        await self.request(f"{self.home}beacon/", form, is_page=False)

    async def rate(self) -> None:
        await self.send(self.home, rating=str(self.rated % 5 + 1))
        self.rated += 1
        await self.request(self.home)
        if f'name="position" value="{self.rated}"' not in self.page:
            raise RuntimeError("the next trial did not come")


Step = Callable[[Reader], Awaitable[None]]


@dataclass
class Outcome:
    seconds: float
    steps: int = 0
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def summary(self) -> dict[str, float]:
        ordered = sorted(self.latencies) or [0]
        milliseconds = {f"p{share}_ms": round(ordered[len(ordered) * share // 100] * 1000) for share in (50, 95)}
        return {"steps_s": round(self.steps / self.seconds), **milliseconds, "errors": len(self.errors)}


async def everyone(readers: Iterable[Reader], step: Step, at_once: int = 8) -> None:
    gate = asyncio.Semaphore(at_once)

    async def one(reader: Reader) -> None:
        async with gate:
            await step(reader)

    await asyncio.gather(*map(one, readers))


async def keep_going(readers: list[Reader], step: Step, seconds: float, think: float = 0) -> Outcome:
    """Everyone repeats the step for so long, pausing `think` seconds on average between steps.

    Pauses are exponential, so steps arrive at random and at the same mean rate from the first second to the last.
    """
    outcome, start = Outcome(seconds), time.perf_counter() + WARM_UP_SECONDS
    end = start + seconds

    async def repeat(reader: Reader) -> None:
        pause = think * random.expovariate(1)
        while time.perf_counter() + pause < end:
            await asyncio.sleep(pause)
            began = time.perf_counter()
            try:
                await step(reader)
            except (RuntimeError, aiohttp.ClientError, TimeoutError) as error:
                outcome.errors.append(repr(error))
                return
            done, pause = time.perf_counter(), think * random.expovariate(1)
            if done >= start:
                outcome.latencies.append(done - began)
                outcome.steps += done <= end

    await asyncio.gather(*map(repeat, readers))
    return outcome
