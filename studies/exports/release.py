"""An export that can be published: fresh codes, times that say only how long, and no text unless it is known to be fit.

A text column that is not named here and has no list of values is emptied, so a new one cannot leak by being forgotten.
"""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from studies.exports.snapshot import Snapshot
from studies.exports.tables.schema import Column, Table
from studies.protocol import Protocol
from studies.protocol.fields import field_name, mentioned
from studies.protocol.steps import Asking

JOINED = pd.Timestamp("2000-01-01", tz="UTC")
# Names and choices that the protocol or the site supplied, and what says which article is meant.
HARMLESS = {
    *("step", "kind", "ended_by", "drawn_from", "item", "question", "scale", "target", "value", "method"),
    *("style", "explanation_kind", "ranker", "selection", "available", "drawn", "stimulus", "article"),
    *("key", "category", "locations", "source", "url", "licence", "picture", "changed"),
}
FROM_THE_PROTOCOL = ("draw_", "stimulus_")
ARTICLE_TEXTS = {"title", "summary", "body", "evidence", "columns"}
# They can quote an article, or what is known of a person.
CARD_TEXTS = {"explanation", "explanation_text", "badge_text", "byline_text"}
# The time of such an end is public, so its distance from someone's joining would say when they joined.
SHARED_ENDS = {"ended_by": ["date", "researcher", "readers", "missed", "stopped"], "status": ["stopped"]}


class Release:
    def __init__(self, snapshot: Snapshot, *, free_text: bool, article_texts: bool) -> None:
        self._protocol, self._free_text, self._article_texts = snapshot.protocol, free_text, article_texts
        people = snapshot.rows(snapshot.cohort.participants.values_list("code", "joined_at"))
        self._fresh = {code: _fresh_code() for code, _ in people} | {"": ""}
        self._joined = pd.to_datetime(pd.Series(dict(people), dtype=object), format="ISO8601", utc=True)
        versions = snapshot.protocols.values()
        self._keeps_card_texts = article_texts and not any(_cards_quote_people(each, free_text) for each in versions)
        self._with_filled_options = {item for each in versions for item in _with_filled_options(each)}

    def describe(self) -> str:
        left_out = {"typed answers": not self._free_text, "articles' and cards' texts": not self._article_texts}
        emptied = " and ".join(what for what, is_left_out in left_out.items() if is_left_out)
        return (
            "This is a public release. Its participant codes match no other file. Each person's times are moved so "
            f"that they joined at {JOINED.isoformat()}, and deadlines and ends that were the same for all are empty. "
            + (f"The {emptied} are left empty." if emptied else "")
        ).strip()

    def cleaned(self, table: Table, batch: pd.DataFrame) -> pd.DataFrame:
        texts = (each for each in table.columns if each.type == "string")
        changed = {column.name: self._text(table, column, batch) for column in texts}
        if "participant" in batch:
            changed |= self._times(table, batch)
        return batch.assign(**changed)

    def _text(self, table: Table, column: Column, batch: pd.DataFrame) -> "pd.Series[Any]":
        values, name = batch[column.name], column.name.removesuffix("_recorded")
        if name == "participant" or column.refers_to == "participants":
            return values.map(self._fresh).astype("str")
        if column.value_labels(self._protocol) or table.name == "study":
            return values
        if name == "exclusion":
            return values.where(values == "", "excluded")
        return values.where(pd.Series(self._may_be_published(table, name, batch), index=batch.index), "")

    def _may_be_published(self, table: Table, name: str, batch: pd.DataFrame) -> "bool | pd.Series[bool]":
        if table.name == "participants":  # its other texts came in their links, under any name
            return name == "interests"
        if table.name == "questionnaires":
            return self._free_text
        if name == "text" and "kind" in batch:  # an answer: typed, or an option's label
            is_filled = pd.MultiIndex.from_frame(batch[["step", "item"]]).isin(self._with_filled_options)
            return ((batch["kind"] != "text") | self._free_text) & ~is_filled
        if name in CARD_TEXTS:
            return self._keeps_card_texts
        if name in ARTICLE_TEXTS:
            return self._article_texts
        return name in HARMLESS or name.startswith(FROM_THE_PROTOCOL)

    def _times(self, table: Table, batch: pd.DataFrame) -> Mapping[str, "pd.Series[Any]"]:
        joined = self._joined.reindex(batch["participant"]).set_axis(batch.index)
        names = (column.name for column in table.columns if column.type == "datetime")
        times = {name: (JOINED + (batch[name] - joined)).dt.as_unit("us") for name in names}
        if "due_at" in times:  # a deadline can be a shared date too
            times["due_at"] = times["due_at"].mask(times["due_at"].notna())
        for cause, shared in SHARED_ENDS.items():
            if "ended_at" in times and cause in batch:
                times["ended_at"] = times["ended_at"].mask(batch[cause].isin(shared))
        return times


def _fresh_code() -> str:
    return "R" + "".join(secrets.choice("BCDFGHJKMNPQRSTVWXZ") for _ in range(11))


def _cards_quote_people(protocol: Protocol, free_text: bool) -> bool:
    """Whether a card's text can hold someone's code, a link parameter, or typed text that the release leaves out.

    An answer counts as one of those if they were filled into its options.
    """
    private = {"participant", *protocol.recruitment.link_fields}
    for item in (item for step in protocol.steps_of(Asking) for item in step.items):
        if (item.kind == "text" and not free_text) or private & _fields_in(item.options):
            private.add(field_name(item.name))
    return any(private & _fields_in(card.own_texts.values()) for card in protocol.all_card_conditions)


def _with_filled_options(protocol: Protocol) -> set[tuple[str, str]]:
    """The step and name of each item whose options can quote a person or an article."""
    steps = protocol.steps_of(Asking)
    return {(step.name, item.name) for step in steps for item in step.items if _fields_in(item.options)}


def _fields_in(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in mentioned(text)}
