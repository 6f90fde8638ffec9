"""Times `demo` to its first page, new and repeated, and weighs the first list in Chromium with a cold cache.

python -m benchmarks.first_page
"""

import shutil
import time
from collections import Counter
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import sync_playwright

from benchmarks.harness import HOME, parser
from tests.support.server import Server

REPEATS = 3


def weigh_first_list(url: str) -> Counter[str]:
    """Bytes received, headers included, by kind of resource."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        joining = browser.new_page()
        joining.goto(url)
        with joining.expect_navigation():
            joining.click("button[value=agree]")
        page = browser.new_context(storage_state=joining.context.storage_state()).new_page()
        finished = []
        page.on("requestfinished", lambda request: finished.append(request))
        page.goto(joining.url, wait_until="networkidle")
        assert page.locator("[data-article]").count()
        weights: Counter[str] = Counter()
        for request in finished:
            sizes = request.sizes()
            weights[request.resource_type] += sizes["responseBodySize"] + sizes["responseHeadersSize"]
        return weights


def main() -> None:
    parser(__doc__).parse_args()
    (home := HOME / "demo").mkdir()
    for run in range(1 + REPEATS):
        started = time.perf_counter()
        with Server(home, "demo") as demo:
            build_opener(ProxyHandler({})).open(demo.url, timeout=60).read()
            print(f"{'repeated' if run else 'new'} demo: {time.perf_counter() - started:.1f} s")
            if run == REPEATS:
                weights = weigh_first_list(demo.url)
                total = weights.total() - weights["image"]
                print(f"first list: {total / 1000:.0f} kB without pictures; bytes by kind: {dict(weights)}")


if __name__ == "__main__":
    main()
