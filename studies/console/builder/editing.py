"""What every editing page does: load the study, save a form or a button's change, and show what was refused."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from studies.console.access import View, researcher, study_for
from studies.console.builder.forms import EditForm, sentence
from studies.lifecycle.drafting import EditConflict, save_design
from studies.models import Study
from studies.protocol import Protocol, ProtocolError

T = TypeVar("T")
NOT_TYPED = ("csrfmiddlewaretoken", "revision", "filled_with", "action")


class PartIsGone(Http404):
    """A step, item or condition that the study does not have, or no longer has."""


def study_page(view: View) -> View:
    """Passes the study in place of its slug. Times are shown and typed in the study's zone."""

    @login_required
    @wraps(view)
    def page(request: HttpRequest, slug: str, **names: str) -> HttpResponse:
        study = study_for(request, slug)
        with timezone.override(study.design["time_zone"]):
            try:
                return view(request, study, **names)
            except PartIsGone:
                typed = {name: value for name, value in request.POST.items() if value and name not in NOT_TYPED}
                return show(request, study, "gone", {"typed": list(typed.items())}, status=404)

    return page


def named(parts: Sequence[T], name: str) -> T:
    for part in parts:
        if getattr(part, "name", None) == name:
            return part
    raise PartIsGone


def show(request: HttpRequest, study: Study, page: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    shared = {"study": study, "tab": "design", "draft": study.state == "draft", "back": design_url(study)}
    return render(request, f"console/builder/{page}.html", shared | context, status=status)


def design_url(study: Study, anchor: str = "") -> str:
    return reverse("console:design", args=[study.slug]) + (f"#{anchor}" if anchor else "")


def saved(request: HttpRequest, study: Study, form: EditForm, edited: Callable[[], Protocol]) -> bool:
    """Whether the form was sent and its protocol saved. If not, the form says why and keeps what was typed."""
    if not form.is_valid():
        return False
    try:
        if form.cleaned_data["revision"] != study.revision:
            raise EditConflict
        save_design(study, edited(), study.revision, researcher(request), timezone.now())
    except EditConflict:
        form.lose_conflict()
        return False
    except ProtocolError as error:
        form.refuse(error)
        return False
    if form.frozen and study.revision != form.cleaned_data["revision"]:
        messages.success(request, "Saved as a new version, which participants see from now on.")
    return True


def act(request: HttpRequest, study: Study, edited: Callable[[], Protocol], then: str) -> HttpResponse:
    """A change made with one button."""
    try:
        if request.POST.get("revision") != str(study.revision):
            raise EditConflict("the design changed after that page was loaded, so nothing was done; try again")
        save_design(study, edited(), study.revision, researcher(request), timezone.now())
    except ProtocolError as error:
        messages.error(request, sentence(str(error)))
        return redirect(then.partition("#")[0])  # the top of the page, where the message is
    return redirect(then)
