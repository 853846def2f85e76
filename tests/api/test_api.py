import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

import rulecard
from api import acceptance
from api.traffic import Wanderer
from rulecard.model.stored import pack_to_json
from support import ROOT, bundled

WEATHER = """\
table weather "Weather" on 2d6
  2-4 "Storm"
    flavour "Hold on to your hat."
  5-9 "Cloud"
  10+ "Clear"
"""


@pytest.fixture(scope="module")
def tft():
    return rulecard.load("tft")


@pytest.fixture(scope="module")
def hiding():
    return rulecard.load(ROOT / "tests/api/hide_and_seek.rules")


def loaded_dice(*faces):
    left = iter(faces)
    return lambda sides: next(left)


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


# ---- The package


def test_every_exported_name_is_the_api_s_own_and_documented():
    reference = (ROOT / "site/docs/api.md").read_text(encoding="utf-8")
    for name in set(rulecard.__all__) - {"__version__"}:
        exported = getattr(rulecard, name)
        assert (
            exported.__module__.startswith("rulecard.api.") or name == "Option" or issubclass(exported, rulecard.Effect)
        )
        assert f"`{name}" in reference or f"`rulecard.{name}" in reference
    for kind in (rulecard.Pack, rulecard.Game):
        assert all(f".{name}" in reference for name in vars(kind) if not name.startswith("_"))
    with pytest.raises(AttributeError):
        _ = rulecard.Journal


def test_importing_the_package_loads_nothing_else():
    assert {each for each in modules_after("import rulecard") if "rulecard" in each} == {"rulecard", "rulecard.version"}


def test_playing_loads_neither_typst_nor_the_command_line():
    loaded = modules_after("from rulecard import *\nload('tft').start().roll('events')")
    assert "rulecard.engine.step" in loaded
    assert not loaded & {"typst", "click", "rulecard.apps.cli", "rich", "jinja2", "fastapi", "sqlite3"}


def test_a_compiled_pack_needs_no_lark(tmp_path):
    (path := tmp_path / "pack.json").write_text(pack_to_json(bundled("tft")), encoding="utf-8")
    code = f"""
sys.modules["lark"] = None
import rulecard
pack = rulecard.load({str(path)!r})
game = pack.start(dice="ask")
game.roll("events")
assert pack.restore(game.save()).answer(36).rules[0].title == "Chicken Dance"
assert pack.roll().title and pack.describe()
"""
    assert "rulecard.language.syntax.parser" not in modules_after(code)


# ---- Loading


def test_a_pack_loads_by_name_path_or_text(tmp_path, tft):
    (path := tmp_path / "sky.rules").write_text(WEATHER)
    assert tft.name == "tft"
    for pack in (rulecard.load(path), rulecard.load(str(path)), rulecard.load(tmp_path), rulecard.load_text(WEATHER)):
        assert pack.describe()["tables"] == [{"name": "weather", "title": "Weather", "dice": "2d6"}]


def test_text_may_come_with_a_byte_order_mark_and_windows_line_ends():
    assert rulecard.load_text("\ufeff" + WEATHER.replace("\n", "\r\n")).roll(dice=lambda _: 6).title == "Clear"


def test_mistakes_come_as_text_and_as_values():
    with pytest.raises(rulecard.PackError) as caught:
        rulecard.load_text(WEATHER.replace("5-9", "4-9"), "sky")
    [mistake] = caught.value.diagnostics
    assert (mistake.severity, mistake.file, mistake.line) == ("error", "sky.rules", 4)
    assert str(mistake).startswith("sky.rules:4:3: error[")
    assert mistake.message in str(caught.value) and '4-9 "Cloud"' in str(caught.value)
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == (mistake,)


def test_a_missing_pack_is_an_error_with_a_hint():
    with pytest.raises(rulecard.Error, match="Did you mean `tft`"):
        rulecard.load("tftt")


def test_warnings_stay_with_the_pack():
    pack = rulecard.load_text('pack house "House" extends tft\n\nfact spare: number\n')
    assert pack.warnings and {each.severity for each in pack.warnings} == {"warning"}


# ---- Playing


def test_the_acceptance_cases_hold(tft):
    assert acceptance.failures(lambda: tft.start(dice="ask").send) == []


def test_effects_work_with_match(tft):
    game = tft.start(dice=loaded_dice(3, 6, 3))
    found = []
    for effect in (*game.roll("events").effects, *(wave := game.signal("wave", {"count": 5})).effects):
        match effect:
            case rulecard.Drawn(table=table, cause=cause):
                found.append((table, cause.ref, cause.dice[0].faces))
            case rulecard.Removed(name="fighters", items=items):
                found.append(len(items))
            case rulecard.StatusChanged(status=status):
                found.append(status)
    assert found == [("events", "events 36", (3, 6)), "waiting", 2, "spent"]
    assert wave.data["count"] == 3


