from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from django.utils import timezone

from studies.models import Study
from studies.participation.cohorts import start_cohort
from studies.protocol import Protocol, ProtocolError, dump_protocol, from_design, load_protocol
from studies.protocol.amendments import frozen_changes
from studies.protocol.files import load_amendment

OLD = """
slug: s
title: S
collection: c
conditions: [{name: plain, show: none}, {name: explained}]
groups: [{name: A, order: [plain]}, {name: B, order: [explained]}]
steps:
  - {kind: reading, name: read, amount: 5}
  - kind: questionnaire
    name: ask
    conditions: [explained]
    items: [{name: q, kind: text, text: Why, conditions: plain}]
  - {kind: paired-rating, name: rate, question: E, actual_question: A, labels: [Low, High]}
"""
DOWNLOAD = """slug: s
title: S
collection: c
steps:
- kind: paired-rating
  name: rate
  question: E
  labels:
  - Low
  - High
  actual_question: A
"""


def meaning(protocol):
    task = protocol.step("rate")
    return protocol.analysis.log_scale, protocol.evidence.similarity, task.trials_per_style, "baseline" in task.styles


def test_format_1_keeps_what_it_meant_and_a_file_without_a_format_gets_todays_defaults():
    assert meaning(load_protocol(f"format: 1{OLD}")) == meaning(load_protocol(OLD, 1)) == (True, "counts", 3, False)
    assert meaning(load_protocol(OLD)) == (False, "rarity", 2, True)


def test_a_file_that_format_1_wrote_keeps_its_meaning_without_stating_it():
    written = Path(__file__).parents[2] / "newsexplain" / "stored_homes" / "0.2.0.yaml"
    protocol = load_protocol(written.read_bytes())
    assert (protocol.analysis.log_scale, protocol.evidence.similarity) == (True, "counts")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_download_of_format_1_is_known_without_a_seed_or_conditions(encoding, line_end):
    download = DOWNLOAD.replace("\n", line_end).encode(encoding)
    assert meaning(load_protocol(download)) == (True, "counts", 3, False)


@pytest.mark.parametrize("design", ["phase-swap", "satisfaction-promotion", "placement", "placebo"])
def test_a_download_of_today_that_lost_its_format_keeps_todays_defaults(design):
    protocol = from_design(design, slug="s", collection="c")
    assert load_protocol(dump_protocol(protocol).removeprefix("format: 2\n")) == protocol


@pytest.mark.parametrize("newer", ["explainer: own", "explainer: hybrid, layout: grid"])
def test_a_file_with_a_seed_that_format_1_could_not_read_gets_todays_defaults(newer):
    written = f"{DOWNLOAD}seed: 7\nconditions: [{{name: a, ranker: trending, show: text, {newer}}}]"
    assert meaning(load_protocol(written)) == (False, "rarity", 2, True)


def opened_from(written, number):
    design = load_protocol(written, number).as_json()
    study = Study.objects.create(slug="s", design=design)
    start_cohort(study, "real", timezone.now())
    return study


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("slug", ["s", "template"])
def test_the_file_that_an_open_study_was_made_from_still_amends_it(collection, tmp_path, number, slug):
    written = OLD.replace("collection: c", "collection: news")
    before = meaning(opened_from(written, number).protocol)
    (tmp_path / "s.yaml").write_text(written.replace("title: S", "title: Amended").replace("slug: s", f"slug: {slug}"))
    call_command("load_study", tmp_path / "s.yaml", slug="s", stdout=StringIO())
    amended = Study.objects.get().protocol
    assert (amended.title, meaning(amended)) == ("Amended", before)


def test_an_old_file_that_changes_the_procedure_is_refused_for_that_change_alone():
    opened = load_protocol(OLD, 1)
    amendment = load_amendment(OLD.replace("amount: 5", "amount: 6"), opened)
    assert list(frozen_changes(opened, amendment)) == ["steps › read › amount"]


def test_an_upgraded_protocol_is_stored_and_read_again_unchanged():
    protocol = load_protocol(OLD, 1)
    assert Protocol.from_stored(protocol.as_json()) == protocol


def test_a_list_of_conditions_becomes_a_rule():
    step = load_protocol(OLD).step("ask")
    assert (step.when, step.items[0].when) == (["condition is explained"], ["condition is plain"])


def test_a_later_format_is_refused():
    with pytest.raises(ProtocolError, match="has format 3"):
        load_protocol(f"format: 3{OLD}")


def test_anchors_cannot_blow_a_small_file_up():
    pages = "".join(f"  - {{kind: page, name: p{number}, text: *long}}\n" for number in range(90))
    with pytest.raises(ProtocolError, match="counting each use of an anchor"):
        load_protocol(f"{OLD}  - {{kind: page, name: first, text: &long {'x' * 19_000}}}\n{pages}")
