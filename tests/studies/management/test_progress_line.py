import io

import pytest
from django.core.management.base import OutputWrapper

from studies.management.progress_line import progress_line


def printed(terminal, **options):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    with progress_line(OutputWrapper(stream), "Work", **options) as progress:
        for done in range(201):
            progress(done, 200)
    return stream.getvalue()


def test_a_log_gets_a_line_for_each_tenth():
    assert printed(False, logged=True).splitlines() == [f"Work: {percent}%" for percent in range(10, 101, 10)]


def test_a_terminal_gets_one_line_that_is_wiped():
    *_, last, wiped = filter(None, printed(True, logged=True).split("\r"))
    assert (last.strip(), wiped.strip()) == ("Work: 100%", "")


@pytest.mark.parametrize(("terminal", "options"), [(False, {}), (True, {"verbosity": 0, "logged": True})])
def test_nothing_is_printed_unasked(terminal, options):
    assert printed(terminal, **options) == ""
