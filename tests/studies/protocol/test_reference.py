import re
from pathlib import Path

from studies.protocol import load_protocol
from studies.protocol.reference import with_current_tables

PAGE = (Path(__file__).parents[3] / "docs" / "protocol.md").read_text(encoding="utf-8")


def test_the_manual_matches_the_schema():
    assert with_current_tables(PAGE) == PAGE, "run: python -m studies.protocol.reference docs/protocol.md"


def test_the_manuals_example_is_a_protocol():
    assert len(load_protocol(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]).groups) == 2
