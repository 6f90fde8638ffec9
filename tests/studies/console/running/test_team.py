from django.utils import timezone

from studies.lifecycle.drafting import save_design
from studies.models import Study
from studies.protocol import load_protocol
from tests.support.accounts import signed_in
from tests.support.running import ROOT, find, logged, text
from tests.support.studies import make_cohort

TEAM = f"{ROOT}team/"


def test_a_colleague_sees_the_study_only_while_on_the_team(console, owner, colleague):
    cohort, theirs = make_cohort(owner=owner), signed_in(colleague)
    assert theirs.get(TEAM).status_code == 404
    for name in (" Colleague ", "colleague", "owner"):
        console.post(f"{TEAM}add/", {"user": name})
    assert theirs.get(TEAM).status_code == 200
    console.post(f"{TEAM}{colleague.pk}/remove/")
    assert theirs.get(TEAM).status_code == 404
    assert [action for _, action, _ in logged(cohort)] == ["added a colleague", "removed a colleague"]


def test_an_unknown_name_is_refused_and_kept_in_the_form(console, owner):
    make_cohort(owner=owner)
    response = console.post(f"{TEAM}add/", {"user": "nobody"})
    assert "no active account “nobody”" in text(response)
    assert find(response, "//input[@name='user']/@value") == ["nobody"]


def test_only_the_owner_changes_the_team_and_handing_over_swaps_the_roles(console, owner, colleague, outsider):
    make_cohort(owner=owner).study.colleagues.add(colleague)
    theirs = signed_in(colleague)
    for act in ("add/", f"{colleague.pk}/remove/", f"{colleague.pk}/hand-over/"):
        assert theirs.post(TEAM + act, {"user": "outsider"}).status_code == 403
    assert console.post(f"{TEAM}{outsider.pk}/hand-over/").status_code == 404
    console.post(f"{TEAM}{colleague.pk}/hand-over/")
    study = Study.objects.get()
    assert (study.owner, list(study.colleagues.all())) == (colleague, [owner])
    assert console.post(f"{TEAM}add/", {"user": "outsider"}).status_code == 403


def test_the_log_is_paged_latest_first_in_the_studys_time_zone(console, owner, clock):
    study = make_cohort(owner=owner, time_zone="Asia/Tokyo").study
    console.force_login(owner)
    for number in range(31):
        study.log(None, f"act {number}")
    assert find(console.get(TEAM), "//*[@id='log']//strong/text()")[0] == "Act 30"
    assert "1 Mar 2027, 18:00 Act 0 Command line" in text(console.get(TEAM, {"page": 2}))


def test_each_version_says_what_changed_and_downloads_as_it_was(console, owner):
    study = make_cohort(owner=owner, contact="Old").study
    save_design(study, study.protocol.model_copy(update={"contact": "New"}), 0, owner, timezone.now())
    assert "contact" in find(console.get(TEAM), "string(//*[@id='versions']//li[1])")
    files = [console.get(f"{TEAM}versions/{number}.yaml").content for number in (1, 2)]
    assert [load_protocol(file.decode()).contact for file in files] == ["Old", "New"]
