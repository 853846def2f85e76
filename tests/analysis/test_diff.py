import json

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from rulecard.analysis.changelog import changelog
from rulecard.analysis.diff import Detail, Difference, differences
from rulecard.apps.cli import main
from rulecard.language.data import bundled_packs
from rulecard.model.stored import pack_to_json
from support import bundled, pack_of

WEATHER = 'table weather "Weather" on 2d6\n  2-4 "Storm"\n  5-9 "Cloud"\n  10+ "Clear"\n'


def overlay(text):
    return differences(bundled("tft"), pack_of(f'pack house "House" extends tft\n{text}'))


@pytest.mark.parametrize("name", bundled_packs())
def test_an_empty_overlay_changes_nothing(name):
    assert differences(bundled(name), pack_of(f"pack house extends {name}")) == ()


def test_names_comments_and_order_are_nothing_to_a_player():
    renamed = 'table weather "Weather" on 2d6  # mine\n  10+ sun "Clear"\n  5-9 "Cloud"\n  2-4 gale "Storm"\n'
    assert differences(pack_of(WEATHER), pack_of(renamed)) == ()


def test_moved_rolls_show_their_odds():
    wider = WEATHER.replace("2-4", "2-5").replace("5-9", "6-9")
    assert changelog(pack_of(WEATHER), pack_of(wider)).splitlines()[2:] == [
        "Weather",
        "- 2–5 Storm",
        "    Roll: now 2–5, was 2–4",
        "    Chance: now 5 in 18 (27.8%), was 1 in 6 (16.7%)",  # 10 and 6 ways of 36
        "- 6–9 Cloud",
        "    Roll: now 6–9, was 5–9",
        "    Chance: now 5 in 9 (55.6%), was 2 in 3 (66.7%)",  # 20 and 24
    ]


def test_other_dice_change_the_odds_of_rows_that_stay():
    table, storm, *_ = differences(pack_of(WEATHER), pack_of(WEATHER.replace("2d6", "1d11+1")))
    assert (table.title, table.details[0].aspect) == ("The table", "Dice")
    assert storm.details == (Detail("Chance", "1 in 6 (16.7%)", "3 in 11 (27.3%)"),)


def test_a_changed_number_is_one_difference():
    [found] = overlay("amend rule chicken_dance\n  change 1d6 to 2d6")
    [rule] = found.details
    assert found.summary == "Variant Random Events: changed 36 Chicken Dance"
    assert (rule.aspect, rule.after) == ("Rule", rule.before.replace("1D6", "2D6")) and "1D6" in rule.before


def test_a_removed_row_makes_the_others_likelier():
    table, row = overlay("amend table events\n  remove 22")
    assert table.details[0].after == "1 in 36 (2.8%) of rolls, which makes every other result 2.9% likelier"  # 36/35
    assert (row.title, row.details[0]) == ("22 Roll again", Detail("Title", "Rabbit's Foot", "Roll again"))


def test_a_ruling_shows_in_the_rule_that_it_governs():
    assert [each.title for each in overlay("choose sun_glare: whole_wave")] == [
        "33 In The Sun",
        bundled("tft").rulings["sun_glare"].title,
    ]


def test_a_whole_table_comes_with_its_rows_and_goes_without_them():
    both = pack_of(WEATHER + 'table wind "Wind" on 1d2\n  1-2 "Gust"\n')
    assert [(each.how, each.title) for each in differences(pack_of(WEATHER), both)] == [
        ("added", "The table"),
        ("added", "1–2 Gust"),
    ]
    assert [each.summary for each in differences(both, pack_of(WEATHER))] == ["Wind: removed The table"]


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("slots hand: 2", "slots hand: 3", Detail("Number", "2", "3")),
        ("fact food: number, starts 9", "fact food: number, starts 5", Detail("First value", "9", "5")),
        ("fact food: number", "fact food: number, lasts forever", Detail("Workings", "", "")),
        ("scale sea: calm < wild", "scale sea: calm < mild < wild", Detail("Values", "calm, wild", "calm, mild, wild")),
        (
            *(f'thing ship, ships\n  guns: number\nlist ships\n  a "A": guns: {n}' for n in (1, 2)),
            Detail("Guns", "1", "2"),
        ),
        (
            *(f'option o\n  note "x"\nswitch {s} o' for s in ("off", "on")),
            Detail("Status", "Option", "Option, switched on"),
        ),
    ],
)
def test_what_is_no_row_is_compared_too(old, new, detail):
    [found] = differences(pack_of(old), pack_of(new))
    assert found.details == (detail,)


def test_what_the_chart_leaves_out_is_compared_too():
    hidden = 'print chart\n  show wind\ntable wind on 1d2\n  1-2 "Gust"\n' + WEATHER
    found = differences(pack_of(hidden), pack_of(hidden.replace("Cloud", "Fog")))
    assert found == (Difference("changed", "Weather", "5–9 Fog", (Detail("Title", "Cloud", "Fog"),)),)


def test_titles_stay_text_in_a_forum():
    old, new = pack_of(WEATHER), pack_of(WEATHER.replace("Cloud", "[url=x]*a*[/url] <b>"))
    assert "<strong>5–9 [url=x]*a*[/url] &lt;b&gt; (in place of Cloud)</strong>" in MarkdownIt().render(
        changelog(old, new, "markdown")
    )
    assert "[url" not in changelog(old, new, "bbcode") and changelog(old, new, "bbcode").endswith("[/list]\n")


def test_the_command(tmp_path):
    (old := tmp_path / "pack.json").write_text(pack_to_json(pack_of(WEATHER)), encoding="utf-8")
    (new := tmp_path / "new.rules").write_text(WEATHER.replace("Cloud", "[b]Fog"), encoding="utf-8")

    def diff(*arguments):
        return CliRunner().invoke(main, ["diff", *map(str, arguments)])

    assert "[*][b]5–9 [\u200bb]Fog (in place of Cloud)[/b]" in diff(old, new, "--format", "bbcode").stdout
    assert [each["title"] for each in json.loads(diff(old, new, "--json").stdout)["differences"]] == ["5–9 [b]Fog"]
    assert (diff(new, new).stdout, diff(new, new).exit_code) == ("New: no rule differs.\n", 0)
    assert diff(old, tmp_path / "none.rules").exit_code == 1


def test_of_a_long_text_only_the_part_that_differs_is_given():
    sentences = [f"Sentence {word} says a good deal about nothing much at all." for word in "abcdefgh"]
    old, new = (
        pack_of(f'rule long "Long"\n  text "{" ".join([*sentences[:4], middle, *sentences[4:]])}"\n')
        for middle in ("Old news.", "New news.")
    )
    assert f"    Rule now: … {sentences[3]} New news. {sentences[4]} …" in changelog(old, new).splitlines()


def test_a_plain_value_and_a_slow_mover_are_told_as_the_player_knows_them():
    text = 'pack house extends troopers\nvalue mines_a_piece: 3\namend list kinds\n  tank "Tank": move: 1, pace: 2\n'
    told = changelog(bundled("troopers"), pack_of(text))
    assert "Value: now 3, was 5" in told and "Move: 1/2" in told and "Pace" not in told
