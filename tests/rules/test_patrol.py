"""`patrol` as a whole game. Its examples cover its rules one by one."""

import pytest

from rulecard.analysis.findings import findings
from rulecard.analysis.simulation import simulate
from rulecard.game.companion.companion import Companion
from rulecard.game.journal.journal import Journal
from sample_games import table_of, typing
from support import bundled, rulecard


def endings(script):
    packs = [bundled("patrol")]
    found = findings(packs, script, 1, simulate(packs, script, 600, 1))
    return {each.label.partition(",")[0]: each.ours.share.value for each in found.of_kind("ending")}


def test_thought_pays_better_than_daring_or_caution():
    steady, timid, rash = map(endings, ("steady", "timid", "rash"))
    assert 0.15 < steady["Promotion"] < 0.4 and steady["Shipwreck"] < 0.05
    assert timid["Promotion"] < steady["Promotion"] / 2
    assert rash["Shipwreck"] > 0.1


@pytest.mark.parametrize("seed", range(5))
def test_one_who_only_presses_enter_and_has_the_dice_rolled_comes_to_an_end(seed):
    table = Companion(Journal(bundled("patrol"), seed=seed))
    said = typing(table, "next")
    for _ in range(150):
        if table.journal.state.progress.outcome is not None:
            break
        question = table.journal.question
        said = typing(table, "roll" if question and question.dice else "")
    assert "The patrol is over" in said


def test_a_real_card_is_named_and_is_offered_when_it_can_help():
    table = table_of("patrol")
    typing(table, "next", "recruit", "next", "7")
    labels = [each["label"] for each in table.screen()["question"]["answers"]]
    assert labels[:3] == ["Draw for me", "A quiet evening", "Informer"] and len(labels) == 11
    assert "not one of the cards that are left" in typing(table, "joker")
    assert "A carter with a grudge" in typing(table, "inf")
    typing(table, "next", "follow", "next")
    assert (
        table.screen()["question"]["text"]
        == "Informer: before you roll on Lookout, discard this card and take +3 on that roll?"
    )
    assert "Lookout, 9 (rolled 6; +3 from other rules) under Coastal: Lugger." in typing(table, "y", "6")
    assert table.journal.state.facts["quarry"] == "lugger"


def test_six_nights_in_port_through_the_terminal(tmp_path):
    nights = "".join(f"next\n7\n{card}\nnext\nstay\n" for card in ["quiet"] * 3 + ["fog"] * 2 + ["fever"])
    done = rulecard("play", "patrol", "--campaign", tmp_path / "c.db", input=f"next\nrecruit\n{nights}next\n")
    assert "The patrol is over: Reprimand, for a poor haul." in done.stdout and "!" not in done.stdout


def test_diff_names_what_a_house_rule_changes_and_nothing_else(tmp_path):
    (tmp_path / "house.rules").write_text(
        'pack house extends patrol\n\namend deck signals\n  3 x "Fog"\n\n'
        "amend table gunfire\n  modifier +1 if hands >= 7\n\n"
        'amend sequence a_patrol\n  step pay "Pay the crew" after dusk: lower prize by 1\n'
    )
    told = rulecard("diff", "patrol", tmp_path / "house.rules").stdout
    assert "Copies: now 3, was 2" in told and "+1 if hands are at least 7" in told and "Pay the crew (new)" in told
    assert "Informer" not in told and "Engage" not in told
