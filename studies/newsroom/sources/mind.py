"""MIND's news.tsv, which has no header: as it is distributed, or as another program saved it again."""

import re
from dataclasses import replace

from recommender.tabular import InputTable, Layout, Problem, TableError
from recommender.tabular.reading import first_characters, rows_of_form

PLAIN_LINE = re.compile(r"(?:^|[\r\n])N\d+\t")
PLACE = re.compile(r'"Label": ("(?:[^"\\]|\\.)*"), "Type": "G"')  # among its entities


def read_mind(data: bytes, file: str, layout: Layout, most_rows: int) -> InputTable | None:
    """None if the file is not of this kind."""
    # As distributed it has no quoting, so a headline in quotation marks must be cut out with them.
    is_unquoted = bool(PLAIN_LINE.search(first_characters(data))) and b'\t"[' not in data.replace(b"\0", b"")

    def cells_of(row: list[str]) -> list[str]:
        return [cell.strip() for cell in (row[0].split("\t") if is_unquoted else row)]

    layout = replace(layout, delimiter="none") if is_unquoted else layout
    if not (found := rows_of_form(data, file, layout, lambda row: _is_article(cells_of(row)))):
        return None
    subcategories: list[str] = []
    table = InputTable(file, [], {field: [] for field in ("id", "category", "title", "summary", "url", "locations")})
    table.others = [("subcategory", subcategories)]
    rows, table.outline.notes = found
    for line, row in rows:
        cells = cells_of(row)
        if len(cells) < 6 or any(cells[8:]):
            table.problems.append(Problem(file, line, f"{len(cells)} cells, where MIND's news.tsv has 8"))
            continue
        key, category, subcategory, title, summary, url, *entities = cells
        places = PLACE.findall(" ".join(entities))
        table.lines.append(line)
        subcategories.append(subcategory)
        values = key, category, title, summary, url, f"[{', '.join(places)}]"
        for column, value in zip(table.columns.values(), values, strict=True):
            column.append(value)
    if len(table.lines) > most_rows:
        raise TableError(f"{file} has {len(table.lines):,} rows; the limit is {most_rows:,}. Split it.")
    return table


def _is_article(cells: list[str]) -> bool:
    return len(cells) > 6 and bool(re.fullmatch(r"N\d+", cells[0])) and cells[6].startswith("[")
