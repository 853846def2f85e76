"""`rulecard odds` and `rulecard roll`, as a user runs them."""

import json
import re

import pytest
from click.testing import CliRunner

from rulecard.analysis.walk import effort
from rulecard.apps.cli import main
from rulecard.game.store.campaign import Campaign
from support import bundled, play, roll

WEATHER = 'table weather "Weather" on 2d6\n  2-4 "Storm"\n  5-9 "Cloud"\n  10+ "Clear"\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULECARD_CAMPAIGN", str(tmp_path / "games.db"))
    (tmp_path / "weather.rules").write_text(WEATHER)
    return tmp_path


def run(*arguments, status=0):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def as_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_a_tables_json_is_that_of_the_contract():
    [table] = as_json("odds", "weather.rules")["tables"]
    assert (table["name"], table["dice"]) == ("weather", "2d6")
    assert [(row["roll"], row["title"], row["chance"]) for row in table["rows"]] == [
        ("2-4", "Storm", "1/6"),
        ("5-9", "Cloud", "2/3"),
        ("10+", "Clear", "1/6"),
    ]


def test_a_table_with_a_modifier():
    assert re.search(r"10\+ +5/12 +41\.7% +█+\S? +Clear", run("odds", "weather.rules", "--modifier", "+2").stdout)


def test_dice():
    assert re.search(r"\n +9 +5/36 +13\.9% +41\.7% +█", run("odds", "2d6+1").stdout)
    assert as_json("odds", "2d6 >= 8") == {"dice": "2d6 >= 8", "chance": "5/12"}
    assert as_json("odds", "1d2", "-m", "-3")["results"] == [{"result": n, "chance": "1/2"} for n in (-2, -1)]


def test_many_results_share_lines_and_none_is_lost():
    ranges = [line.split()[0].partition("-") for line in run("odds", "300d6").stdout.splitlines()[2:]]
    assert len(ranges) <= 102
    assert [n for low, _, high in ranges for n in range(int(low), int(high or low) + 1)] == list(range(300, 1801))


def test_a_folder_named_like_dice_is_a_pack(folder):
    (folder / "d20").mkdir()
    (folder / "d20" / "pack.rules").write_text(WEATHER)
    assert "Storm" in run("odds", "d20").stdout


def test_reaching_says_what_it_rests_on():
    text = run("odds", "tft", "--reach", "table_a", "--within", "2").stdout
    assert re.search(r"within 2 draws +17/1296", text)
    assert all(words in text for words in ("a new game", "mode of play is online", "You are in formation."))


def test_a_stated_fact_is_not_assumed():
    # Out of formation, event 45 goes to Table A at once.
    answer = as_json("odds", "tft", "--reach", "table_a", "--set", "in_formation = No")
    assert answer["reached"] == [{"within": 1, "chance": "1/36", "unexplored": "0"}]
    assert "You are out of formation." in answer["known"]
    assert not any("formation" in line for line in answer["assumed"])


def test_past_the_limit_the_odds_so_far_are_given_and_simulate_is_named(monkeypatch):
    monkeypatch.setattr(effort, "MOST_STATES", 200)
    done = run("odds", "tft", "--reach", "table_a", "--within", "9", status=1)
    assert "within one draw" in done.stdout
    assert "more than 200 different states. `rulecard simulate`" in done.stderr


def test_the_next_draw_of_a_saved_game_leaves_it_as_it_was(folder):
    with Campaign(folder / "games.db") as campaign:
        game = campaign.create("Belle", bundled("tft"))
        play(game, roll("events"), 22)
        game.send(roll("events"))
    answer = as_json("odds", "tft", "--game", "belle")
    assert answer["from"] == "the saved game “Belle”, before its unfinished request"
    assert [each["value"] for each in answer["outcomes"] if each["name"] == "rabbits_foot"] == ["ignored"]
    with Campaign(folder / "games.db") as campaign:
        assert campaign.open("Belle").revision == 3


