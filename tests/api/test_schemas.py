import json
import typing
from functools import cache

import pytest
from jsonschema import Draft202012Validator

import rulecard
import support
from api.traffic import Wanderer, strict
from rulecard.engine import questions
from rulecard.language.loading import load
from rulecard.model.diagnostics import Mistake
from rulecard.model.stored import node_types, pack_from_json, pack_to_json

PACKS = [
    "tft",
    "troopers",
    support.ROOT / "tests/api/hide_and_seek.rules",
    support.ROOT / "tests/fuzz/seeds/voyage.rules",
    support.ROOT / "tests/fuzz/seeds/cards.rules",
]
WEATHER = 'table weather "Weather" on 2d6\n  2-9 "Cloud"\n  10+ "Clear"\n'


@cache
def traffic_of(pack):
    games = [rulecard.load(pack).start(seed=seed, dice="ask" if seed % 2 else "roll") for seed in range(4)]
    pairs = [pair for seed, game in enumerate(games) for pair in Wanderer(game.send, seed).wander(120)]
    for rule in games[0].send({"op": "describe"})["pack"]["rules"]:  # some effects come from only a few rows
        wanderer = Wanderer(rulecard.load(pack).start(seed=1).send, 0) if rule["table"] else None
        if wanderer and wanderer.send({"op": "grant", "rule": rule["name"]})["ok"]:
            wanderer.send({"op": "use", "rule": rule["name"]})
            pairs += wanderer.wander(6)
    if pack == "tft":  # wandering takes a thing out of a list only by luck
        player = Wanderer(rulecard.load(pack).start(seed=1).send, 0)
        player.send({"op": "grant", "rule": "curious_george"})
        player.send(support.signal("wave", fighters=[{"model": "Me 109"}]))
        pairs += player.traffic
    return json.loads(json.dumps(pairs))


def validator(name):
    return Draft202012Validator(rulecard.schema(name))


def distinct(reply):
    """What makes a reply worth checking: the same shapes need not be checked over and over."""
    effects = [(each["kind"], type(each.get("after")).__name__) for each in reply.get("effects", ())]
    return str((list(reply), list(reply.get("question") or reply.get("error") or ()), sorted(set(effects))))


@pytest.mark.parametrize("name", ["pack", "request", "reply"])
def test_the_command_writes_a_valid_schema(name):
    written = json.loads(support.rulecard("schema", name).stdout)
    Draft202012Validator.check_schema(written)
    assert written == rulecard.schema(name)


def test_an_unknown_schema_is_refused_by_name():
    with pytest.raises(ValueError, match='"pack", "request" and "reply"'):
        rulecard.schema("packs")
    assert support.rulecard("schema", "packs").returncode == 2


@pytest.mark.parametrize("pack", PACKS, ids=str)
def test_real_traffic_fits_and_has_no_entry_that_the_schemas_lack(pack):
    requests, replies, seen = validator("request"), strict(rulecard.schema("reply")), {}
    for request, reply in traffic_of(pack):
        shape = distinct(reply)
        seen[shape] = seen.get(shape, 0) + 1
        if seen[shape] <= 4:
            requests.validate(request)
            replies.validate(reply)


def test_that_traffic_has_every_kind_of_message():
    traffic = [pair for pack in PACKS for pair in traffic_of(pack)]
    accepted = [(request, reply) for request, reply in traffic if reply["ok"]]
    ops = [each["properties"]["op"] for each in rulecard.schema("request")["$defs"].values()]
    tried = {request["op"] for request, reply in traffic if reply["ok"] or reply["error"]["code"] != "bad-request"}
    assert tried == {op for each in ops for op in each.get("enum", [each.get("const")])}
    asked = {reply["question"]["kind"] for _, reply in accepted if reply["question"]}
    assert asked == {"wait", *typing.get_args(typing.get_type_hints(questions.Question)["kind"])}
    assert asked == set(typing.get_args(typing.get_type_hints(rulecard.Question)["kind"]))
    told = {effect["kind"] for _, reply in accepted for effect in reply["effects"]}
    assert told == {kind.kind for kind in map(rulecard.__getattr__, EFFECTS)}


EFFECTS = [each["$ref"].rpartition("/")[2] for each in rulecard.schema("reply")["$defs"]["Effect"]["oneOf"]]


def mangled_requests():
    """A sound request for each op of the schema, and each with one entry added, left out or of another type."""
    for shape in rulecard.schema("request")["$defs"].values():
        entries = shape["properties"]
        own = [name for name in entries if name not in ("op", "player", "override", "id")]
        for op in entries["op"].get("enum", [entries["op"].get("const")]):
            sound = {"op": op} | {name: "x" if entries[name].get("type") == "string" else {} for name in own}
            yield from (sound, sound | {"id": [1]}, sound | {"surprise": 1})
            for name in own:
                yield {key: value for key, value in sound.items() if key != name}
                yield from (sound | {name: value} for value in (None, 1, True, "x", [], {}))


