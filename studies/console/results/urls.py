from django.urls import path

from studies.console.results import power, views

urlpatterns = [
    path("studies/<slug:slug>/results/", views.results, name="results"),
    path("studies/<slug:slug>/results/report.html", views.report, name="report"),
    path("studies/<slug:slug>/results/tables.tex", views.latex, name="latex"),
    path("studies/<slug:slug>/power/", power.power, name="power"),
]
