import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command

pytestmark = pytest.mark.django_db


def add(capsys, *arguments):
    call_command("add_researcher", *arguments)
    return capsys.readouterr().out.split("Password: ")[1].strip()


def signs_in(client, password):
    client.logout()
    return client.post("/console/sign-in/", {"username": "ada", "password": password}).status_code == 302


def test_a_new_researcher_signs_in_with_the_printed_password_and_is_no_admin(client, capsys):
    assert signs_in(client, add(capsys, "ada"))
    assert client.get("/admin/").status_code == 302


def test_running_it_again_resets_the_password_lifts_a_lockout_and_keeps_the_role(client, capsys):
    old = add(capsys, "ada", "--admin")
    for _ in range(6):
        signs_in(client, "wrong")
    assert not signs_in(client, old)
    new = add(capsys, "ada")
    assert not signs_in(client, old)
    assert signs_in(client, new)
    assert client.get("/admin/").status_code == 200


@pytest.mark.parametrize(("name", "cause"), [("two words", "only letters"), ("", "blank"), ("OWNER", "exists already")])
def test_a_bad_name_is_refused_with_its_cause(owner, name, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("add_researcher", name)
    assert User.objects.count() == 1
