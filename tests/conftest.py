import os
import shutil

import pytest

from tests.support.newsroom import make_collection

# Playwright's event loop runs in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


@pytest.fixture
def collection(db):
    return make_collection()


@pytest.fixture
def clock(time_machine):
    """Stands still until a test shifts it."""
    time_machine.move_to("2027-03-01 09:00Z", tick=False)
    return time_machine


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def colleague(django_user_model):
    return django_user_model.objects.create_user("colleague")


@pytest.fixture
def outsider(django_user_model):
    return django_user_model.objects.create_user("outsider")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        if os.environ.get("CI"):
            pytest.fail("CI must run the browser tests, but Chromium is not on the PATH")
        pytest.skip("skipped the browser tests: Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, live_server):
    """A Chromium page on the live server. A script error or a breach of the security policy fails the test."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.set_default_timeout(20_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert not faults