def test_questions_answers_and_undo(tft):
    game = tft.start(dice="ask")
    game.set({"in_formation": True})
    asked = game.roll("events").question
    assert (asked.kind, asked.sides) == ("dice", (6, 6))
    hold = game.answer([1, 2]).question
    assert (hold.kind, hold.ref, hold.default) == ("hold", "events 12", True)
    assert [type(each) for each in hold.so_far] == [rulecard.Drawn]
    assert game.state().question == hold
    assert [(rule.ref, rule.status) for rule in game.answer(True).rules] == [("events 12", "pending")]
    assert game.undo().rules == ()
    assert game.state().facts["in_formation"] is True


def test_a_refusal_is_raised_and_changes_nothing(tft):
    game = tft.start(dice="ask")
    game.roll("events")
    before = game.save()
    for code, act in [("bad-answer", lambda: game.answer(47)), ("question-open", lambda: game.use("luck 1"))]:
        with pytest.raises(rulecard.Refused) as caught:
            act()
        assert caught.value.code == pickle.loads(pickle.dumps(caught.value)).code == code
    with pytest.raises(rulecard.Refused, match="JSON"):
        game.answer(object())
    assert game.save() == before
    game.undo()
    with pytest.raises(rulecard.Refused) as caught:
        game.use("events 36")
    assert (caught.value.rule, caught.value.ref) == ("chicken_dance", "events 36")


@pytest.mark.parametrize("name", ["tft", "troopers", ROOT / "tests/api/hide_and_seek.rules"], ids=str)
def test_the_methods_say_what_the_protocol_says(name):
    pack = rulecard.load(name)
    typed, compared = pack.start(seed=1, dice="ask"), 0
    for request, reply in Wanderer(pack.start(seed=1, dice="ask").send, 5).wander(300):
        arguments = [value for key, value in request.items() if key not in ("op", "player", "id", "override")]
        if not reply["ok"] or request["op"] not in ("set", "roll", "signal", "use", "answer", "undo"):
            assert typed.send(request) == reply
            continue
        given, compared = getattr(typed, request["op"])(*arguments, player=request.get("player")), compared + 1
        assert [each.to_json() for each in given.effects] == reply["effects"]
        assert ([asdict(each) for each in given.rules], given.data) == (reply["rules"], reply["data"])
        if question := reply["question"]:
            assert (given.question.text, given.question.player) == (question["text"], question.get("for", ""))
            assert [each.to_json() for each in given.question.so_far] == question["so_far"]
            assert [each.label for each in given.question.options] == [o["label"] for o in question.get("options", ())]
    assert compared > 10


def test_a_player_sees_only_their_own_secrets(hiding):
    game = hiding.start(dice="ask")
    assert "4242" in game.signal("hide", {"spot": 4242}, player="Red").effects[0].text
    game.signal("scatter", player="red")
    view = game.state(player="blue")
    assert view.things["caches"] == [{"hidden": True, "owner": "red"}]
    assert (view.question.kind, view.question.player) == ("wait", "red")
    assert game.state().things["caches"][0]["spot"] == 4242


def test_an_empty_player_is_not_the_game_master(hiding):
    with pytest.raises(rulecard.Refused):
        hiding.start().state(player="")


# ---- Dice


def test_a_seed_gives_the_game_that_the_command_gives(tft):
    from support import rulecard as command

    request = {"op": "roll", "table": "table_a"}
    assert json.loads(command("run", "tft", "--seed", 7, input=json.dumps(request)).stdout) == tft.start(seed=7).send(
        request
    )


def test_without_a_seed_games_differ():
    pack = rulecard.load_text('table t "T" on 10d10000\n  10+ "Any"\n')
    assert pack.start().roll("t").effects != pack.start().roll("t").effects
    assert pack.roll().effects != pack.roll().effects


def test_your_dice_are_called_once_for_each_die_however_many_questions_follow(tft):
    called = []
    game = tft.start(dice=lambda sides: called.append(sides) or len(called))
    reply = game.roll("events")
    while reply.question:
        reply = game.answer(reply.question.default)
    assert called == [6, 6] and reply.rules[0].ref == "events 12"


