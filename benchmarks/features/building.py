"""Designing a study, trying it out and opening it."""

from django.contrib.auth.models import User

from benchmarks.features.collections import stocked_collection
from benchmarks.features.sweep import FILES, Sweep
from benchmarks.harness import time_command
from studies.models import Study
from studies.protocol import DESIGNS

BASE = "/console/studies/draft/"
DRAFT_PAGES = ". launch/ power/ design/checks/ design/protocol.yaml design/new-step/ design/delete/"
SETTINGS = "basics pool evidence recruitment analysis yaml wording groups conditions/explained steps/phase-1"


def design(sweep: Sweep) -> None:
    """With a questionnaire of 10 further items at the usual size."""
    stocked_collection(sweep)
    sweep.command("new_study draft --design phase-swap --collection news --background log")
    rows = "\n".join(["text", *(f"Statement {number}" for number in range(10 * sweep.scale))])
    sweep.submit("paste items", f"{BASE}design/steps/habits/paste/", rows=rows)
    sweep.submit("add those items", sweep.redirect, action="add")
    sweep.command("dump_study draft")
    protocol = sweep.client.get(f"{BASE}design/protocol.yaml").getvalue()
    (FILES / "loaded.yaml").write_bytes(protocol.replace(b"slug: draft", b"slug: loaded"))
    sweep.command("load_study loaded.yaml")
    sweep.submit("a new study", "/console/new/", slug="new")
    sweep.submit("copy a study", "/console/new/?copy=draft", slug="copy")
    sweep.pages(BASE, DRAFT_PAGES)
    for page in (*SETTINGS.split(), "steps/habits", "steps/habits/items/news_frequency"):
        sweep.submit(f"save {page}", f"{BASE}design/{page}/")
    sweep.submit("add an item", f"{BASE}design/steps/habits/new-item/", text="Another statement")
    sweep.press("move an item", f"{BASE}design/steps/habits/items/news_frequency/change/", action="down")
    sweep.submit("add a step", f"{BASE}design/new-step/page/")
    sweep.press("copy a step", f"{BASE}design/steps/habits/change/", action="copy")
    sweep.submit("add a condition", f"{BASE}design/new-condition/", name="third")
    sweep.press("arrange the groups", f"{BASE}design/groups/arrange/", scheme="between")
    sweep.press("remove a condition", f"{BASE}design/conditions/third/change/")
    colleague = User.objects.create(username="colleague")
    sweep.post("add a colleague", f"{BASE}team/add/", {"user": colleague.username})
    sweep.post("remove a colleague", f"{BASE}team/{colleague.pk}/remove/")
    Study.objects.get(slug="draft").colleagues.add(colleague)
    sweep.submit("hand a study over", f"{BASE}team/{colleague.pk}/hand-over/")
    sweep.press("delete a draft", f"{BASE}design/delete/")


def launch(sweep: Sweep) -> None:
    stocked_collection(sweep)
    for name in DESIGNS:
        time_command("new_study", name, "--design", name, "--collection", "news", "--background", "log")
        sweep.page(f"the checks of {name}", f"/console/studies/{name}/design/checks/")
    time_command("new_study", "draft", "--design", "phase-swap", "--collection", "news", "--background", "log")
    sweep.press("start a preview", f"{BASE}design/preview/")
    sweep.post("test from a panel's side", f"{BASE}launch/test/")
    sweep.press("start a pilot", f"{BASE}launch/pilot/")
    sweep.press("open the study", f"{BASE}launch/open/")
    assert Study.objects.get(slug="draft").state == "open"
    time_command("new_study", "dry", "--design", "phase-swap-short", "--collection", "news")
    sweep.post("start a preview with simulated readers", "/console/studies/dry/design/preview/")
    sweep.command(f"simulate dry --participants {20 * sweep.scale}", "simulate, a tenth as many")
    sweep.submit("the same in the console", "/console/studies/dry/dry-run/", participants=20 * sweep.scale)
    if dry_run := Study.objects.get(slug="dry").cohort("simulated"):  # unless both were skipped
        sweep.page("power from a dry run", f"/console/studies/dry/power/?cohort={dry_run.pk}")
