"""Asking for e-mail reminders, and the two pages that a message links to."""

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from studies.models import Cohort, Participant
from studies.models.reminders import Subscription
from studies.participation.pages.errors import error_page
from studies.participation.pages.serving import participant_page, show, speak_as, study_page, to_current_step
from studies.participation.reminders.subscribing import TooManyAddresses, can_subscribe, subscribe
from studies.participation.translating import gettext as _
from studies.participation.turn import Screen

ADDRESS = forms.EmailField(max_length=254)


@require_http_methods(["GET", "HEAD", "POST"])
@participant_page
def settings(request: HttpRequest, participant: Participant) -> HttpResponse:
    if not can_subscribe(participant):
        return to_current_step(participant.cohort.protocol.slug)
    own = Subscription.objects.filter(participant=participant)
    typed, error = request.POST.get("address", ""), ""
    if request.POST.get("action") == "stop":
        own.delete()
        return HttpResponseRedirect(request.path)
    if request.method == "POST":
        try:
            subscribe(participant, ADDRESS.clean(typed), f"{request.scheme}://{request.get_host()}", timezone.now())
        except forms.ValidationError:
            error = _("Enter an e-mail address, such as name@example.org.")
        except TooManyAddresses:
            error = _("We cannot write to any more addresses for you. Please save your personal link instead.")
        else:
            return HttpResponseRedirect(request.path)
    screen = Screen("reminders", {"subscription": own.first(), "typed": typed, "error": error})
    return show(request, participant.cohort, screen, participant)


@csrf_exempt  # the link's secret is the proof, and a mail app may open it without cookies
@require_http_methods(["GET", "HEAD", "POST"])
@study_page
def confirm(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """It takes a click, since mail scanners open links."""
    found = Subscription.objects.filter(key=token, participant__cohort__study__slug=slug)
    if request.method == "POST" and found.exists():
        found.filter(confirmed_at=None).update(confirmed_at=timezone.now())
    state = "expired"
    if subscription := found.first():
        state = "confirmed" if subscription.confirmed_at else "confirm"
    return _mail_page(request, _cohort_of(slug, token), state)


@csrf_exempt  # a mail app's own Unsubscribe button posts here (RFC 8058)
@require_http_methods(["GET", "HEAD", "POST"])
@study_page
def unsubscribe(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    found = Subscription.objects.filter(key=token, participant__cohort__study__slug=slug)
    cohort = _cohort_of(slug, token)
    if request.method == "POST" and found.exists():
        found.delete()
    return _mail_page(request, cohort, "stop" if found.exists() else "stopped")


def _mail_page(request: HttpRequest, cohort: Cohort | None, state: str) -> HttpResponse:
    if cohort is None:
        return error_page(request, "mail_link", status=200, state=state)
    speak_as(cohort)
    return show(request, cohort, Screen("mail_link", {"state": state}))


def _cohort_of(slug: str, token: str) -> Cohort | None:
    """For its language and name. A link that is no longer in force learns nothing of a draft."""
    cohorts = Cohort.objects.filter(study__slug=slug)
    return (
        cohorts.filter(participants__subscription__key=token).first() or cohorts.filter(kind=Cohort.Kind.REAL).first()
    )
