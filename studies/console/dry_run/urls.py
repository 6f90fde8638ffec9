from django.urls import path

from studies.console.dry_run import views

urlpatterns = [path("studies/<slug:slug>/dry-run/", views.dry_run, name="dry-run")]
