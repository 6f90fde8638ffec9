from django.test import Client


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client
