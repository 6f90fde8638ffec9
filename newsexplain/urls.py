from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("studies.participation.pages.urls")),
    path("console/", include("studies.console.urls")),
    path("admin/", admin.site.urls),
]
