"""The manual's links lead somewhere, and its examples can be pasted."""

import re
from pathlib import Path

import pytest

from studies.protocol.files import read_yaml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
YAML_EXAMPLES = {
    f"{page.name}-{number}": code
    for page in PAGES
    for number, (language, code) in enumerate(BLOCK.findall(page.read_text(encoding="utf-8")), 1)
    if language == "yaml"
}


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)(.*?)\)", re.sub("`[^`]*`", "", prose(page))):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.mark.parametrize("example", YAML_EXAMPLES.values(), ids=list(YAML_EXAMPLES))
def test_a_yaml_example_can_be_read(example):
    assert read_yaml(f"steps:\n{example}" if example.startswith("- ") else example)


def test_the_librarys_first_example_prints_what_the_manual_says(capsys):
    (_, code), (_, output), *_ = BLOCK.findall((ROOT / "docs" / "recommender.md").read_text(encoding="utf-8"))
    exec(code, {})
    assert capsys.readouterr().out == output
