import io
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pandas as pd
import pytest
from django.core.management import CommandError
from PIL import Image

from studies.analysis import analyze, read_export
from studies.exports.formats import FORMATS
from studies.models import Article, Participant, Study
from studies.newsroom.importing.pictures import store_picture
from studies.participation.cursor import current_screen, submit
from studies.participation.joining import Arrival, join
from studies.protocol import from_design
from studies.simulation import simulate
from studies.simulation.reader import form_data
from tests.support.commands import run
from tests.support.studies import cohort_with, reading

JOINED = datetime(2031, 5, 17, 9, tzinfo=UTC)


@pytest.fixture
def exported(tmp_path):
    def exported(*options, slug="study"):
        folder = tmp_path / f"export-{len(list(tmp_path.iterdir()))}"
        run("export_study", slug, "--out", archive := folder.with_suffix(".zip"), *options)
        ZipFile(archive).extractall(folder)
        return folder

    return exported


@pytest.fixture
def people(take_part):
    people = [take_part("I live at 4 Elm Road", now=JOINED + timedelta(days=day), opens=2) for day in range(3)]
    Participant.objects.filter(pk=people[0].pk).update(exclusion="My neighbour Ada")
    return people


def everything_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def figures(results):
    """To nine digits, since people are summed in another order."""
    text = re.sub(r"'[RS][A-Z]{9,11}'", "someone", repr((results.primary, results.factorial, results.flow)))
    return re.sub(r"-?\d+\.\d+(e-?\d+)?", lambda number: f"{round(float(number[0]), 9) + 0:.9g}", text)


def test_a_release_has_no_code_date_typing_or_article_text(people, exported):
    secrets = [
        *(person.code for person in people),
        "2031-05-1",
        "Elm Road",
        "Ada",
        people[0].clicks.first().article.title,
    ]
    whole, release = everything_in(exported()), everything_in(exported("--public"))
    assert [secret for secret in secrets if secret in whole] == secrets
    assert not [secret for secret in secrets if secret in release]


def test_a_release_still_joins_and_has_new_codes_each_time(people, exported):
    first, second = exported("--public"), exported("--public")
    participants, clicks, answers = (
        pd.read_csv(first / f"{name}.csv") for name in ("participants", "clicks", "answers")
    )
    assert set(clicks["participant"]) == set(participants["participant"]) and len(participants) == 3
    assert not set(participants["participant"]) & set(pd.read_csv(second / "participants.csv")["participant"])
    assert set(participants["joined_at"]) == {"2000-01-01T00:00:00.000000+00:00"}
    assert participants["exclusion"].notna().tolist() == [True, False, False] and "Non" in set(answers["text"])


def test_no_order_in_a_release_follows_the_old_codes(cohort, exported):
    codes = [join(cohort, Arrival(), JOINED).code for _ in range(20)]
    folder = exported("--public")
    fresh = pd.read_csv(folder / "participants.csv")["participant"]
    assert fresh.rank().tolist() != pd.Series(codes).rank().tolist()
    for name in ("outcomes", "phases", "questionnaires", "steps"):
        assert pd.read_csv(folder / f"{name}.csv")["participant"].unique().tolist() == fresh.tolist()


@pytest.mark.parametrize("options", [(), ("--article-texts",), ("--free-text", "--article-texts")])
@pytest.mark.parametrize("field", ["town", "advert", "participant"])
def test_what_was_filled_into_an_option_or_a_card_stays_as_private_as_it_was(collection, exported, field, options):
    town = {"name": "town", "kind": "text", "text": "Where do you live?"}
    pick = {"name": "pick", "kind": "single", "text": "Which news?", "options": [f"For {{{field}}}", "Any"]}
    cohort = cohort_with(
        {"kind": "questionnaire", "name": "one", "items": [town]},
        {"kind": "questionnaire", "name": "two", "items": [pick]},
        reading(),
        condition={"badge": "{pick}" if field == "town" else f"For {{{field}}}"},
        recruitment={"link_parameters": ["advert"]},
    )
    person = join(cohort, Arrival(link_fields={"advert": "leaflet-77"}), JOINED)
    submit(person, form_data(step="one", **{"q-town": "Elm Road"}), JOINED)
    submit(person, form_data(step="two", **{"q-pick": 1}), JOINED)
    current_screen(person, JOINED)
    secret = {"town": "Elm Road", "advert": "leaflet-77", "participant": person.code}[field]
    whole, release = exported(), exported("--public", *options)
    assert all(f"For {secret}" in (whole / name).read_text() for name in ("answers.csv", "exposures.csv"))
    assert (secret in everything_in(release)) == (field == "town" and "--free-text" in options)
    assert pd.read_csv(release / "answers.csv")["number"].iloc[1] == 1