@pytest.mark.parametrize(("face", "error"), [(0, ValueError), (7, ValueError), (2.5, TypeError), (None, TypeError)])
def test_a_face_that_the_die_lacks_is_the_caller_s_error(tft, face, error):
    game = tft.start(dice=lambda sides: face)
    with pytest.raises(error):
        game.roll("events")
    assert game.state().question is None and game.state().rules == ()


@pytest.mark.parametrize("options", [{"dice": "random"}, {"dice": max, "seed": 1}, {"seed": "7"}])
def test_wrong_dice_options_are_refused(tft, options):
    with pytest.raises(TypeError):
        tft.start(**options)


# ---- Saving


@pytest.mark.parametrize("dice", ["roll", "ask"])
def test_a_restored_game_goes_on_as_the_original_does(tft, dice):
    game = tft.start(seed=3, dice=dice)
    traffic = Wanderer(game.send, 2).wander(90)
    copy = tft.start(seed=3, dice=dice)
    for number, (request, reply) in enumerate(traffic):
        if number % 60 == 59:
            copy = tft.restore(copy.save())
        assert copy.send(request) == reply
    assert copy.save() == game.save()
    assert all(isinstance(json.loads(line), dict) for line in game.save().splitlines())


def test_a_game_with_your_dice_restores_with_or_without_them():
    pack = rulecard.load_text(WEATHER)
    game = pack.start(dice=loaded_dice(1, 1))
    game.roll("weather")
    assert pack.restore(game.save().encode("utf-16")).roll("weather").question.kind == "dice"
    again = pack.restore(game.save(), dice=loaded_dice(6, 6)).roll("weather")
    assert [rule.title for rule in again.rules] == ["Storm", "Clear"]


def test_a_bad_save_is_refused_with_its_cause(tft):
    pack = rulecard.load_text(WEATHER)
    game = pack.start(dice=loaded_dice(1, 1))
    game.roll("weather")
    saved = game.save()
    for text, cause in [
        ("", "empty"),
        (b"%PDF-1.4", "PDF"),
        (saved[:-20], "cut short"),
        (saved.replace('"format":2', '"format":9', 1), "Upgrade"),
        (saved.replace("[[1,1]]", "[[6,6]]"), "Played again"),
    ]:
        with pytest.raises(rulecard.SaveError, match=cause):
            pack.restore(text)
    with pytest.raises(rulecard.SaveError, match="not of Target For Today"):
        tft.restore(saved)


# ---- One roll, with no game


def test_a_roll_gives_the_printed_row():
    draw = rulecard.load_text(WEATHER).roll(dice=loaded_dice(1, 2))
    assert (draw.title, draw.rows[0].ref, draw.assumed) == ("Storm", "weather 2", ())
    assert str(draw) == "Weather, 3: Storm.\nHold on to your hat."


def test_a_roll_follows_the_rules_to_other_tables(tft):
    assert [row.ref for row in tft.roll(dice=loaded_dice(6, 6, 1)).rows] == ["events 66", "luck 1"]


def test_a_roll_says_what_it_assumed_and_takes_facts_instead(tft):
    assumed = tft.roll("events", dice=loaded_dice(1, 2)).assumed
    assert [(each.kind, each.default) for each in assumed] == [("fact", True), ("hold", True)]
    assert tft.roll("events", dice=loaded_dice(1, 2), facts={"in_formation": False}).assumed == ()


def test_rolls_remember_nothing(tft):
    assert tft.roll(dice=loaded_dice(3, 6)) == tft.roll(dice=loaded_dice(3, 6))


def test_a_roll_refuses_unknown_names(tft):
    for options, message in [({"table": "event"}, "Did you mean `events`"), ({"facts": {"mod": 1}}, "`mode`")]:
        with pytest.raises(rulecard.Refused, match=message):
            tft.roll(**options)
    with pytest.raises(rulecard.Refused, match="no tables"):
        rulecard.load_text('pack empty "Empty"').roll()


# ---- Threads


def test_threads_share_one_pack(tft):
    def play(pack, seed):
        return Wanderer(pack.start(seed=seed).send, seed).wander(40), [pack.roll(seed=seed * 50 + n) for n in range(30)]

    alone, interval = [play(tft, seed) for seed in range(8)], sys.getswitchinterval()
    fresh = rulecard.load("tft")  # nothing of it is compiled yet, so the threads race to do that too
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(play, [fresh] * 8, range(8)))
            titles = list(pool.map(lambda _: rulecard.load_text(WEATHER).roll(dice=lambda _: 1).title, range(32)))
    finally:
        sys.setswitchinterval(interval)
    assert together == alone
    assert titles == ["Storm"] * 32
