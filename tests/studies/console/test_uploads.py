import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from studies.newsroom.options import MAX_FILE_BYTES
from tests.support.studies import make_study


@pytest.fixture
def pages(collection, owner):
    collection.owner = owner
    collection.save()
    make_study("phase-swap", owner=owner)
    base = f"/console/collections/{collection.pk}/"
    of_articles = (f"{base}import/", f"{base}clicks/", f"{base}articles/{collection.articles.first().pk}/")
    return [*of_articles, "/console/new/", "/console/studies/study/design/steps/habits/paste/"]


def test_an_upload_is_refused_by_its_stated_length_without_being_read(pages, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    for path in pages:
        assert "data-most-bytes" in client.get(path).text
        response = client.post(path, {"file": SimpleUploadedFile("a.csv", b"a")}, CONTENT_LENGTH=2 * MAX_FILE_BYTES)
        assert not response.wsgi_request._read_started
        assert "larger than 300 MB" in client.get(response.url).text
        assert client.post(path, {"file": SimpleUploadedFile("a.csv", b"a")}).status_code == 403  # without a token


def test_the_browser_says_so_before_sending(pages, page, client, owner, live_server, tmp_path):
    client.force_login(owner)
    page.context.add_cookies([{"name": n, "value": c.value, "url": live_server.url} for n, c in client.cookies.items()])
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    page.goto(pages[0])
    field = page.get_by_label("File")
    field.set_input_files(tmp_path / "huge.csv")
    assert page.get_by_role("alert").inner_text() == "huge.csv: The file is larger than 300 MB. Split it."
    assert field.input_value() == ""
    assert Axe().run(page).violations_count == 0
    field.set_input_files({"name": "small.csv", "mimeType": "text/csv", "buffer": b"title\nOne\n"})
    assert page.get_by_role("alert").count() == 0 and field.input_value().endswith("small.csv")
