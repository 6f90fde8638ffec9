import json

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def log(tmp_path):
    rows = [f"u{n};{article};0{n + 1}/02/2024 10:0{step}" for n in range(8) for step, article in enumerate("AB")]
    (tmp_path / "log.csv").write_text("\n".join(["Cookie;Article;Time", *rows, "u9;;01/02/2024"]))
    return tmp_path / "log.csv"


def test_json_goes_to_the_output_progress_beside_it_and_the_report_to_its_file(log, capsys):
    report = log.with_suffix(".html")
    options = ["--user-column=cookie", "--date-order=dmy", "--methods=trending,item", "--json", f"--report={report}"]
    call_command("evaluate", log, *options)
    output, progress = capsys.readouterr()
    found = json.loads(output)
    assert found["log"]["bad_rows"] == ["log.csv, line 18: the article is missing"]
    assert found["comparisons"][0]["methods"][0]["metrics"]["hit_rate@2"]["mean"] == 1
    assert "100%" in progress
    assert "Click-by-click replay" in report.read_text(encoding="utf-8")


def test_an_ambiguous_date_names_the_option_that_settles_it(log):
    with pytest.raises(CommandError, match=r"line 2.*--date-order"):
        call_command("evaluate", log, "--user-column=cookie")


def test_the_report_is_never_written_over_the_log(log):
    with pytest.raises(CommandError, match=r"must be an \.html file"):
        call_command("evaluate", log, f"--report={log}")
