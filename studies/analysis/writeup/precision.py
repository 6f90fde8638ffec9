"""The sections that follow the ExplORe paper's Figures 12 to 14."""

import math
from collections.abc import Iterator

from studies.analysis.comparison import LARGEST_LOG
from studies.analysis.contrasts import conditions_of
from studies.analysis.measures import is_under_a_clock
from studies.analysis.precision import Precision, RankTests, Rate
from studies.analysis.results import Results
from studies.analysis.writeup.document import (
    NONE,
    ResultTable,
    Section,
    decimal,
    interval,
    label_of,
    p_phrase,
    percent,
    quoted,
    t_phrase,
)
from studies.plurals import counted
from studies.protocol import Protocol
from studies.protocol.styles import style_of

KIND_LABELS = {
    "researcher": "The researchers’ own",
    "hybrid": "The ranker’s reasons",
    "withheld": "Withheld after an erasure",
}
RATE_HEADER = ["Cards", "Clicks", "Precision"]


def sections(results: Results) -> Iterator[Section]:
    protocol, precision = results.protocol, results.precision
    if precision is None:
        return
    rows = [[rate.group or "", label_of(protocol, rate.condition), *_cells(rate)] for rate in precision.by_group]
    paragraph = (
        "Precision is clicks ÷ cards shown, as in the ExplORe paper’s Figure 12. It pools everyone’s clicks, so it "
        "describes and does not test."
    )
    if is_under_a_clock(protocol):
        paragraph += " Under a time limit, it falls when people stay longer on each article."
    table = ResultTable(
        "Precision by group and condition", ["Group", "Condition", *RATE_HEADER], rows, _after(12), 2, charted=True
    )
    yield Section("precision", "Precision by group and condition", [paragraph], [table])
    yield _ranks(protocol, precision)
    if precision.by_kind:
        yield _kinds(protocol, precision)


def kind_label(kind: str) -> str:
    return KIND_LABELS.get(kind) or style_of(kind).label


def _after(figure: int) -> str:
    return f"After Figure {figure} of the ExplORe paper."


def _cells(rate: Rate) -> list[str]:
    return [f"{rate.cards:,}", f"{rate.clicks:,}", percent(rate.precision, 1)]


def _ranks(protocol: Protocol, precision: Precision) -> Section:
    names = conditions_of(protocol)
    found = {
        (rate.rank, rate.condition): f"{percent(rate.precision, 1)} of {rate.cards:,}" for rate in precision.by_rank
    }
    ranks = sorted({rate.rank or 0 for rate in precision.by_rank})
    rows = [[str(rank), *(found.get((rank, name), NONE) for name in names)] for rank in ranks]
    header = ["Rank", *(label_of(protocol, name) for name in names)]
    table = ResultTable(
        "Precision by rank",
        header,
        rows,
        f"Clicks as a share of the cards shown at each rank. {_after(13)}",
        charted=True,
    )
    paragraphs = [text for tests in precision.rank_tests for text in _rank_tests(protocol, precision, tests)]
    return Section("ranks", "Precision by rank", paragraphs, [table])


def _rank_tests(protocol: Protocol, precision: Precision, tests: RankTests) -> Iterator[str]:
    name, ours, papers = quoted(protocol, tests.treatment), tests.interaction, tests.over_ranks
    question = f"Does {name} do more for lower ranks than for the top {precision.top_ranks}?"
    if ours.estimate is None or ours.low is None or ours.high is None:
        yield f"{question} {ours.reason}"
    else:
        answer = ("Yes." if ours.estimate > 0 else "No, it does less.") if ours.significant else "Not clearly."
        ratio, low, high = (
            decimal(math.exp(min(value, LARGEST_LOG))) for value in (ours.estimate, ours.low, ours.high)
        )
        yield (
            f"{question} {answer} Its odds ratio for a click is {ratio} times as large there (95% "
            f"interval {low} to {high}; {p_phrase(ours.p_holm)}, clustered by participant). Anything that makes "
            "people read more also takes them further down the list."
        )
    if papers.p is not None:
        yield (
            f"The ExplORe paper’s own test (Figure 13) pairs the two precisions over {counted(papers.n, 'rank')}: "
            f"{t_phrase(papers)}. It treats ranks as independent, and asks only whether precision differs overall."
        )


def _kinds(protocol: Protocol, precision: Precision) -> Section:
    paragraphs = []
    if (test := precision.randomised_kinds) is not None:
        where = "On cards where both kinds had evidence and chance picked one"
        if test.estimate is None or test.p is None:
            paragraphs.append(f"{where}, they cannot be compared. {test.reason}")
        else:
            verdict = "differed" if test.significant else "did not clearly differ"
            paragraphs.append(
                f"{where}, their click rates {verdict}: content (“{kind_label('content')}”) minus collaborative "
                f"(“{kind_label('collaborative')}”) is {decimal(100 * test.estimate, 1, '+')} percentage points (95% "
                f"interval {interval(test, 1, 100)}; {t_phrase(test)})."
            )
    paragraphs.append(
        "The figures below count all cards, as in the ExplORe paper’s Figure 14. They are confounded, because "
        "each kind is available for different articles."
    )
    rows = [
        [rate.group or "", label_of(protocol, rate.condition), kind_label(rate.kind or ""), *_cells(rate)]
        for rate in precision.by_kind
    ]
    header = ["Group", "Condition", "Explanation", *RATE_HEADER]
    table = ResultTable("Precision by kind of explanation", header, rows, _after(14), 3, charted=True)
    return Section("kinds", "Precision by kind of explanation", paragraphs, [table])
