"""What the players of a game on a board are offered, and warned of."""

from rulecard.game.companion.board import ground_for
from rulecard.game.companion.companion import Companion
from rulecard.game.companion.pieces import cards_at, next_choice
from rulecard.game.companion.trials import Trials
from rulecard.game.journal.journal import Journal
from sample_games import HIDING, MINED, table_of, typing
from support import bundled, pack_of


def by_touch(*typed):
    table = Companion(Journal(bundled("troopers"), seed=1), manner="touch")
    typing(table, *typed)
    return table


def offered(table):
    return {each["word"]: each["left"] for each in table.offers()["commands"] if each["place"] != "more"}


def reach(table, space):
    return {use["word"]: use["spaces"] for use in cards_at(table.commands, space)[0]["uses"]}


def asked(table):
    return (table.screen()["question"] or {}).get("text", "")


def test_each_phase_offers_its_own_commands_and_says_what_is_left():
    table = by_touch()
    assert (offered(table), table.offers()["others"]) == ({"setup": []}, [])
    typing(table, "setup desperate", "enlist medic medic", "as b")
    assert offered(table) == {
        "enlist": ["allowance: 5"],
        "dig": ["free trenches: 2"],
        "mine": ["free mines: 3"],
        "ready": [],
    }
    typing(table, "as a")
    assert (list(offered(table)), table.offers()["others"]) == (["deploy", "ready"], ["b"])
    assert table.offers()["unplaced"] == ["Still to place: Captain and 2 × Medic."]
    typing(table, "ready", "ready", "y")
    assert offered(table) == {"move": ["moves left: 1"], "attack": [], "done": [], "penalty": []}
    typing(table, "move a1 a2")
    assert "move" not in offered(table)


def test_home_ground_is_marked_and_is_where_a_piece_or_a_trench_may_go():
    table = by_touch("setup desperate", "as b", "enlist medic")
    home = {f"2-{column}{row}" for column in "ABCDEFGH" for row in (6, 7, 8)}
    assert {space for space, side in ground_for(table.commands.run)["sides"].items() if side == 1} == home

    def choices(moment, **given):
        choice = next_choice(Trials(table.commands.run), table.journal.pack.moments[moment], given)
        return {each["enter"] for each in choice["options"]}

    assert choices("deploy") == {"captain", "medic"}
    assert choices("deploy", recruit="medic") == choices("dig") == home
    assert choices("dig", one_end="2-A8") == {"2-A7", "2-B7", "2-B8"}


def test_a_piece_shows_its_card_its_moves_and_its_targets():
    table = by_touch("setup", "enlist rifleman runner", "ready", "enlist runner runner", "ready")
    typing(table, "gm set 2a6 place 1a5", "gm set 2b6 place 1h5", "gm set 1b1 place 1b2")
    assert cards_at(table.commands, "1-A1")[0]["lines"] == ["Move 2, Range 4, TBH 3."]
    uses = reach(table, "1-A1")
    assert set(uses["attack"]) == {"1-A5"}
    # Two spaces, around the Runner at B2, which alone leads to C3.
    assert set(uses["move"]) == {"1-B1", "1-C1", "1-A2", "1-C2", "1-A3", "1-B3"}
    assert "reaches 1-C2" in typing(table, uses["move"]["1-C2"])
    assert reach(table, "1-A5") == {}
    assert typing(table, "card 1c2").splitlines()[2:] == ["It has moved this turn.", "Attack: 1-A5."]


def test_what_is_offered_is_the_same_wherever_the_hidden_mines_are():
    def seen_by_a(mine):
        table = table_of("troopers")
        typing(table, *(each.replace("2a2", mine) for each in MINED), "gm set c1 place 1a8")
        return cards_at(table.commands, "1-A8"), table.offers()

    assert seen_by_a("2a1") == seen_by_a("2h8")


