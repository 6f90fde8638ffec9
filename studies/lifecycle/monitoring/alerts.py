"""What needs the researcher's attention while a cohort runs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from studies.full_disk import home_is_full
from studies.lifecycle.monitoring.explained import ExplainedShare
from studies.lifecycle.monitoring.headroom import fallback_warnings, ranker_usage
from studies.lifecycle.monitoring.progress import GroupCount
from studies.lifecycle.monitoring.roster import Roster
from studies.lifecycle.trial_outlook import trial_outlooks
from studies.models import Cohort
from studies.models.reminders import Message
from studies.newsroom.feeds.health import feed_warnings
from studies.participation.reminders.sending import unsent
from studies.plurals import counted

SMALLEST_GAP = 4  # people; blocks alone leave a gap of one
SMALLEST_RATIO = 0.8
LARGEST_FALL = 0.15
LOWEST_SHARE = 0.5
NEAR_A_LIMIT = 0.8
MAIL_DELAY = timedelta(minutes=10)


@dataclass(frozen=True)
class Alert:
    problem: str
    advice: str
    selection: str = ""  # the roster's selection of the people concerned
    step: str = ""  # the step whose release would mend it


def alerts(roster: Roster, groups: list[GroupCount], explained: ExplainedShare | None) -> list[Alert]:
    found = [*_waiting(roster), *_trial_shortfalls(roster), *_imbalance(groups)]
    found += [Alert(problem, advice) for problem, advice in fallback_warnings(roster.cohort)]
    if roster.cohort.state != Cohort.State.CLOSED:
        found += [*_full_disk(), *_ranker_limits(roster), *_stale_feeds(roster), *_stalled(roster), *_mail(roster)]
        if any(condition.show != "none" for condition in roster.protocol.conditions):
            found += _unexplained(explained)
    return [*found, *_speeders(roster), *_failed_checks(roster)]


def _waiting(roster: Roster) -> Iterator[Alert]:
    for step, count in Counter((each.wait or each.step).name for each in roster.select("waiting")).items():
        problem = f"{_people(count)} {'is' if count == 1 else 'are'} waiting for you in “{step}”."
        advice = "That step ends only by your hand."
        if getattr(roster.protocol.step(step), "ends_by", "") == "readers":
            advice = "Too few readers have come. Recruit more, or end the wait and accept fewer trials."
        yield Alert(problem, advice, "waiting", step)


def _trial_shortfalls(roster: Roster) -> Iterator[Alert]:
    for outlook in trial_outlooks(roster.cohort, roster.now):
        if outlook.warning and roster.cohort.state != Cohort.State.CLOSED:
            yield Alert(f"There is too little evidence for “{outlook.step}” so far.", outlook.warning)
        if outlook.loss:
            yield Alert(outlook.loss, "Their trials cannot be drawn again. The export has each person's number.")


def _imbalance(groups: list[GroupCount]) -> Iterator[Alert]:
    by_size = sorted(groups, key=lambda group: group.remaining)
    small, large = by_size[0], by_size[-1]
    if large.remaining - small.remaining >= SMALLEST_GAP and small.remaining < SMALLEST_RATIO * large.remaining:
        yield Alert(
            f"The groups are out of balance: {small.remaining} remain in “{small.name}” "
            f"and {large.remaining} in “{large.name}”.",
            "Assignment is even, so more of one group have left, stayed away or been excluded. Preview it for a fault. "
            "To replace dropouts, ask for a number of finishers in each group under Recruitment.",
        )


def _full_disk() -> Iterator[Alert]:
    if home_is_full():
        advice = "Participants are told “Not saved” and cannot go on. Free some space, and they can try again."
        yield Alert("The server's disk is full.", advice)


def _ranker_limits(roster: Roster) -> Iterator[Alert]:
    for usage in ranker_usage(roster.cohort, roster.now):
        figures = f"its limit of {usage.most:,} {usage.unit}: it has {usage.used:,}."
        if usage.used > usage.most:
            advice = "Those whose condition uses it get the most read stories instead. End that phase, or close."
            yield Alert(f"{usage.ranker} is past {figures}", advice)
        elif usage.used >= NEAR_A_LIMIT * usage.most:
            advice = (
                "Past it, its lists fall back on the most read stories. Pause, so that those who are in can finish."
            )
            yield Alert(f"{usage.ranker} is near {figures}", advice)


def _stale_feeds(roster: Roster) -> Iterator[Alert]:
    if not roster.protocol.pool.size:  # a pool of fixed size takes in nothing new anyway
        for warning in feed_warnings(roster.cohort.collection, roster.now):
            yield Alert(warning, "Participants get no new stories from it. Its page is under Articles.")


def _unexplained(share: ExplainedShare | None) -> Iterator[Alert]:
    advice = "Cards without evidence look the same in every condition, which weakens the comparison."
    if share and share.earlier is not None and share.earlier - share.latest >= LARGEST_FALL:
        yield Alert(f"The share of explained cards has fallen from {share.earlier:.0%} to {share.latest:.0%}.", advice)
    elif share and share.latest < LOWEST_SHARE:
        yield Alert(f"Only {share.latest:.0%} of the latest cards have an explanation.", advice)


def _stalled(roster: Roster) -> Iterator[Alert]:
    if roster.protocol.recruitment.finishers_per_group:  # their places reopen by themselves
        return
    if count := len(roster.select("stalled")):
        advice = "Stopping them gives their places to the next to join."
        yield Alert(f"{_people(count)} went away before seeing any condition.", advice, "stalled")


def _mail(roster: Roster) -> Iterator[Alert]:
    if not roster.protocol.recruitment.reminds:
        return
    if overdue := len(list(unsent(roster.cohort, roster.now - MAIL_DELAY))):
        advice = "Check NEWSEXPLAIN_MAIL and the server's log. Sending is tried again every minute."
        yield Alert(f"{counted(overdue, 'e-mail')} could not be sent yet.", advice)
    if refused := Message.objects.filter(participant__cohort=roster.cohort, outcome=Message.Outcome.REFUSED).count():
        advice = "A few are mistyped addresses. If there are many, ask whoever runs the mail server."
        yield Alert(f"The mail server refused {counted(refused, 'e-mail')}.", advice)


def _speeders(roster: Roster) -> Iterator[Alert]:
    if count := _not_excluded(roster, "speeders"):
        advice = (
            "The analysis plan leaves them out."
            if roster.protocol.analysis.min_minutes
            else "That is a third of the median. They stay in the analysis unless you exclude them."
        )
        minutes = f"{round(roster.speeder_minutes, 1):,g}"
        yield Alert(f"{_people(count)} finished in under {minutes} minutes.", advice, "speeders")


def _failed_checks(roster: Roster) -> Iterator[Alert]:
    if count := _not_excluded(roster, "failed-checks"):
        allowed = roster.protocol.analysis.max_failed_checks
        advice = (
            "They stay in the analysis unless you exclude them."
            if allowed is None
            else f"The analysis plan leaves out those who fail {f'more than {allowed}' if allowed else 'any'}."
        )
        yield Alert(f"{_people(count)} failed an attention check.", advice, "failed-checks")


def _not_excluded(roster: Roster, selection: str) -> int:
    return sum(not each.participant.exclusion for each in roster.select(selection))


def _people(count: int) -> str:
    return counted(count, "person", "people")
