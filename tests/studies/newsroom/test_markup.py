import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studies.newsroom.markup import ALLOWED, clean_body, describe, plain, split_places, web_address

PIECES = [
    *("<p>", "</p>", "<div>", "</div>", "<h1>", "</h1>", "<b>", "</b>", "<ul>", "<li>", "<br>", "<table>", "<td>"),
    *('<p style="x" onclick="y">', "<img src=x>", "<script>", "</script>", "<iframe src=x>", "<svg>", "<style>"),
    *('<a href="x">', "<!--", "-->", "<", ">", "&lt;img src=x&gt;", "&amp;", " ", "\n", "word"),
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_cleaned_body_has_only_allowed_tags_and_no_attributes(text):
    assert {tag.lstrip("/") for tag in re.findall(r"<([^>]*)>?", clean_body(text))} <= ALLOWED


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("a < b & c\nwrapped\n\nNext", "<p>a &lt; b &amp; c wrapped</p><p>Next</p>"),
        ("<h1>Top</h1>Loose <a href='x'>link</a><br><br>More", "<h2>Top</h2><p>Loose link</p><p>More</p>"),
        ("<figure><img src=x><figcaption>Photo: us</figcaption></figure><p>&nbsp;</p><p>Text</p>", "<p>Text</p>"),
        ("<script>alert(1)</script><style>p{}</style>", ""),
    ],
)
def test_bodies_become_tidy_paragraphs_that_cleaning_again_leaves_alone(text, body):
    assert clean_body(text) == clean_body(body) == body


def test_a_headline_loses_markup_but_not_text_that_resembles_it():
    assert plain("<b>Fish</b> &amp; chips") == "Fish & chips"
    assert plain("Why x<y and R&D&copy matter") == "Why x<y and R&D&copy matter"


def test_a_description_ends_with_a_sentence_or_else_a_word():
    first = "The council met on Monday to decide the future of the old harbour, and Dr. Moss of the U.S. Navy spoke."
    assert describe(f"{first} {'Then more was said ' * 20}") == first
    assert describe("word " * 100).endswith("word…")


@pytest.mark.parametrize(
    "text", ["javascript:alert(1)", "data:text/html,x", "ftp://example.org", "http://", "http://["]
)
def test_only_http_links_count(text):
    assert web_address(text) == ""


@pytest.mark.parametrize("cell", ["Oslo, Rome", "Oslo; Rome;", "Oslo|Rome", '["Oslo", "Rome"]', "['Oslo', 'Rome']"])
def test_places_are_listed_in_many_ways(cell):
    assert split_places(cell) == ["Oslo", "Rome"]
