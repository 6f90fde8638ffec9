import pytest

from studies.protocol import DESIGNS, from_design
from studies.protocol.designs import translate
from studies.protocol.designs.translation import map_prose


def paragraphs(protocol):
    found = set()
    map_prose(protocol, lambda text: found.update(text.split("\n\n")))
    return found


@pytest.mark.parametrize("language", ["de", "it"])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_paragraph_of_a_design_is_translated_and_comes_back(design, language):
    english = from_design(design, slug="s", collection="c", seed=1)
    translated = from_design(design, slug="s", collection="c", seed=1, language=language)
    assert not paragraphs(english) & paragraphs(translated)
    assert translate(translated, "en") == english
