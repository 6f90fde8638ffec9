"""Refusing a file that is too large: in the browser before it is sent, and failing that before it is read."""

from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from studies.console.access import View
from studies.newsroom.options import MAX_FILE_BYTES

LIMIT = f"{MAX_FILE_BYTES // 2**20} MB"
TOO_LARGE = f"The file is larger than {LIMIT}. Split it."
OTHER_FIELDS_BYTES = 2**20


def file_input(most_bytes: int, too_large: str, **attributes: str) -> forms.FileInput:
    """For uploads.js."""
    return forms.FileInput({"data-most-bytes": most_bytes, "data-too-large": too_large, **attributes})


def is_too_large(request: HttpRequest) -> bool:
    return int(request.META.get("CONTENT_LENGTH") or 0) > MAX_FILE_BYTES + OTHER_FIELDS_BYTES


def takes_uploads(view: View) -> View:
    """Goes outermost. It makes the CSRF check itself, since the middleware's would first spool the whole upload."""
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def page(request: HttpRequest, **names: Any) -> HttpResponse:
        if is_too_large(request):
            messages.error(request, f"Nothing was saved: the file is larger than {LIMIT}, which no page takes.")
            return redirect(request.get_full_path())
        return protected(request, **names)

    return page
