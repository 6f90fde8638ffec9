"""The links and codes that a researcher pastes into a panel."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.http import HttpRequest

from studies.participation.addresses import entry_path
from studies.participation.waves import wave_ends
from studies.protocol import Protocol


@dataclass(frozen=True)
class Code:
    occasion: str
    code: str
    otherwise: str = "None"


def entry_link(request: HttpRequest, protocol: Protocol, pilot_key: str = "", *, for_panel: bool = True) -> str:
    """Joined by hand, because a panel finds its placeholders only if they are not percent-encoded."""
    recruitment = protocol.recruitment
    query = [f"key={pilot_key}"] if pilot_key else []
    if for_panel:
        query += [f"{name}={_placeholder(recruitment.source, name)}" for name in recruitment.parameters]
    return f"{request.build_absolute_uri(entry_path(protocol.slug))}?{'&'.join(query)}".removesuffix("?")


def _placeholder(source: str, parameter: str) -> str:
    if source == "prolific":
        return "{{%" + parameter + "%}}"
    return "%SURVEY_CODE%" if source == "sona" else ""


def is_loopback(request: HttpRequest) -> bool:
    host = urlsplit(request.build_absolute_uri("/")).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def codes(protocol: Protocol) -> list[Code]:
    recruitment = protocol.recruitment
    found = [Code(f"Reached “{step.name}”", step.code) for step in wave_ends(protocol)]
    found.append(Code("Finished", recruitment.finished_code, "Each person gets their own, listed under payments"))
    if protocol.screens_out:
        found.append(Code("Screened out", recruitment.screened_out_code))
    if recruitment.no_consent_code or recruitment.source == "prolific":
        found.append(Code("Did not consent", recruitment.no_consent_code))
    if recruitment.turned_away_code:
        found.append(Code("Turned away", recruitment.turned_away_code))
    return found
