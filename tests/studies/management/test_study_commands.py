import pytest
from django.core.management import CommandError

from studies.models import Study
from tests.support.commands import run


def new(*options):
    return run("new_study", "swap", "--design", "phase-swap", "--collection", "news", *options)


def test_a_study_is_made_and_opened_in_one_command(collection, owner):
    printed = new("--background", "simulated", "--language", "it", "--owner", "owner", "--open")
    study = Study.objects.get()
    assert (study.state, study.owner, study.protocol.language) == ("open", owner, "it")
    assert "Consider: Explanations will cite simulated readers" in printed
    assert printed.endswith("/s/swap/\n")


@pytest.mark.parametrize(
    ("options", "message"), [(["--collection", "x"], "choose from: news"), (["--owner", "x"], "no user “x”")]
)
def test_a_wrong_name_makes_no_study(collection, options, message):
    with pytest.raises(CommandError, match=message):
        new(*options)
    assert not Study.objects.exists()


def test_a_study_that_cannot_open_stays_a_draft(collection):
    with pytest.raises(CommandError, match="has no clicks"):
        new("--background", "log", "--open")
    assert Study.objects.get().state == "draft"


def test_a_dump_loads_as_a_copy_an_update_or_an_amendment(collection, tmp_path):
    new()
    dumped, file = run("dump_study", "swap"), tmp_path / "study.yaml"

    def load(old, new, *options):
        file.write_text(dumped.replace(old, new), encoding="utf-8")
        return run("load_study", str(file), *options)

    assert load("slug: swap", "slug: copy").startswith("Created “copy”")
    assert load("", "", "--open").startswith("“swap” is unchanged")
    assert load("title: Phase swap", "title: Renamed").startswith("Amended “swap”: title.")
    with pytest.raises(CommandError, match="undo: steps › phase-1 › amount"):
        load("amount: 9.0", "amount: 3")


def test_a_missing_file_or_study_is_named(db):
    with pytest.raises(CommandError, match=r"absent\.yaml: No such file"):
        run("load_study", "absent.yaml")
    with pytest.raises(CommandError, match="no study “absent”"):
        run("dump_study", "absent")
