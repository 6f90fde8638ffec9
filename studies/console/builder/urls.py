from django.urls import path

from studies.console.builder import overview

urlpatterns = [
    path("", overview.studies, name="studies"),
    path("studies/<slug:slug>/", overview.design, name="design"),
    path("studies/<slug:slug>/design/recruitment/", overview.design, name="edit-recruitment"),
]
