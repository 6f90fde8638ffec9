"""Django's middleware for people who sign in. Participants do not, so their pages pass it by."""

from typing import Any

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.messages.middleware import MessageMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from newsexplain.middleware import is_for_participants


class ForResearchers(MiddlewareMixin):
    def __call__(self, request: HttpRequest) -> Any:
        return self.get_response(request) if is_for_participants(request) else super().__call__(request)


class Sessions(ForResearchers, SessionMiddleware):
    pass


class Accounts(ForResearchers, AuthenticationMiddleware):
    pass


class Messages(ForResearchers, MessageMiddleware):
    pass
