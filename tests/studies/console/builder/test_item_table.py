from io import BytesIO

import pytest
import xlsxwriter

from studies.console.builder.item_table import items_from_file, items_from_paste
from studies.protocol import ProtocolError

LABELS = ["No", "Yes"]
ROWS = [
    ["Question", "Type", "Choices", "Construct", "Reverse-keyed", "Min"],
    ["Well, it was schön, really.", "", "", "ease of use", "x", ""],
    ["Which?", "Single choice", "TV, radio | Print", "", "", ""],
    ["Age", "number", "", "", "", "17,5"],
]


def pasted(rows):
    return items_from_paste("".join("\t".join(row) + "\n" for row in rows), LABELS, {"q1"})


def test_copied_cells_become_items():
    likert, single, number = pasted(ROWS)
    assert (likert.name, likert.text, likert.options) == ("q2", ROWS[1][0], LABELS)
    assert (likert.scale, likert.reverse) == ("ease_of_use", True)
    assert (single.kind, single.options, number.minimum) == ("single", ["TV, radio", "Print"], 17.5)


def test_a_workbook_gives_the_same_items():
    with xlsxwriter.Workbook(file := BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([["Our items"], *ROWS]):
            sheet.write_row(number, 0, row)
    assert items_from_file(file.getvalue(), "items.xlsx", LABELS, {"q1"}) == pasted(ROWS)


@pytest.mark.parametrize("header", ["", "Statement\n"])
def test_plain_lines_are_statements_whatever_their_punctuation(header):
    items = items_from_paste(f'{header}Well, yes; no.\n\n"Fake news" worries me.\n', LABELS, ())
    assert [item.text for item in items] == ["Well, yes; no.", '"Fake news" worries me.']


def test_options_can_each_have_a_column():
    assert pasted([["text", "Option 1", "Option 2", "Option 3"], ["Q", "a", "b", ""]])[0].options == ["a", "b"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*ROWS, ["Pick", "single"]], "line 5: a single item needs at least two options"),
        ([*ROWS, ["Pick", "slider"]], "line 5, column kind"),
        ([["a", "b"], ["c", "d"]], "no column for text"),
        ([["Why?", "text"], ["Age", "number"]], "needs a header row"),
        ([["text", "kind", "max"], ["Pay", "number", "1.200"]], "“1.200” can be read two ways"),
        ([["Q"]] * 201, "from 1 to 200"),
    ],
)
def test_a_bad_row_refuses_the_lot_and_is_named(rows, message):
    with pytest.raises(ProtocolError, match=message):
        pasted(rows)
