"""Whether an erasure can do all that participants are promised."""

from collections.abc import Iterator

from studies.lifecycle.preflight.finding import Finding, warning
from studies.participation.traces.rewriting import RANKING_BY_READERS
from studies.protocol import Protocol


def check(protocol: Protocol) -> Iterator[Finding]:
    if protocol.evidence.learn_from != "everyone" or protocol.recruitment.keep_latest:
        return
    used = {name for each in protocol.conditions for name in each.rankers}
    if counting := sorted(used & {*RANKING_BY_READERS, "item"}):  # whose score is partly a count of readers
        problem = (
            f"Lists from {', '.join(counting)} are ordered by what other participants read. "
            "That order stays on record after an erasure, and can show what the erased person opened."
        )
        yield warning(problem, "Say so in the consent text, or learn from a background alone.", "evidence")
