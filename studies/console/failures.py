"""What a researcher sees when the server cannot do what they asked."""

import logging
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from studies import full_disk
from studies.console.access import RESEARCHERS_PATHS
from studies.console.sidecar import Busy
from studies.participation.pages import errors

logger = logging.getLogger(__name__)

NO_DATABASE = "The database did not answer, so this could not be finished. Try again in a moment."


class FailurePages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Busy):
            return render(request, "console/busy.html", status=503)
        return _storage_failure(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """For what fails outside a view, as reading the session or spooling an upload can."""
    return _storage_failure(request, sys.exception()) or errors.server_error(request)


def _storage_failure(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """Rendered without the request, whose user is in the database."""
    if not request.path_info.startswith(RESEARCHERS_PATHS):
        return None
    if full_disk.is_full_disk(error):
        reason = full_disk.MESSAGE
    elif isinstance(error, OperationalError | InterfaceError):
        reason = NO_DATABASE
    else:
        return None
    logger.error("%s (%s)", reason, error, extra={"request": request})
    context = {"reason": reason, "was_form": request.method == "POST", "user": None, "messages": ()}
    return HttpResponse(render_to_string("console/not_saved.html", context), status=503)
