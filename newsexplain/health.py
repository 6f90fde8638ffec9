"""For a load balancer or a monitor: can this server reach its data?"""

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from studies.models import Study


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Study.objects.exists()
    except DatabaseError:
        return HttpResponse("the database cannot be reached\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
