"""Signing in, the lists of everything on a site, and the admin."""

from django.contrib.auth.models import User

from benchmarks.features.sweep import Sweep
from benchmarks.large_study import fill

PASSWORD, NEW_PASSWORD = "only for this benchmark", "still only for this benchmark"
LISTS = """console/ console/new/ console/collections/ admin/ admin/auth/user/ admin/auth/user/?q=researcher
    admin/studies/study/ admin/studies/study/?q=study admin/studies/study/?o=4"""


def accounts(sweep: Sweep) -> None:
    for number in range(20 * sweep.scale):
        study = fill(f"study-{number}", exposures=0, participants=5, articles=0).study
        study.owner = user = User.objects.create(username=f"researcher-{number}")
        study.save()
    sweep.pages("/", LISTS)
    sweep.command("add_researcher newcomer")
    twice = {"password1": PASSWORD, "password2": PASSWORD}
    sweep.submit("add an account", "/admin/auth/user/add/", username="another", **twice)
    sweep.submit("change an account", f"/admin/auth/user/{user.pk}/change/", is_superuser="on")
    sweep.submit("set a password", f"/admin/auth/user/{user.pk}/password/", **twice)
    sweep.post("sign out", "/console/sign-out/")
    sweep.submit("sign in", "/console/sign-in/", username=user.username, password=PASSWORD)
    change = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    sweep.submit("change one's password", "/console/account/", **change)
