"""Articles' pictures, from our own store or drawn on the spot, so that no browser contacts a third party."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe
from django.views.static import serve

from studies.models import Article
from studies.newsroom.illustration import illustration

never_changes = cache_control(public=True, max_age=365 * 86_400, immutable=True)


@require_safe
@never_changes
def picture(request: HttpRequest, name: str) -> HttpResponseBase:
    return serve(request, name, document_root=str(settings.PICTURES_DIR))


@require_safe
@never_changes
@gzip_page
def drawn(request: HttpRequest, article: int) -> HttpResponse:
    found = get_object_or_404(Article.objects.only("category", "title", "summary"), pk=article)
    drawing = illustration(article, found.category, about=f"{found.title} {found.summary}")
    return HttpResponse(drawing, content_type="image/svg+xml")
