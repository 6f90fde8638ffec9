"""Whether each condition's rankers and explainer are installed, and can cite as many readers as the study asks."""

from collections.abc import Iterator

import recommender
from studies.lifecycle.preflight.finding import Finding, fault, page_of, warning
from studies.protocol import Condition, Protocol
from studies.protocol.conditions import live_rankers

NAMES_ONE_READER = ("collaborative", "explore")
CITES_NO_READERS = ("content", "category", "location")


def check(protocol: Protocol) -> Iterator[Finding]:
    findings = []
    for condition in protocol.conditions:
        cards = protocol.card_conditions(condition)
        for name in (name for name in condition.rankers if name not in live_rankers()):
            mend = f"Install its plug-in, or choose from: {', '.join(live_rankers())}."
            findings.append(fault(f"The ranker “{name}” is not installed.", mend, page_of(condition)))
        for name in (card.explainer for card in cards if card.explainer not in recommender.explainers()):
            mend = f"Install its plug-in, or choose from: {', '.join(recommender.explainers())}."
            findings.append(fault(f"The explainer “{name}” is not installed.", mend, page_of(condition)))
        findings += [finding for card in cards for finding in _blanked(protocol, card)]
    yield from dict.fromkeys(findings)


def _blanked(protocol: Protocol, card: Condition) -> Iterator[Finding]:
    least, ranker = protocol.evidence.min_readers, recommender.rankers().get(card.ranker)
    if least == 1 or not card.shows_computed_reasons or card.explainer in CITES_NO_READERS or ranker is None:
        return
    if card.explainer in NAMES_ONE_READER:
        problem = f"With at least {least} readers to cite, “{card.explainer}” can never name a similar reader, "
        loss = "so only content explanations appear, and many cards will have none."
        if card.explainer == "collaborative":
            yield fault(f"{problem}so no card has its explanation.", "Set the fewest readers to 1.", "evidence")
        else:
            yield warning(problem + loss, "Set the fewest readers to 1: each card has a new pseudonym.", "evidence")
        return
    has_other_reasons = ranker.additive or card.ranker in ("keywords", "newest", "random")
    if not (card.explainer in ("own", "hybrid") and has_other_reasons):
        problem = f"Cards whose reason rests on fewer than {least} readers will have no explanation."
        mend = "Start from a background, and see the share of explained cards in a dry run."
        yield warning(problem, mend, "evidence")
