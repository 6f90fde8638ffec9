from django.urls import path, re_path

from studies.console.downloads import views

urlpatterns = [
    path("studies/<slug:slug>/export/", views.overview, name="export"),
    path("studies/<slug:slug>/export/download/", views.download, name="export-all"),
    path("studies/<slug:slug>/export/download/<slug:table>/", views.download, name="export-table"),
    re_path(r"^studies/(?P<slug>[-\w]+)/export/files/(?P<pk>[0-9]{1,18})/$", views.prepared_file, name="export-file"),
]
