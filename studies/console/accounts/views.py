from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.urls import reverse_lazy


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match an active account. Capital letters matter in both."
    }


class SignIn(auth_views.LoginView):
    template_name = "console/accounts/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True


class Account(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "console/accounts/account.html"
    success_url = reverse_lazy("console:account")
    success_message = "Your password is changed, and your other browsers are signed out."