def test_an_attack():
    attack = ["--signal", "attack", "--with", "piece=1-F5", "--with", "aim=1-F7"]
    text = run("odds", "troopers", "--after", "grenade_drill", *attack).stdout
    assert text.startswith("When A's Grenadier at 1-F5 attacks")
    assert re.search(r"1/3 +33\.3% +█+ +B's Captain at 1-G8", text)


def test_numbers_that_vary_have_their_average_and_plurals_their_verb(folder):
    (folder / "pool.rules").write_text(
        'fact losses: number, starts 0 says "your losses"\nmoment shoot\n'
        "rule r\n  on shoot: add number of (d in numbers(1, 10) where 1d6 >= 3 and 1d6 is 6) to losses\n"
    )
    text = run("odds", "pool.rules", "--signal", "shoot").stdout
    assert "Your losses, on average 1.11 (10/9):" in text and "Your losses are 0." in text
    assert re.search(r"\n +0 +\S+ +30\.8% +100\.0%", text)  # (8/9)¹⁰
    assert as_json("odds", "pool.rules", "--signal", "shoot")["means"][0]["mean"] == "10/9"


def test_a_figure_that_is_incomplete_is_a_range_with_its_reason(folder):
    rows = '  1 "Tin"\n  2 "More"\n    on start:\n      roll loot\n      roll loot\n      roll loot\n'
    (folder / "loot.rules").write_text(f'table loot "Loot" on 1d2\n{rows}')
    text = run("odds", "loot.rules", "--next").stdout
    assert re.search(r"61\.8% to 100\.0% .* Tin", text)  # it ends with the chance q = 1/2 + q³/2
    assert "Loot can lead back to itself" in text
    assert all("at_most" in each for each in as_json("odds", "loot.rules", "--next")["outcomes"])


def test_long_work_shows_its_progress(monkeypatch):
    monkeypatch.setattr("rulecard.apps.cli.progress._SECONDS_BETWEEN_LINES", 0)
    done = run("odds", "tft", "--reach", "table_a", "--within", "2")
    assert re.search(r"Working out the odds: [1-9]% of the limit", done.stderr)


def test_a_list_can_be_typed_with_commas():
    answer = as_json("odds", "tft", "--signal", "landing", "--with", "modifiers=-1, +2")
    assert [each["value"] for each in answer["outcomes"] if each["name"] == "modifiers"] == [[-1, 2]]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("odds tft --reach tabel_a", 1, "Did you mean `table_a`?"),
        ("odds tft --signal wav", 1, "Did you mean `wave`?"),
        ("odds tft --signal wave --with count=many", 1, "must be a whole number"),
        ("odds tft --next --set mode=solo", 1, '"solitaire"'),
        ("odds tft --next --set mode", 2, "NAME=VALUE"),
        ("odds tft --within 2", 2, "go with --reach"),
        ("odds tft --game Belle", 1, "No game has been saved"),
        ("odds 2d6 +1", 2, "in quotes"),
        ("odds 2d0", 1, "can't be read as dice"),
        ("odds 1000d10000", 1, "past the limit"),
        ("roll tft --dice 17", 1, "These dice can't give that"),
        ("roll 1d6/(1d1-1)", 1, "divides by zero"),
    ],
)
def test_mistakes_are_named(line, status, message):
    done = run(*line.split(), status=status)
    assert (done.stdout, message in done.stderr) == ("", True), done.stderr


def test_rolled_dice_add_up_and_a_seed_repeats_them():
    text = run("roll", "4d6kh3+1", "--seed", "5").stdout
    result, faces = re.fullmatch(r"(\d+)  \(4d6 keep highest 3: (.*)\)\n", text).groups()
    assert int(result) == sum(sorted(map(int, faces.split(", ")))[1:]) + 1
    assert run("roll", "4d6kh3+1", "--seed", "5").stdout == text


def test_a_draw_follows_stated_facts_and_lists_assumed_ones():
    assert "Assumed: You are in formation." in run("roll", "tft", "--dice", "45", "--seed", "1").stdout
    assert "\nTable A, " in run("roll", "tft", "--dice", "45", "--seed", "1", "--set", "in_formation=no").stdout