def test_nor_does_a_rule_that_refuses_because_of_a_secret_give_it_away():
    pack = pack_of(HIDING + 'rule rocks "Rocks"\n  on dig:\n    refuse if any h in hoards where spot of h is spot\n')
    table = Companion(Journal(pack))
    typing(table, "bury b2", "rest", "")
    assert len(next_choice(Trials(table.commands.run), pack.moments["dig"], {})["options"]) == 9


def test_it_asks_before_mines_or_a_battle_are_lost():
    table = by_touch("setup no_mans_land", "mine 2c1", "ready")
    assert "free mines: 9" in asked(table)
    assert (typing(table, "no"), offered(table)["mine"]) == ("Nothing was changed.", ["free mines: 9"])
    typing(table, "ready", "yes", "", "ready", "yes", "", "done")
    assert table.handover  # a move that is not made is not worth asking about
    typing(table, "", "setup")
    assert "This battle is not over" in asked(table)


def test_trenches_that_are_dug_for_a_player_are_not_lost():
    table = by_touch("setup two_fronts", "ready")
    assert (asked(table), table.player) == ("", "a")


def test_a_script_is_warned_and_goes_on_unless_it_says_no():
    table = table_of("troopers")
    typing(table, "setup no_mans_land", "ready", "n", "mine 2c1", "ready", "", "mine 2a2")
    assert (table.player, len(table.journal.state.collections["mines"])) == ("b", 2)


def test_a_handover_shows_nothing_and_keeps_a_players_news_for_his_return():
    table = by_touch("setup no_mans_land", "mine 2c1", "ready")
    assert (table.enter("yes"), table.handover, table.offers()) == ([], True, None)
    typing(table, "", "ready", "yes")
    assert "A is ready" in typing(table, "")


def test_by_touch_an_undo_that_takes_the_game_master_is_put_to_the_players():
    table = by_touch("setup", "ready", "ready", "done")
    assert typing(table, "/back") == "" and "Do all the players agree?" in asked(table)
    assert "Undone" in typing(table, "yes") and table.player == "a"
    assert table.journal.entry(table.journal.revision)["request"] == {"op": "back", "override": "all agreed"}


def test_a_battle_has_an_outcome():
    table = by_touch("setup no_mans_land", "ready", "y", "ready", "y", "gm set 1c1 place 3a7", "move 3a7 3a8")
    assert (table.offers()["outcome"], list(offered(table))) == ("A wins.", ["setup"])


def test_only_the_count_that_laying_a_mine_would_lower_is_shown():
    table = by_touch("setup no_mans_land", "mine 2c1", "enlist runner", "mine 2c2")
    assert offered(table)["mine"] == ["mines to lay: 8"]
    typing(table, *(f"mine 2{column}4" for column in "abcdefgh"), "ready")
    assert not asked(table)


def test_once_a_piece_is_placed_the_next_player_is_asked_for_his():
    table = by_touch("setup", "enlist runner medic", "deploy runner 1a1")
    assert (table.player, table.screen()["placing"]) == ("b", None)  # who has no army yet
    typing(table, "enlist runner", "deploy runner 2a8")
    assert (table.player, table.handover, table.screen()["placing"]["word"]) == ("a", False, "deploy")
    typing(table, "deploy medic 1b1")
    assert table.screen()["placing"] is None


def test_pieces_are_placed_in_plain_view_with_no_handover_and_no_secret_shown():
    table = by_touch("setup desperate", "as b", "enlist medic", "mine 2a8", "as a", "", "enlist runner")
    assert table.enter("deploy runner 1a1") == [] and (table.player, table.handover) == ("b", True)
    assert table.screen()["board"]["spaces"].keys() & {"1-A1", "2-A8"} == {"1-A1"}
    assert typing(table, "deploy medic 2a8") == typing(table, "deploy medic 1a2") == typing(table, "board")
    typing(table, "deploy medic 2b8", "deploy captain 1b1", "deploy captain 2c8")
    assert (table.player, table.handover, table.screen()["placing"], table.screen()["board"]) == ("a", True, None, None)
    assert "own mines" not in typing(table, "") and "own mines" in typing(table, "as b", "")
