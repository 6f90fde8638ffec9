"""Checks for what would spoil a study, made before anybody joins it."""

from datetime import datetime

from studies.lifecycle.preflight import (
    cards,
    comparison,
    conditions,
    flow,
    language,
    material,
    privacy,
    recruiting,
    traits,
)
from studies.lifecycle.preflight.finding import Finding
from studies.models import Study
from studies.protocol import Protocol

__all__ = ["Finding", "check", "check_design"]


def check(study: Study, now: datetime, protocol: Protocol | None = None) -> list[Finding]:
    """Blocking findings come first. It reads the background, which can take a second or two."""
    protocol = protocol or study.protocol
    findings = [
        *check_design(protocol, now),
        *material.check(study, protocol, now),
        *cards.check(protocol, now),
        *traits.check(protocol, now),
    ]
    return sorted(findings, key=lambda finding: not finding.blocking)


def check_design(protocol: Protocol, now: datetime) -> list[Finding]:
    """Those checks that read neither the pool nor the background."""
    return [
        *flow.check(protocol, now),
        *conditions.check(protocol),
        *language.check(protocol),
        *comparison.check(protocol),
        *privacy.check(protocol),
        *recruiting.check(protocol, now),
    ]
