import pytest

from tests.support.running import text

PASSWORD = "a long enough phrase"


@pytest.fixture
def account(owner):
    owner.set_password(PASSWORD)
    owner.save()
    return owner


def sign_in(client, password=PASSWORD, **more):
    return client.post("/console/sign-in/", {"username": "owner", "password": password, **more})


def test_signing_in_leads_to_the_page_that_was_asked_for_but_never_off_the_site(client, account):
    assert sign_in(client, next="/console/account/").url == "/console/account/"
    client.post("/console/sign-out/")
    assert client.get("/console/account/").url.startswith("/console/sign-in/")
    assert sign_in(client, next="https://example.org/").url == "/console/"


def test_a_wrong_password_and_a_retired_account_get_the_same_answer(client, account):
    wrong = text(sign_in(client, "wrong"))
    account.is_active = False
    account.save()
    assert text(sign_in(client)) == wrong
    assert "do not match" in wrong


def test_changing_the_password_needs_the_old_one_and_keeps_this_browser_signed_in(client, account):
    sign_in(client)
    new = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
    assert "entered incorrectly" in text(client.post("/console/account/", {"old_password": "wrong", **new}))
    assert "is changed" in text(client.post("/console/account/", {"old_password": PASSWORD, **new}, follow=True))
    account.refresh_from_db()
    assert account.check_password("another long phrase")


def test_a_missing_page_leads_back_to_the_console_only_from_the_console(client, account):
    client.force_login(account)
    assert "Back to your studies" in client.get("/console/studies/absent/").text
    assert "Back to your studies" not in client.get("/s/absent/").text
