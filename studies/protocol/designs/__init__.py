"""The ready-made designs, each a YAML file beside this one."""

import secrets
from importlib.resources import files
from typing import Any

from studies.protocol.designs.translation import translate
from studies.protocol.files import ProtocolError, read_yaml, validate
from studies.protocol.study import Protocol

__all__ = ["DESIGNS", "from_design", "translate"]

DESIGNS = {
    "phase-swap": "Two groups read for nine days with explanations and nine without, in opposite orders.",
    "phase-swap-short": "The same swap in one sitting of about 20 minutes.",
    "satisfaction-promotion": "Which explanation style lets people foresee how much they will like an article?",
    "favourite-style": "People rate the explanation of each of nine meta paths.",
    "placement": "The explanation above the title, beside the picture or in a pop-up, in counterbalanced order.",
}


def from_design(design: str, *, slug: str, collection: str, **changes: Any) -> Protocol:
    """A ready-made design with a seed of its own. `changes` replace its top-level settings."""
    if design not in DESIGNS:
        raise ProtocolError(f"there is no design “{design}”; choose from {', '.join(DESIGNS)}")
    data = read_yaml(files(__name__).joinpath(f"{design}.yaml").read_bytes())
    protocol = validate({**data, "slug": slug, "collection": collection, "seed": secrets.randbelow(10**9), **changes})
    return translate(protocol, protocol.language)