@pytest.mark.parametrize("option", ["--free-text", "--article-texts"])
def test_each_kind_of_text_is_kept_only_when_chosen(people, exported, option):
    release, title = everything_in(exported("--public", option)), people[0].clicks.first().article.title
    assert ("Elm Road" in release, title in release) == (option == "--free-text", option == "--article-texts")


@pytest.mark.parametrize("format", FORMATS)
def test_a_study_with_nobody_in_it_can_be_released(cohort, exported, format):
    assert "public release" in (exported("--public", "--format", format) / "codebook.md").read_text()


def test_the_console_gives_a_release(people, admin_client):
    response = admin_client.get("/console/studies/study/export/download/", {"public": "on", "free_text": "on"})
    assert "study-public-csv.zip" in response["Content-Disposition"] and response.getvalue()
    assert Study.objects.get().audit_log.get(action="exported").detail.startswith("a public release with typed")


@pytest.mark.parametrize("design", ["phase-swap-short", "trials", "placebo"])
def test_a_release_gives_the_same_results(collection, exported, design):
    protocol = from_design(design, slug="swap", collection=collection.name)
    simulate(Study.objects.create(slug="swap", design=protocol.as_json()), 12, seed=1, effect=0.5)
    folders = [exported("--simulated", *options, slug="swap") for options in ((), ("--public",))]
    whole, release = (subprocess.check_output([sys.executable, each / "headline.py"], text=True) for each in folders)
    noise = re.compile(r"=-?(0|[\d.]+e-1[3-9])(?=\s)")  # a release has other codes, so sums go in another order
    assert "estimate=" in whole and noise.sub("=0", release) == noise.sub("=0", whole)
    whole, release = (analyze(read_export(each)) for each in folders)
    assert figures(release) == figures(whole)


def test_a_study_is_repeated_from_its_export_and_never_overwritten_by_it(cohort, people, exported):
    Article.objects.update(summary="- starts like a formula")
    archive = exported().with_suffix(".zip")
    with pytest.raises(CommandError, match="--slug"):
        run("load_study", archive)
    run("load_study", archive, "--slug", "again", "--collection", "theirs")
    assert Study.objects.get(slug="again").protocol.steps == cohort.protocol.steps
    fields = ("key", "title", "summary", "category", "locations", "published")
    copies = list(Article.objects.filter(collection__name="theirs").values_list(*fields))
    assert copies and all(copy in cohort.collection.articles.values_list(*fields) for copy in copies)


def test_a_release_without_texts_gives_a_draft_that_says_what_it_lacks(people, exported):
    assert "no article texts" in run("load_study", exported("--public"), "--slug", "again", "--collection", "theirs")


def test_a_studys_own_pictures_go_with_it_to_another_site(collection, exported, settings, tmp_path):
    settings.PICTURES_DIR = tmp_path / "here"
    Image.new("RGB", (90, 60), "red").save(file := io.BytesIO(), "PNG")
    name = store_picture(file.getvalue())
    cohort_with({"kind": "page", "name": "look", "text": f"![A red square](/pictures/{name})"}, reading())
    folder, settings.PICTURES_DIR = exported("--public"), tmp_path / "there"
    zipped_again = shutil.make_archive(tmp_path / "deposit", "zip", tmp_path, folder.name)
    assert "not on this site" not in run("load_study", zipped_again, "--slug", "again")
    assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()
    (folder / "pictures" / name).write_bytes(b"<script>")
    with pytest.raises(CommandError, match="changed or damaged"):
        run("load_study", folder, "--slug", "third")
