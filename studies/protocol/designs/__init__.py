"""The ready-made designs, each a YAML file: the two papers' beside this one, and others in the gallery."""

import secrets
from functools import cache
from importlib.resources import files
from typing import Any

from studies.protocol.designs.translation import translate
from studies.protocol.files import read_yaml
from studies.protocol.study import Protocol
from studies.protocol.validation import ProtocolError, validate

__all__ = ["DESIGNS", "GALLERY", "from_design", "title_of", "translate"]

DESIGNS = {
    "phase-swap": "Two groups read for nine days with explanations and nine without, in opposite orders.",
    "phase-swap-short": "The same swap in one sitting of about 20 minutes.",
    "satisfaction-promotion": "Which explanation style lets people foresee how much they will like an article?",
    "favourite-style": "People rate nine kinds of reason.",
    "placement": "The explanation above the title, beside the picture or in a pop-up, in counterbalanced order.",
}
GALLERY = {
    "placebo": "No explanation, an empty one or a real one, between people.",
    "written-explanations": "Sentences from a column of your spreadsheet against computed ones.",
    "half-explained": "A random half of each list's cards has an explanation. Which get opened?",
    "endorsements": "Invented endorsements vary in source and number over fixed sets of four articles.",
    "sponsored": "A topic pinned to the first slot, crossed with a “Sponsored” badge.",
    "filter-bubble": "Feeds by the articles' stance and the person's own, with their view asked before and after.",
    "control": "Topic sliders and “less like this”, crossed with explanations.",
    "diversity": "Random, personalised and self-customised feeds in an even grid. How varied is the reading?",
    "chosen-by": "The same list, said to be chosen by editors or by an algorithm.",
    "card-contents": "Cards without their picture, category or description, within people. It can use an eye tracker.",
    "trials": "Single cards with questions about each, then texts side by side with a preference.",
}


def from_design(design: str, *, slug: str, collection: str, **changes: Any) -> Protocol:
    """A ready-made design, with a seed of its own and its texts in the study's language.

    Args:
        design: A name in DESIGNS or GALLERY.
        slug: The study's name in its link.
        collection: The name of the collection that it reads.
        **changes: Top-level settings, such as `language`, each of which replaces the design's whole.
    """
    own = {"slug": slug, "collection": collection, "seed": secrets.randbelow(10**9)}
    protocol = validate(_read(design) | own | changes)
    return translate(protocol, protocol.language)


def title_of(design: str) -> str:
    return str(_read(design)["title"])


@cache
def _read(design: str) -> dict[str, Any]:
    if design not in DESIGNS | GALLERY:
        raise ProtocolError(f"there is no design “{design}”; choose from {', '.join(DESIGNS | GALLERY)}")
    folder = files(__name__)
    own = (folder if design in DESIGNS else folder / "gallery") / f"{design}.yaml"
    # As one document, since an anchor does not reach across files.
    data = read_yaml((folder / "shared.yaml").read_bytes() + own.read_bytes())
    del data["shared"]
    return data