def test_the_schema_and_the_game_agree_on_every_entry_of_every_op():
    pack, schema, verdicts = rulecard.load_text(WEATHER), validator("request"), set()
    for request in mangled_requests():
        refused = pack.start().send(request).get("error", {}).get("code") == "bad-request"
        assert refused != schema.is_valid(request), request
        verdicts.add(refused)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"op": "roll"}, '"roll" needs "table", as text.'),
        ({"op": "grant", "rule": 3}, '"grant" needs "rule", as text.'),
        ({"op": "signal", "moment": "x", "data": []}, '"signal" needs "data", as an object.'),
        ({"op": "answer"}, '"answer" needs "value".'),
        ({"op": "signal", "moment": "x", "n": 1}, '"signal" takes no "n". A moment\'s fields go inside "data".'),
        ({"op": "reedo"}, 'There is no op "reedo". Did you mean `redo`?'),
    ],
    ids=str,
)
def test_a_refused_shape_is_explained(request_, message):
    assert rulecard.load_text(WEATHER).start().send(request_)["error"] == {"code": "bad-request", "message": message}


@pytest.mark.parametrize("name", ["request", "reply", "pack"])
def test_every_definition_is_described(name):
    assert support.undescribed(rulecard.schema(name)["$defs"]) == []


@pytest.mark.parametrize(
    "request_",
    [
        [],
        {},
        {"op": "dance"},
        {"op": "roll"},
        {"op": "roll", "table": 3},
        {"op": "set", "facts": []},
        {"op": "signal", "moment": "wave", "count": 3},
        {"op": "answer"},
        {"op": "redo", "times": 2},
        {"op": "state", "override": 3},
    ],
    ids=str,
)
def test_the_schema_and_the_game_refuse_the_same_shapes(request_):
    assert not validator("request").is_valid(request_)
    assert rulecard.load_text(WEATHER).start().send(request_)["error"]["code"] == "bad-request"


def test_a_reply_may_gain_entries_but_not_lose_or_change_them():
    reply = rulecard.load_text(WEATHER).start().send({"op": "roll", "table": "weather"})
    [drawn] = reply["effects"]
    assert validator("reply").is_valid(reply | {"later": 1})
    assert not strict(rulecard.schema("reply")).is_valid(reply | {"effects": [drawn | {"later": 1}]})
    assert not validator("reply").is_valid(reply | {"effects": [drawn | {"line": "3"}]})
    assert not validator("reply").is_valid(reply | {"effects": [{k: v for k, v in drawn.items() if k != "table"}]})
    assert not validator("reply").is_valid({"ok": False})


@pytest.mark.parametrize("pack", PACKS, ids=str)
def test_compiled_packs_fit(pack):
    body = json.loads(pack_to_json(support.checked(load(pack))))
    # The examples are most of the bulk, and much alike.
    examples = [each for each in body["declarations"] if each["is"] == "Example"]
    body["declarations"] = [each for each in body["declarations"] if each["is"] != "Example"] + examples[::10]
    validator("pack").validate(body)


def test_an_overlay_fits():
    text = 'pack house "House" extends tft\n\namend table events\n  53 tailwind "Tailwind" [RRX]\n'
    body = json.loads(pack_to_json(support.pack_of(text)))
    assert body["changes"]
    validator("pack").validate(body | {"declarations": []})


def test_the_pack_schema_has_every_kind_of_node():
    assert set(node_types()) - {"WrittenPack"} <= set(rulecard.schema("pack")["$defs"])


@pytest.mark.parametrize(
    "damage",
    [
        lambda pack: pack.update(format=2),
        lambda pack: pack.pop("title"),
        lambda pack: pack.update(surprise=1),
        lambda pack: pack["declarations"][0].update(rows={}),
        lambda pack: pack["declarations"][0]["dice"].update(sides="6"),
        lambda pack: pack["declarations"][0]["dice"].update({"is": "Span"}),
        lambda pack: pack["declarations"][0]["rows"][0].update(kind="card"),
    ],
)
def test_the_schema_and_the_reader_refuse_the_same_damage(damage):
    body = json.loads(pack_to_json(support.pack_of(WEATHER)))
    assert validator("pack").is_valid(body)
    damage(body)
    assert not validator("pack").is_valid(body)
    with pytest.raises(Mistake):
        pack_from_json(json.dumps(body), "pack.json")
