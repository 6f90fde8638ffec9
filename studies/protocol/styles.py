"""The one table of explanation labels and colours, keyed by meta path, for cards, charts and reports alike."""

from typing import NamedTuple


def gettext_noop(message: str) -> str:
    """Marks a label for the site's catalogue without importing Django."""
    return message


class Style(NamedTuple):
    label: str
    colour: str


# After Okabe and Ito's and Tol's colour-blind-safe sets. Paths that can meet in one bar never share a colour.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"
VERMILION, SAND, INDIGO, GREY = "#D55E00", "#D9CB8A", "#332288", "#8A8A8A"

STYLES = {
    "AUA": Style(gettext_noop("Same readers"), BLUE),
    "ASA": Style(gettext_noop("Read together"), ORANGE),
    "ACA": Style(gettext_noop("Same topic"), GREEN),
    "ALA": Style(gettext_noop("Same place"), PINK),
    "UAUA": Style(gettext_noop("Readers like you"), SKY),
    "UCUA": Style(gettext_noop("Readers of your topics"), GREEN),
    "ULUA": Style(gettext_noop("Readers of your places"), PINK),
    "SASA": Style(gettext_noop("Visits like yours"), ORANGE),
    "SCSA": Style(gettext_noop("Visits on your topics"), GREEN),
    "SLSA": Style(gettext_noop("Visits on your places"), PINK),
    "next": Style(gettext_noop("Read next"), VERMILION),
    "popular": Style(gettext_noop("Popular"), SKY),
    "keywords": Style(gettext_noop("Shared words"), INDIGO),
    "fresh": Style(gettext_noop("Recent"), GREY),
    "interest": Style(gettext_noop("Your interests"), SAND),
    "content": Style(gettext_noop("Similar story"), INDIGO),
    "collaborative": Style(gettext_noop("Similar reader"), BLUE),
    "other": Style(gettext_noop("Something different"), GREY),
}

# The paired rating's styles, each with the paths that it can rest on.
TRIAL_STYLES = {
    "item": ("AUA",),
    "user": ("UAUA",),
    "feature": ("ACA", "ALA"),
    "session": ("SASA",),
    "hybrid": ("ACA",),
    "bar": ("AUA", "ASA", "ACA", "ALA"),
    "title": (),
}


def style_of(path: str) -> Style:
    """A plug-in's own paths are drawn like unexplained filler."""
    return STYLES.get(path, STYLES["other"])
