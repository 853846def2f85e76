"""A brief reply leaves out what is spent, and nothing else."""

import json

import rulecard
from rulecard.engine.seeded import SeededDice
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import write_log
from sample_games import VOYAGE, answer
from support import pack_of, roll
from support import rulecard as command

WEATHER = 'table weather "Weather" on 2d6\n  2-4 "Storm"\n  5-9 "Cloud"\n  10+ "Clear"\n'


def test_brief_replies_lack_only_spent_rules_and_leave_the_same_log():
    full, brief = (Journal(pack_of(VOYAGE), seed=3) for _ in range(2))
    squall, charm = [roll("omens"), answer(5), answer(True)], [roll("omens"), answer(3)]
    others = [{"op": op} for op in ("undo", "redo", "state")]
    for request in [*squall, *charm, *others, {"op": "grant", "rule": "charm"}, roll("omens"), {"op": "throw"}]:
        whole = full.send(request)
        live = [each for each in whole["rules"] if each["status"] != "spent"]
        assert brief.send(request | {"brief": True}) == whole | {"rules": live}
    assert live and live != whole["rules"]
    assert write_log(brief) == write_log(full)
    assert brief.send({"op": "state", "brief": "yes"})["error"]["code"] == "bad-request"


def test_run_can_make_every_reply_brief(tmp_path):
    (pack := tmp_path / "weather.rules").write_text(WEATHER)
    requests = [roll("weather")] * 5 + [{"op": "state", "brief": False}]
    done = command("run", pack, "--seed", 1, "--brief", input="\n".join(map(json.dumps, requests)))
    assert [len(json.loads(line)["rules"]) for line in done.stdout.splitlines()] == [0] * 5 + [5]


def test_the_api_still_lists_every_copy_in_the_protocols_order():
    game, journal = rulecard.load_text(WEATHER).start(seed=1), Journal(pack_of(WEATHER), SeededDice(1))
    for _ in range(20):
        names = [each["name"] for each in journal.send(roll("weather"))["rules"]]
        assert [each.name for each in game.roll("weather").rules] == names
    assert len(names) == 20
