"""The sections on questionnaires."""

from collections.abc import Iterator

from studies.analysis.questionnaires import ItemResult, Survey, Tally
from studies.analysis.results import Results
from studies.analysis.writeup.document import ResultTable, Section, decimal, label_of, percent
from studies.plurals import counted
from studies.protocol import Protocol

BY_ORDER = (
    "What was asked only here came after people had met several conditions, so its rows compare orders, not conditions."
)


def survey_sections(results: Results) -> Iterator[Section]:
    protocol = results.protocol
    for survey in (survey for survey in results.surveys if survey.participants):
        paragraph = f"{counted(survey.participants, 'participant')} answered."
        if survey.repeated:
            paragraph += " Each was asked many times, and n counts the times."
        if written := sum(tally.answered for item in survey.items if item.kind == "text" for tally in item.tallies):
            paragraph += f" The export has their {counted(written, 'written answer')}."
        if any(item.compares_orders and len(item.tallies) > 1 for item in survey.items):
            paragraph += f" {BY_ORDER}"
        tables = [_scales(protocol, survey), _likert_items(protocol, survey), _amounts(protocol, survey)]
        for item in (item for item in survey.items if item.tallies):
            if item.kind in ("single", "multiple"):
                tables.append(_choices(protocol, item))
            elif item.kind == "ranking":
                tables.append(_ranking(protocol, item))
        title = f"Questions in “{survey.step}”" if survey.repeated else f"Questionnaire “{survey.step}”"
        yield Section(f"survey-{survey.step}", title, [paragraph], [table for table in tables if table.rows])


def item_text(item: ItemResult) -> str:
    return f"{item.text} (reverse-keyed)" if item.reverse else item.text


def _summary(protocol: Protocol, tally: Tally, by_order: bool) -> list[str]:
    after = label_of(protocol, tally.condition, by_order=by_order)
    return [after, f"{tally.answered:,}", decimal(tally.mean), decimal(tally.sd)]


def _scales(protocol: Protocol, survey: Survey) -> ResultTable:
    rows = []
    for scale in survey.scales:
        reliability = [str(scale.items), decimal(scale.alpha), decimal(scale.omega)]
        rows += [[scale.name, *_summary(protocol, each, scale.compares_orders), *reliability] for each in scale.scores]
    note = (
        "A score is the mean of the answered items, with reverse-keyed ones reversed. Cronbach’s α and McDonald’s ω "
        "pool the conditions, and ω needs three items."
    )
    header = ["Scale", "After", "n", "Mean", "SD", "Items", "α", "ω"]
    return ResultTable(f"Scale scores in “{survey.step}”", header, rows, note, 2)


def _likert_items(protocol: Protocol, survey: Survey) -> ResultTable:
    rows = [
        [item_text(item), *_summary(protocol, tally, item.compares_orders), " / ".join(map(str, tally.counts))]
        for item in survey.items
        if item.kind == "likert"
        for tally in item.tallies
    ]
    header = ["Item", "After", "n", "Mean", "SD", "Counts, low to high"]
    return ResultTable(f"Items in “{survey.step}”", header, rows, "As answered, not reversed.", 2, charted=True)


def _amounts(protocol: Protocol, survey: Survey) -> ResultTable:
    rows = [
        [item_text(item), *_summary(protocol, tally, item.compares_orders), decimal(tally.median)]
        for item in survey.items
        if item.kind in ("number", "slider")
        for tally in item.tallies
    ]
    header = ["Item", "After", "n", "Mean", "SD", "Median"]
    return ResultTable(f"Numbers and sliders in “{survey.step}”", header, rows, "As answered, not reversed.", 2)


def _heading(protocol: Protocol, item: ItemResult, tally: Tally) -> str:
    label = label_of(protocol, tally.condition, by_order=item.compares_orders)
    name = f"After “{label}”" if tally.condition and not item.compares_orders else label
    return f"{name} (n = {tally.answered:,})"


def _choices(protocol: Protocol, item: ItemResult) -> ResultTable:
    totals = [sum(counts) for counts in zip(*(tally.counts for tally in item.tallies), strict=True)]
    everyone = Tally("", sum(tally.answered for tally in item.tallies), totals, None, None)
    tallies = [everyone, *item.tallies] if len(item.tallies) > 1 else [everyone]
    rows = [
        [option, *(f"{each.counts[index]:,} ({percent(each.counts[index] / each.answered)})" for each in tallies)]
        for index, option in enumerate(item.options)
    ]
    note = "Any number of answers could be ticked, and n includes those who ticked none."
    header = ["Answer", *(_heading(protocol, item, tally) for tally in tallies)]
    return ResultTable(item.text, header, rows, note if item.kind == "multiple" else "")


def _ranking(protocol: Protocol, item: ItemResult) -> ResultTable:
    def cell(tally: Tally, index: int) -> str:
        mean_rank = (tally.mean_ranks or [])[index]
        return f"{decimal(mean_rank)} ({percent(tally.counts[index] / tally.answered)})"

    rows = [[option, *(cell(tally, index) for tally in item.tallies)] for index, option in enumerate(item.options)]
    header = ["Option", *(_heading(protocol, item, tally) for tally in item.tallies)]
    return ResultTable(item.text, header, rows, "The mean rank, from 1, and in brackets the share who put it first.")
