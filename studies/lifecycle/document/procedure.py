"""Every step with its texts and questions, as participants read them."""

from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup, escape

from studies.lifecycle.document.design import settings_in_words
from studies.models import Collection
from studies.participation.rendering import markdown
from studies.participation.translating import words_of
from studies.protocol import Protocol
from studies.protocol.amendments import is_marked
from studies.protocol.base import Part
from studies.protocol.own_texts import originals
from studies.protocol.steps import Asking, Step, TrialSeries

# Codes are secret, and the rest is set out on its own.
NOT_LISTED = {"code", "return_code", "name", "kind", "items", "stimuli", "picture"}
UNLABELLED = ("title", "text", "options", "grid")


class Text(NamedTuple):
    setting: str
    label: str
    html: Markup
    original: Markup  # what it was translated from, if it was


class PartInWords(NamedTuple):
    """A step, a question or a stimulus."""

    name: str
    kind: str
    settings: str
    texts: list[Text]
    picture: str
    parts: "list[PartInWords]"


def steps(protocol: Protocol) -> list[PartInWords]:
    sources = originals(protocol)
    return [_step(step, sources) for step in protocol.steps]


def elsewhere(protocol: Protocol) -> list[tuple[str, str]]:
    """The study's own words that belong to no step and no card."""
    notice = Collection.objects.filter(name=protocol.collection).values_list("notice", flat=True).first()
    texts = [
        ("The site’s name", protocol.site_name),
        ("On top of every page", protocol.notice),
        ("Whom to ask, at the foot of every page", protocol.contact),
        ("The collection’s notice, at the foot of every page", words_of(protocol).of_collection(notice or "")),
        ("In a reminder", protocol.recruitment.reminder_text),
        *((f"A link to the study “{link.study}”", link.label) for link in protocol.links),
    ]
    return [(where, text) for where, text in texts if text]


def _step(step: Step, sources: dict[str, str]) -> PartInWords:
    place = f"steps › {step.name}"
    stimuli = step.stimuli if isinstance(step, TrialSeries) else []
    items = step.items if isinstance(step, Asking) else []
    parts = [_in_words(each, each.name, "stimulus", f"{place} › stimuli › {each.name}", sources) for each in stimuli]
    for _grid, run in groupby(items, key=lambda item: item.grid):
        for number, item in enumerate(run):
            asked = _in_words(item, item.name, item.kind, f"{place} › items › {item.name}", sources)
            # As on the page, a grid's heading stands once, above its first question.
            heading = [text for text in asked.texts if text.setting == "grid" and number == 0]
            parts.append(asked._replace(texts=[*heading, *(text for text in asked.texts if text.setting != "grid")]))
    return _in_words(step, step.name, step.kind, place, sources)._replace(parts=parts)


def _in_words(part: Part, name: str, kind: str, place: str, sources: dict[str, str]) -> PartInWords:
    prose = [setting for setting, field in type(part).model_fields.items() if is_marked(field, "prose")]
    is_question = hasattr(part, "options")
    texts = []
    for setting in prose:
        if not (value := getattr(part, setting)):
            continue
        at = f"{place} › {setting}"
        if isinstance(value, list):
            original = [sources.get(f"{at} › {number}", each) for number, each in enumerate(value, 1)]
            html, original_html = _numbered(value), _numbered(original)
        elif setting == "text" and not is_question:
            html, original_html = markdown(value), markdown(sources.get(at, value))
        else:
            html, original_html = escape(value), escape(sources.get(at, value))
        label = "" if setting in UNLABELLED else setting.replace("_", " ")
        texts.append(Text(setting, label, html, Markup() if original_html == html else original_html))
    unused = ["increment"] if kind != "slider" else []
    settings = settings_in_words(part, [*NOT_LISTED, *prose, *unused])
    return PartInWords(name, kind.replace("-", " "), settings, texts, getattr(part, "picture", ""), [])


def _numbered(options: list[str]) -> Markup:
    return Markup(" ").join(Markup("<span><b>{}</b> {}</span>").format(*each) for each in enumerate(options, 1))
