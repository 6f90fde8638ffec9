"""For a load balancer or a monitor: can this server read its data, and has it room for more?"""

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from studies.full_disk import home_is_full
from studies.models import Study
from studies.public_address import SCHEME_HEADER, SITE_HEADER, site_mark


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    headers = {SITE_HEADER: site_mark(), SCHEME_HEADER: request.scheme}  # for the check of the public address
    try:
        Study.objects.exists()
    except DatabaseError:
        return HttpResponse("the database cannot be reached\n", "text/plain", status=503, headers=headers)
    if home_is_full():
        return HttpResponse("the disk is full\n", "text/plain", status=503, headers=headers)
    return HttpResponse("ok\n", "text/plain", headers=headers)
