import pytest

from studies.protocol import dump_protocol, from_design, load_protocol
from studies.protocol.designs import GALLERY
from studies.protocol.fields import MENTION, mentioned
from studies.protocol.own_texts import own_texts


def texts_of(protocol):
    return [own.text for own in own_texts(protocol) if " › draw › " not in own.place]


@pytest.mark.parametrize("design", GALLERY)
def test_a_gallery_design_survives_yaml(design):
    protocol = from_design(design, slug="s", collection="c")
    assert load_protocol(dump_protocol(protocol)) == protocol


@pytest.mark.parametrize("language", ["de", "it"])
@pytest.mark.parametrize("design", GALLERY)
def test_a_gallery_design_is_wholly_translated_and_keeps_its_fields(design, language):
    english, other = (
        texts_of(from_design(design, slug="s", collection="c", language=each)) for each in ("en", language)
    )
    assert [text for text in other if text in english and not MENTION.fullmatch(text)] == []
    assert list(map(mentioned, english)) == list(map(mentioned, other))
