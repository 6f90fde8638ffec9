from django.contrib.auth.views import LogoutView
from django.urls import path

from studies.console.accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="console:sign-in"), name="sign-out"),
    path("account/", views.Account.as_view(), name="account"),
]
