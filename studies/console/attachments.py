"""Responses that a browser saves as a file."""

from typing import TypeVar

from django.http import HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header

from studies.protocol import Protocol, dump_protocol

R = TypeVar("R", bound=HttpResponseBase)


def attached(response: R, filename: str) -> R:
    response["Content-Disposition"] = content_disposition_header(as_attachment=True, filename=filename) or ""
    return response


def protocol_file(protocol: Protocol, stem: str) -> HttpResponse:
    return attached(HttpResponse(dump_protocol(protocol), "application/yaml; charset=utf-8"), f"{stem}.yaml")
