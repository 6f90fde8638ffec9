from django.urls import re_path

from studies.console.jobs import views

urlpatterns = [re_path(r"^jobs/(?P<pk>[0-9]{1,18})/$", views.job, name="job")]
