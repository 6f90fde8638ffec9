"""The choices that every uploaded table has. console/table_layout.html shows them with the file's first rows."""

from collections.abc import Mapping
from typing import Any

from django import forms

from recommender.tabular import DELIMITERS, ENCODINGS, NO_HEADER, Layout, Outline

LEFT_OUT = "(none)"
MOST_HEADERS_OFFERED = 300
CHOICES = ("sheet", "header_row", "delimiter", "encoding")


class LayoutForm(forms.Form):
    """Bind it, read the file with `layout()`, then `offer` the outline of the table, or of the TableError."""

    COLUMNS: Mapping[str, str] = {}
    """The label of each wanted column that can be chosen."""

    sheet = forms.CharField(label="Sheet or list", required=False, strip=False, max_length=200)
    header_row = forms.IntegerField(required=False, min_value=NO_HEADER, max_value=10_000)
    delimiter = forms.CharField(required=False, max_length=10)
    encoding = forms.CharField(required=False, max_length=30)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.outline = Outline()
        for name, label in self.COLUMNS.items():
            self.fields[f"column_{name}"] = forms.CharField(label=label, required=False)

    def layout(self) -> Layout:
        """Of the choices that are valid."""
        self.is_valid()  # which fills cleaned_data
        given = self.cleaned_data if self.is_bound else {}
        headers = {name: given.get(f"column_{name}") for name in self.COLUMNS}
        columns = {name: "" if header == LEFT_OUT else header for name, header in headers.items() if header}
        return Layout(**{name: given[name] for name in CHOICES if name in given}, columns=columns)

    def offer(self, outline: Outline) -> None:
        self.outline = outline
        rows = range(1, max(outline.header_row or 0, 40) + 11)
        offers: dict[str, tuple[Any, Mapping[Any, str]]] = {
            "sheet": (outline.sheet, {sheet: sheet for sheet in outline.sheets}),
            "header_row": (outline.header_row, {NO_HEADER: "No header"} | {row: f"Line {row}" for row in rows}),
            "delimiter": (outline.delimiter, {name: name.capitalize() for name in DELIMITERS}),
            "encoding": (
                outline.encoding.removesuffix("-sig"),
                {code: f"{code}: {use}" for code, use in ENCODINGS.items()},
            ),
        }
        for name, (found, choices) in offers.items():
            self._select(name, choices.get(found, found) or None, choices)
        headers = {cell: self._described(at) for at, cell in enumerate(outline.header[:MOST_HEADERS_OFFERED]) if cell}
        for name in self.COLUMNS:
            found = outline.headed.get(name, "")[:60]
            self._select(f"column_{name}", found, headers | {LEFT_OUT: "Leave out"})

    def _described(self, position: int) -> str:
        """A column without a header is known by its first cell."""
        header, rows = self.outline.header[position], self.outline.first_rows
        if self.outline.header_row == NO_HEADER and rows and position < len(rows[0][1]):
            return f"{header}: {rows[0][1][position][:30]}"
        return header[:60]

    def _select(self, name: str, found: str | None, choices: Mapping[Any, str]) -> None:
        """`found` is what the reader made of it: empty if it found nothing, and None if it did not look."""
        automatic = f"{found} (automatic)" if found else "None found"
        if found is None or self.data.get(self.add_prefix(name)):
            automatic = "Automatic"
        self.fields[name].widget = forms.Select(choices=[("", automatic), *choices.items()])

    def layout_fields(self) -> list[forms.BoundField]:
        """Those that mean something for this file. One that was chosen stays, since it may be the mistake."""
        outline = self.outline
        applies = {
            "sheet": len(outline.sheets) > 1,
            "header_row": outline.header_row is not None,
            "delimiter": bool(outline.delimiter),
            "encoding": bool(outline.encoding) or not (outline.header or outline.sheets),
        }
        return [self[name] for name in CHOICES if applies[name] or self.data.get(self.add_prefix(name))]

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"column_{name}"] for name in self.COLUMNS] if self.outline.header else []
