"""An admin who uses the console of a real server."""

from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import lxml.html
import requests
from django.contrib.auth.models import User
from django.test import Client

from studies.models import Job
from tests.support.server import Server, wait_for

PATIENCE_SECONDS = 3600
REFUSALS = "//*[@role='status'][contains(@class, 'alert-danger')]//text()"


def main_form(page: bytes) -> dict[str, list[str]]:
    """The values that a browser would send from the form with the most fields."""
    shown: dict[str, list[str]] = {}
    for field, value in max(lxml.html.fromstring(page).forms, key=lambda form: len(form.inputs)).form_values():
        shown.setdefault(field, []).append(value.removeprefix("\n"))
    return shown


class Researcher:
    def __init__(self, server: Server) -> None:
        client = Client()
        client.force_login(User.objects.get_or_create(username="admin", is_superuser=True, is_staff=True)[0])
        self.url, self.session = server.url, requests.Session()
        self.session.trust_env = False
        self.session.cookies.update({name: morsel.value for name, morsel in client.cookies.items()})
        self.get("/console/account/")  # any form gives the CSRF cookie

    def get(self, path: str) -> bytes:
        response = self.session.get(self.url + path, timeout=PATIENCE_SECONDS, allow_redirects=False)
        if response.status_code != 200:
            raise SystemExit(f"{path} gave {response.status_code}")
        return response.content

    def post(self, path: str, /, **form: Any) -> str:
        """Waits for any job that it starts, and returns where it leads. A value that is a Path is uploaded."""
        files = {name: (form[name].name, form[name].read_bytes()) for name in form if isinstance(form[name], Path)}
        fields = {name: form[name] for name in form.keys() - files.keys()}
        headers = {"Origin": self.url, "X-CSRFToken": self.session.cookies["csrftoken"]}
        response = self.session.post(
            self.url + path, fields, files=files, headers=headers, timeout=PATIENCE_SECONDS, allow_redirects=False
        )
        wait_for(lambda: not Job.unfinished().exists(), PATIENCE_SECONDS)
        if response.status_code != 302:
            raise SystemExit(f"{path} gave {response.status_code}")
        destination = response.headers["Location"]
        landing = self.session.get(urljoin(self.url, destination), timeout=PATIENCE_SECONDS, allow_redirects=False)
        refusals = lxml.html.fromstring(landing.content or "<p>").xpath(REFUSALS)
        refusals += Job.objects.filter(state=Job.State.FAILED).values_list("message", flat=True)
        if refusals:
            raise SystemExit(f"{path} was refused. {' '.join(refusals)}")
        return destination

    def submit(self, path: str, /, **typed: Any) -> str:
        return self.post(path, **main_form(self.get(path)) | typed)
