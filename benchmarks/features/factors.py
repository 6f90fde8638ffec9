"""A design with factors and stimuli of its own, from the builder to a public release."""

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.features.collections import stocked_collection
from benchmarks.features.sweep import FILES, Sweep
from benchmarks.harness import time_command
from studies.models import Cohort
from studies.models.library import SavedScale
from tests.support.publisher import photo

BASE = "/console/studies/crossed/"
SAVED = "factors/reason factors/reason/levels/explained common hypotheses"
SURVEY = {"address": "https://survey.example/?code={participant}", "return_code": "done"}


def _add_rows(sweep: Sweep, what: str, path: str, rows: list[str]) -> None:
    sweep.submit(f"paste {what}", path, rows="\n".join(rows))
    sweep.submit(f"add those {what}", sweep.redirect, action="add")


def factors(sweep: Sweep) -> None:
    """With 10 further questions and 40 stimuli at the usual size."""
    stocked_collection(sweep)
    sweep.command("new_study crossed --design control --collection news --background log")
    sweep.submit("add a factor", f"{BASE}design/new-factor/", name="label", varies="card", levels="off\non")
    sweep.submit("give a level a badge", f"{BASE}design/factors/label/levels/on/", badge="{n} shares", draw="n: 2 to 9")
    for page in SAVED.split():
        sweep.submit(f"save {page}", f"{BASE}design/{page}/")
    statements = [f"Statement {number}" for number in range(10 * sweep.scale)]
    _add_rows(sweep, "questions", f"{BASE}design/steps/opinions/paste/", statements)
    sweep.submit("add a trial series", f"{BASE}design/new-step/trial-series/", name="series")
    texts = [f"s{number}\tThe text of stimulus {number}." for number in range(40 * sweep.scale)]
    _add_rows(sweep, "stimuli", f"{BASE}design/steps/series/table/", ["name\ttext", *texts])
    sweep.submit("edit a stimulus", f"{BASE}design/steps/series/stimuli/s1/", text="Another text.")
    sweep.press("remove a stimulus", f"{BASE}design/steps/series/stimuli/s2/change/")
    pictures = [SimpleUploadedFile(f"{n}.jpg", photo(1200, 800, f"#{n:06x}")) for n in range(4 * sweep.scale)]
    sweep.post("upload a tenth as many pictures", f"{BASE}design/pictures/", {"pictures": pictures})
    sweep.submit("save a scale", f"{BASE}design/steps/opinions/scales/", title="A scale", citation="Our own")
    sweep.press("add it to a step", f"{BASE}design/steps/series/scales/{SavedScale.objects.get().pk}/")
    sweep.submit("add an outside survey", f"{BASE}design/new-step/outside-survey/", **SURVEY)
    sweep.pages(BASE, ". design/cells/ design/checks/ design/pictures/ design/steps/opinions/scales/ power/")
    sweep.post("the ethics document", f"{BASE}design/document/", status=200)
    sweep.command("document_study crossed --out document.html")
    sweep.command("hash_study crossed")
    sweep.command("translate_study crossed --language de --download texts.csv")
    sweep.page("download the texts", f"{BASE}design/texts.csv")
    sweep.command("translate_study crossed --upload texts.csv")
    file = SimpleUploadedFile("texts.csv", (FILES / "texts.csv").read_bytes())
    sweep.submit("upload the texts", f"{BASE}design/translation/", file=file)
    sweep.submit("add a level", f"{BASE}design/factors/label/new-level/", name="third")
    sweep.press("remove a level", f"{BASE}design/factors/label/levels/third/change/")
    sweep.press("remove a factor", f"{BASE}design/factors/label/change/")
    sweep.press("remove the stimuli", f"{BASE}design/steps/series/table/change/")


def factorial_results(sweep: Sweep) -> None:
    """Of 20 simulated participants at the usual size."""
    stocked_collection(sweep)
    time_command("new_study", "crossed", "--design", "control", "--collection", "news")
    sweep.command(f"simulate crossed --participants {20 * sweep.scale} --effect 1", "simulate a 2 × 2")
    sweep.command("analyze crossed --simulated")
    sweep.command("export_study crossed --simulated --public --out release.zip")
    sweep.command("hash_study release.zip")
    dry_run = f"?cohort={Cohort.objects.get().pk}"
    sweep.page("its results", f"{BASE}results/{dry_run}")
    sweep.page("power from it", f"{BASE}power/{dry_run}")
    sweep.post("a public release, in the console", f"{BASE}export/download/{dry_run}&public=on")
