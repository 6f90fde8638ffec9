import pytest

from studies.protocol import Protocol, ProtocolError, dump_protocol, load_protocol
from studies.protocol.amendments import changes, frozen_changes

REASON = """
  - name: reason
    levels:
      - {name: none, show: none}
      - {name: placebo, says: Picked for you.}
      - {name: computed}
"""
ENDORSEMENT = """
  - name: endorsement
    varies: card
    levels:
      - {name: few, badge: "{n} people recommend this", draw: {n: [2, 40]}}
      - {name: many, badge: "{n} people recommend this", draw: {n: [3000, 15000]}}
"""
FEED = "\n  - {name: feed, varies: within, levels: [{name: chance, ranker: random}, {name: own}]}"


def design(factors, phases=1, more=""):
    steps = "".join(f"\n  - {{kind: reading, name: p{number}, amount: 5}}" for number in range(phases))
    return load_protocol(f"slug: s\ntitle: S\ncollection: c\n{more}\nfactors:{factors}\nsteps:{steps or ' []'}")


def test_a_factor_between_people_gives_each_level_a_condition_and_a_group():
    protocol = design(REASON + ENDORSEMENT)
    assert [(each.name, each.show, each.says) for each in protocol.conditions] == [
        ("none", "none", ""),
        ("placebo", "text", "Picked for you."),
        ("computed", "text", ""),
    ]
    assert [group.order for group in protocol.groups] == [["none"], ["placebo"], ["computed"]]
    assert protocol.levels_of("placebo") == {"reason": "placebo"}
    few, many = protocol.card_conditions(protocol.condition("none"))
    assert (few.name, few.show, few.draw, many.draw) == ("none", "none", {"n": [2, 40]}, {"n": [3000, 15000]})
    assert many.levels == {"reason": "none", "endorsement": "many"}


def test_a_mixed_design_counterbalances_the_phases_within_each_level():
    protocol = design(REASON + FEED, phases=2, more="common: {placement: pop-up}")
    assert [(group.name, group.order) for group in protocol.groups][:2] == [
        ("none-A", ["none-chance", "none-own"]),
        ("none-B", ["none-own", "none-chance"]),
    ]
    assert len(protocol.groups) == 6
    assert {each.placement for each in protocol.conditions} == {"pop-up"}
    assert protocol.condition("placebo-chance").ranker == "random"


def test_card_factors_alone_make_one_condition():
    protocol = design(ENDORSEMENT)
    assert [group.order for group in protocol.groups] == [["all"]]


def test_groups_can_still_be_written_by_hand():
    protocol = design(FEED, phases=2, more="groups: [{name: fixed, order: [own, chance]}]")
    assert [(group.name, group.order) for group in protocol.groups] == [("fixed", ["own", "chance"])]


@pytest.mark.parametrize("factors", [REASON, ENDORSEMENT, REASON + ENDORSEMENT + FEED])
@pytest.mark.parametrize("phases", [0, 2])
def test_a_crossed_design_survives_storage_and_yaml(factors, phases):
    protocol = design(factors, phases)
    assert Protocol.from_stored(protocol.as_json()) == protocol == load_protocol(dump_protocol(protocol))
    assert "groups:" not in dump_protocol(protocol)


def test_a_levels_words_can_be_amended_but_not_its_stimulus():
    protocol = design(REASON)
    reworded = design(REASON.replace("Picked", "Chosen"))
    assert list(changes(protocol, reworded)) == ["factors › reason › levels › placebo › says"]
    assert not list(frozen_changes(protocol, reworded))
    assert list(frozen_changes(protocol, design(REASON.replace("{name: computed}", "{name: computed, says: Hi}"))))


@pytest.mark.parametrize(
    ("factors", "complaint"),
    [
        (FEED.replace("within", "card"), "same for a whole list"),
        (ENDORSEMENT + ENDORSEMENT.replace("endorsement", "other"), "would undo the other"),
        (FEED + "\n  - {name: look, levels: [{name: bar, show: bar}, {name: text}]}", "feed “chance” and look “bar”"),
        (REASON.replace("reason", "Group"), "already have a column"),
        (REASON.replace("says:", "sais:"), "placebo › sais: there is no such setting"),
    ],
)
def test_factors_that_cannot_be_crossed_are_refused_with_the_cause(factors, complaint):
    with pytest.raises(ProtocolError, match=complaint):
        design(factors)


def test_every_kind_of_card_is_a_condition_under_a_level_of_each_card_factor():
    protocol = load_protocol("""
        slug: s
        title: S
        collection: c
        factors:
          - {name: feed, levels: [{name: new, ranker: newest}, {name: hot, ranker: popular}]}
          - {name: reason, varies: card, levels: [{name: hidden, show: none}, {name: shown, show: text}]}
        steps: [{kind: reading, name: read, amount: 5}]
    """)
    kinds = [(card.name, card.show) for card in protocol.all_card_conditions]
    assert kinds == [("new", "none"), ("new", "text"), ("hot", "none"), ("hot", "text")]
