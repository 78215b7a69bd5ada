"""A GM's words are repeated without a hidden fighter's name."""

import pytest


@pytest.mark.parametrize("words", ["baron", "Qorv", "Qorvath", "at Qorvath's back"])
def test_part_of_a_hidden_name_is_not_repeated(t, words):
    t("gm: /init start system:sr4")
    t("gm: /init add name:Guard")
    t("gm: /init add name:'Baron Qorvath' stats:Guard hidden:true")
    t("gm: /init roll")
    said = t(f'gm: /action name:move target:"{words}" as:Guard').public
    assert "Someone" in said
    assert not {"baron", "qorv"} & {word[:5].rstrip("a") for word in said.lower().split()}


def test_an_effect_does_not_name_the_hidden_and_a_known_effect_keeps_its_name(t):
    t("gm: /init start system:sr2")
    t("ann: /init join")
    t("gm: /init add name:'Smokey Zzyzx' stats:Guard hidden:true")
    said = t('gm: /effect add name:"Zzyzx hex" target:Ann modifier:-1').public
    assert "Zzyzx" not in said + t.tracker
    assert "Someone" not in t("gm: /effect add name:smoke").public
