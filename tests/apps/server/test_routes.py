import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import rulecard
import support
from api import acceptance
from api.traffic import Wanderer, strict
from apps.server.running import Server, refusal
from support import undescribed

ROLL = {"op": "roll", "table": "table_a"}
SET = {"op": "set", "facts": {"in_formation": True}}


def sender(server, game):
    def send(request):
        content = request if isinstance(request, str) else json.dumps(request)
        return server.http.post(f"{game}/requests", content=content).json()

    return send


def test_the_acceptance_cases_hold(tft):
    assert acceptance.failures(lambda: sender(tft, tft.new_game(dice="ask"))) == []


@pytest.mark.parametrize("dice", ["roll", "ask"])
def test_replies_are_those_of_the_api_with_a_revision(tft, dice):
    game, twin = tft.new_game(seed=5, dice=dice), rulecard.load("tft").start(seed=5, dice=dice)
    changes = 0
    for request, reply in Wanderer(sender(tft, game), 1).wander(50):
        changes += reply["ok"] and request["op"] not in ("state", "describe")
        assert reply == twin.send(request) | {"revision": changes}
    assert rulecard.load("tft").restore(tft.http.get(f"{game}/log").text).state() == twin.state()


def test_the_servers_own_messages_are_described(tft):
    definitions = tft.http.get("/openapi.json").json()["components"]["schemas"]
    own = {name: each for name, each in definitions.items() if name not in rulecard.schema("reply")["$defs"]}
    assert "GameRequest" in own and undescribed(own) == []


def test_every_route_gives_what_the_openapi_document_says(tft):
    document, game = tft.http.get("/openapi.json").json(), tft.new_game(seed=1)
    tft.http.post(f"{game}/requests", json=ROLL)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            body = {"op": "state"} if path.endswith("requests") else None
            response = tft.http.request(method, path.format(name=game[7:], table="events"), json=body)
            content = operation["responses"][str(response.raise_for_status().status_code)]["content"]
            if schema := content[response.headers["content-type"]].get("schema"):
                strict(schema | {"components": document["components"]}).validate(response.json())


def test_starting_a_game_twice_starts_it_once(tft):
    assert tft.http.put("/games/Memphis Belle", json={"seed": 4}).json()["revision"] == 0
    tft.http.post("/games/memphis belle/requests", json=SET)
    for same in ({}, {"seed": 4, "dice": "roll"}):
        assert tft.http.put("/games/Memphis Belle", json=same).json()["revision"] == 1
    for other in ({"seed": 5}, {"dice": "ask"}):
        assert refusal(tft.http.put("/games/Memphis Belle", json=other)) == (409, "exists")
    listed = [each for each in tft.http.get("/games").json()["games"] if "Belle" in each["name"]]
    assert [(each["name"], each["revision"]) for each in listed] == [("Memphis Belle", 1)]


def test_a_retry_with_the_same_key_acts_once(tft):
    game, headers = tft.new_game(), {"Idempotency-Key": "a", "If-Match": '"0"'}
    first, again = (tft.http.post(f"{game}/requests", json=SET, headers=headers) for _ in range(2))
    assert (first.status_code, again.status_code, first.content) == (200, 200, again.content)
    assert ("idempotent-replayed" in first.headers, again.headers["idempotent-replayed"]) == (False, "true")
    assert refusal(tft.http.post(f"{game}/requests", json=ROLL, headers=headers)) == (409, "key-reused")
    assert tft.http.get(game).json()["revision"] == 1
    elsewhere = tft.http.post(f"{tft.new_game()}/requests", json=SET, headers=headers)
    assert elsewhere.status_code == 200 and "idempotent-replayed" not in elsewhere.headers


def test_a_stale_revision_is_refused(tft):
    game = tft.new_game()
    tag = tft.http.get(game).headers["etag"]
    assert tft.http.post(f"{game}/requests", json=SET, headers={"If-Match": tag}).headers["etag"] == '"1"'
    tft.http.post(f"{game}/requests", json={"op": "undo"})
    for stale in (tag, "0", 'W/"1"'):
        late = tft.http.post(f"{game}/requests", json=SET, headers={"If-Match": stale})
        assert (*refusal(late), late.json()["revision"]) == (412, "stale", 2)
    assert refusal(tft.http.post(f"{game}/requests", json=SET, headers={"If-Match": "two"})) == (400, "bad-request")
    assert tft.http.post(f"{game}/requests", json=SET, headers={"If-Match": "*"}).json()["revision"] == 3


def test_history_comes_in_pages(tft):
    game = tft.new_game(seed=2)
    effects = tft.http.post(f"{game}/requests", json={"op": "grant", "rule": "events 36"}).json()["effects"]
    tft.http.post(f"{game}/requests", json={"op": "undo"})
    steps = [{"revision": 1, "op": "grant", "player": None, "effects": effects}]
    steps += [{"revision": 2, "op": "undo", "player": None, "effects": []}]
    for since in (0, 1, 2, 10**30):
        expected = {"revision": 2, "more": False, "steps": steps[since:]}
        assert effects and tft.http.get(f"{game}/history", params={"since": since}).json() == expected
    for _ in range(50):
        tft.http.post(f"{game}/requests", json={"op": "redo"})
        tft.http.post(f"{game}/requests", json={"op": "undo"})
    page = tft.http.get(f"{game}/history").json()
    assert (page["revision"], page["more"], len(page["steps"])) == (100, True, 100)
    assert [step["revision"] for step in tft.http.get(f"{game}/history?since=100").json()["steps"]] == [101, 102]


