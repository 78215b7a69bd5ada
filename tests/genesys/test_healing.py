import pytest

MEDIC = "bob: /heal target:Kara method:medicine"


@pytest.fixture
def t(t):
    t.two_a_side()('gm: /init set who:Kara field:"wound threshold" value:10')
    return t


def hurt(t, wounds, strain=0):
    t(f"gm: /init set who:Kara field:wounds value:{wounds}")
    t(f"gm: /init set who:Kara field:strain value:{strain}")


@pytest.mark.parametrize(("wounds", "purple"), [(5, 1), (6, 2), (10, 2), (11, 3)])
@pytest.mark.stored
def test_medicine_is_harder_the_worse_the_wounds(t, wounds, purple):
    hurt(t, wounds)
    assert t.pool(MEDIC) == "ggg" + "p" * purple


@pytest.mark.stored
def test_on_oneself_and_without_a_kit(t):
    hurt(t, 5)
    assert t.pool('ann: /heal target:Kara method:medicine mods:"no kit"') == "ggpppp"


def test_medicine_heals_by_success_and_advantage_once_and_is_the_action(t):
    hurt(t, 11, 5)
    t(MEDIC, "4 7 8 1 1 1")
    assert (t.harm("Kara"), t.of("Kara")["status"]) == ((8, 2), "up")
    t.refused("bob: /attack target:Thug", "one action")
    t.next_round()
    t.refused(MEDIC, "once an encounter")


@pytest.mark.parametrize(("face", "left"), [(1, ["Battered"]), (2, [])])
def test_medicine_against_a_criticals_severity(t, face, left):
    t("gm: /init set who:Kara field:critical value:88")
    t(f"{MEDIC} amount:critical", f"{face} 1 1 1 1")
    assert t.of("Kara")["criticals"] == left


@pytest.mark.stored
def test_painkillers_heal_less_each_time_until_a_night_has_passed(t):
    t('gm: /init set who:Kara field:"wound threshold" value:30')
    hurt(t, 25)
    t("gm: /init end")
    seen = []
    for line in ["ann: /action name:painkiller"] * 6 + [
        "ann: /heal target:Kara method:rest",
        "ann: /heal target:Kara method:painkiller",
    ]:
        seen.append(int(t(line).public.split("Wounds ")[1].split("/")[0]))
    assert seen == [20, 16, 13, 11, 10, 10, 9, 4]


def test_a_painkiller_is_a_manoeuvre(t):
    hurt(t, 9)
    for _ in "12":
        t("ann: /heal target:Kara method:painkiller")
    assert t.harm("Kara") == (0, 2)


def test_a_night_heals_a_wound_and_all_strain(t):
    hurt(t, 9, 7)
    t.refused("ann: /heal target:Kara method:rest", "between fights")
    t('gm: /heal target:party time:"3 days"', "")
    assert t.harm("Kara") == (6, 0)


def test_each_week_brings_a_resilience_check_against_a_critical(t):
    t("gm: /init set who:Kara field:critical value:48")
    t('gm: /heal target:Kara method:rest time:"4 days"', "")
    t('gm: /heal target:Kara method:rest time:"3 days"', "1 1 1 1")
    assert t.of("Kara")["criticals"] == ["Concussion"]
    t('gm: /heal target:Kara method:rest time:"3 weeks"', "2 1 1 1")
    assert t.of("Kara")["criticals"] == []


@pytest.mark.stored
def test_the_end_of_a_fight_offers_one_check_against_strain(t):
    t("gm: /init set who:Kara field:discipline value:1")
    hurt(t, 0, 5)
    button = t("gm: /init end", "").button("Recover strain")
    t.dice.queue.extend([4, 2])
    said = t.press("ann", button).public
    assert ("Discipline" in said, "Strain 2/12" in said) == (True, True)
    t.refused("ann: /action name:recover", "comes once")
    t.refused("bob: /action name:recover", "comes once")


@pytest.mark.stored
def test_an_accidental_end_is_undone_whole(t):
    hurt(t, 3, 5)
    t.shoot("2 advantage")
    t('gm: /spend what:"story point"')
    before = t.state, t.story
    t("gm: /init end")
    assert "boost" in t("gm: /undo").offered
    assert (t.state, t.story) == before


def test_only_the_gm_heals_outright(t):
    hurt(t, 6, 6)
    t.refused("ann: /heal target:Kara amount:3", "Only a GM", "`method`")
    t("gm: /heal target:Kara amount:2")
    t('gm: /heal target:Kara amount:"1 strain"')
    assert t.harm("Kara") == (4, 5)
    t("gm: /heal target:Kara")
    assert t.harm("Kara") == (0, 0)


def test_a_foe_who_is_up_is_not_taken_for_the_healer(t):
    hurt(t, 3)
    t("gm: /pass to:Boss")
    t.refused("gm: /heal target:Kara method:medicine", "needs a healer")


@pytest.mark.stored
def test_a_mortal_wound_is_flagged_at_the_end_and_cannot_be_slept_off(t):
    t("gm: /init set who:Kara field:critical value:145")
    said = t("gm: /init end").public
    assert ("Kara: dying" in said, "needs a medic at once" in said) == (True, True)
    t.refused("ann: /heal target:Kara method:rest", "would not last the night")
