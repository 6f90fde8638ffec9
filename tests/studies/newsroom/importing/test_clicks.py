import io

import pytest
from django.core.management import CommandError, call_command

from studies.models import LoggedClick
from tests.support.studies import cohort_with, reading

LOG = (
    "user,article,time\nu1,a1,2026-09-01 10:00\nu1,a2,2026-09-01 10:05\nu2,a1,2026-09-02 08:00\nu2,x,2026-09-02 09:00\n"
)


@pytest.fixture
def load_clicks(collection, tmp_path):
    def load(content, *options):
        (tmp_path / "log.csv").write_text(content)
        call_command(
            "import_clicks", tmp_path / "log.csv", "--collection", "news", *options, stdout=(out := io.StringIO())
        )
        return out.getvalue()

    return load


def test_clicks_on_unknown_articles_are_counted_and_a_repeat_adds_nothing(load_clicks):
    report = load_clicks(LOG)
    assert "3 clicks added" in report
    assert "1 click (25.0%) on 1 article that the collection lacks, such as 'x'" in report
    assert "0 clicks added, 3 already there" in load_clicks(LOG)


def test_a_study_starts_from_the_imported_log(load_clicks):
    load_clicks(LOG)
    assert cohort_with(reading(), evidence={"background": "log"}).background.count() == 3


def test_a_log_of_other_articles_shows_both_kinds_of_id(load_clicks):
    with pytest.raises(CommandError, match="ids such as '99'; the collection has 'a"):
        load_clicks("user,article,time\nu1,99,2026-09-01\n")


def test_a_bad_row_stops_the_import_unless_skipped(load_clicks):
    with pytest.raises(CommandError, match="line 6"):
        load_clicks(LOG + "u3,a1,never\n")
    assert not LoggedClick.objects.exists()
    assert "3 clicks added" in load_clicks(LOG + "u3,a1,never\n", "--skip-bad-rows")
