"""The real server and the real command, each in a process of its own, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import requests
from django.db import connection

from tests.support.visitor import Visitor

MANAGE = Path(__file__).parents[2] / "manage.py"


def environment(home, **variables):
    """SQLite, unless DATABASE_URL is among the variables."""
    ours = ("NEWSEXPLAIN_", "DATABASE_URL", "DJANGO_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | {"NEWSEXPLAIN_HOME": str(home)} | variables


def command(home, *arguments, **variables):
    line = [sys.executable, MANAGE, *arguments]
    return subprocess.run(line, env=environment(home, **variables), capture_output=True, text=True, timeout=180)


def on_test_database(home):
    """Points a home at the database of a test that commits, and returns the variables that it needs."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "postgresql":
        return {"DATABASE_URL": urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()}
    (home / "db.sqlite3").unlink(missing_ok=True)
    (home / "db.sqlite3").symlink_to(name)
    return {}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return outcome


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def worker_of(server):
    for child in server.process.children():
        with suppress(psutil.NoSuchProcess):
            if any(each.status == psutil.CONN_LISTEN for each in child.net_connections()):
                return child
    return None


class Server:
    def __init__(self, home, *arguments, **variables):
        self.arguments, self.environment = arguments or ("serve",), environment(home, **variables)
        self.port = free_port()
        self.url, self.log_path = f"http://127.0.0.1:{self.port}", home / f"server-{self.port}.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_):
        self.kill()
        if failure:
            print(self.log)  # pytest shows it with the failure

    def start(self):
        with self.log_path.open("w") as log:
            line = [sys.executable, MANAGE, *self.arguments, "--port", str(self.port)]
            self.process = psutil.Popen(line, env=self.environment, stdout=log, stderr=log)
        wait_for(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def family(self):
        return [] if has_ended(self.process) else [self.process, *self.process.children(recursive=True)]

    def kill(self):
        """As a power cut would: every process at once, with no warning."""
        family = self.family
        for process in family:
            if not has_ended(process):
                process.kill()
        self.process.wait()
        wait_for(lambda: all(map(has_ended, family)))

    def visitor(self, link="/s/study/"):
        return RemoteVisitor(self.url, link)


class RemoteVisitor(Visitor):
    def __init__(self, url, link, trusted=True):
        self.url, self.home = url, link.split("?")[0]
        self.session = requests.Session()
        self.session.trust_env, self.session.verify = False, trusted
        self.get(link)

    def get(self, link=None):
        return self._land(self.session.get(self.url + (link or self.home), timeout=60))

    def form(self, **values):
        form = self.page.xpath("//main//form")[-1]
        fields = {field.name: field.value for field in form.xpath(".//input[@type='hidden']")}
        return form.action or urlsplit(self.response.url).path, fields | values

    def send(self, form):
        return self._land(self.session.post(self.url + form[0], form[1], headers={"Origin": self.url}, timeout=60))

    @property
    def token(self):
        return self.session.cookies["participant"]