def test_a_table_is_rolled_without_a_game(tft):
    draw = rulecard.load("tft").roll("events", seed=7, facts={"mode": "group"})
    body = tft.http.post("/tables/events/roll", json={"seed": 7, "facts": {"mode": "group"}}).json()
    assert (body["text"], body["rows"][0]["title"]) == (str(draw), draw.title)
    assert refusal(tft.http.post("/tables/event/roll")) == (422, "unknown-name")


@pytest.mark.parametrize(
    ("method", "path", "content", "expected"),
    [
        ("POST", "{game}/requests", b"{not json", (400, "bad-json")),
        ("POST", "{game}/requests", b"", (400, "bad-json")),
        ("POST", "{game}/requests", b"\xff\xfe\xfd", (400, "bad-json")),
        ("POST", "{game}/requests", b"[" * 200_000, (400, "bad-json")),
        ("POST", "{game}/requests", b'{"op": "answer", "value": NaN}', (400, "bad-request")),
        ("POST", "{game}/requests", b'{"op": "roll", "table": "\\ud800"}', (422, "unknown-name")),
        ("POST", "{game}/requests", b'{"op": "answer", "value": 1}', (409, "no-question")),
        ("POST", "{game}/requests", '\ufeff{"op": "state"}'.encode(), (200, None)),
        ("POST", "{game}/requests", '{"op": "state"}'.encode("utf-16"), (200, None)),
        ("POST", "{game}/tokens", b'{"player": "red"}', (422, "unknown-name")),
        ("POST", "{game}/tokens", b'{"player": ""}', (422, "unknown-name")),
        ("POST", "{game}/tokens", b'{"players": "red"}', (400, "bad-request")),
        ("PUT", "/games/new", b'{"seed": "7"}', (400, "bad-request")),
        ("PUT", "/games/new", b'{"dice": ["ask"]}', (400, "bad-request")),
        ("PUT", "/games/new", b"[]", (400, "bad-request")),
        ("PUT", "/games/" + "n" * 81, b"", (422, "bad-name")),
        ("GET", "/games/new", b"", (404, "no-game")),
        ("GET", "/docs", b"", (404, "not-found")),
        ("DELETE", "{game}", b"", (405, "bad-method")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_refusal(tft, method, path, content, expected):
    response = tft.http.request(method, path.format(game=tft.new_game()), content=content)
    assert refusal(response) == expected
    assert str(tft.campaign.parent) not in response.text


def test_deep_nesting_is_refused_at_any_depth(tft):
    game = tft.new_game(dice="ask")
    for depth in (100, 900, 3_000, 4_900, 9_900, 9_990):
        for start in (
            '{"op": "set", "facts": {"mode": ',
            '{"op": "signal", "moment": "landing", "data": {"modifiers": ',
        ):
            content = start + "[" * depth + "]" * depth + "}}"
            response = tft.http.post(f"{game}/requests", content=content, headers={"Idempotency-Key": "deep"})
            assert response.status_code in (400, 422)


def test_size_is_limited_whether_or_not_it_is_declared(tft):
    game, padded = tft.new_game(), b'{"op": "state"}'.ljust(1_000_000)
    assert tft.http.post(f"{game}/requests", content=padded).status_code == 200
    for content in (padded + b" ", iter([padded, b" "])):
        assert refusal(tft.http.post(f"{game}/requests", content=content)) == (413, "too-large")


def test_the_command_line_shares_the_campaign_while_it_is_served(tft):
    game = tft.new_game(dice="ask")
    done = support.rulecard("run", "tft", "--campaign", tft.campaign, "--game", game[7:], input=json.dumps(ROLL))
    assert json.loads(done.stdout)["question"] == tft.http.get(game).json()["question"] is not None


def test_trouble_with_the_file_is_told_to_the_owner_and_not_to_the_caller(tmp_path):
    shutil.copy(support.ROOT / "tests/api/hide_and_seek.rules", pack := tmp_path / "pack.rules")
    with Server(pack, campaign := tmp_path / "games.db") as server:
        game, roll = server.new_game(), {"op": "roll", "table": "weather"}
        with closing(sqlite3.connect(campaign, isolation_level=None)) as other_program:
            other_program.execute("BEGIN EXCLUSIVE")
            locked = server.http.post(f"{game}/requests", json=roll)
            other_program.execute("ROLLBACK")
            assert (*refusal(locked), locked.headers["retry-after"]) == (503, "busy", "1")
            assert server.http.post(f"{game}/requests", json=roll).json()["revision"] == 1
            other_program.execute("UPDATE entries SET body = x'00'")
        damaged = server.http.get(f"{game}/history")
        assert refusal(damaged) == (500, "storage") and "games.db" not in damaged.text
        assert "games.db is damaged" in server.output()
