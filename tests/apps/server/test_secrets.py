"""A player's token shows nothing of another's secrets, by any route."""

import pytest

from apps.server.running import refusal
from support import signal

SECRET = 987_654


@pytest.fixture
def table(hiding):
    game = hiding.new_game(dice="ask")
    with hiding.client(hiding.token_for(game, "red")) as red, hiding.client(hiding.token_for(game, "blue")) as blue:
        yield game, red, blue


def test_a_player_s_requests_are_theirs_whatever_they_say(table):
    game, red, blue = table
    assert str(SECRET) in red.post(f"{game}/requests", json=signal("hide", spot=SECRET)).text
    for said in ({}, {"player": None}, {"player": "BLUE"}):
        caches = blue.post(f"{game}/requests", json={"op": "state", **said}).json()["things"]["caches"]
        assert caches == [{"hidden": True, "owner": "red"}]
    for other in ("red", "", False, 0, ["blue"]):
        assert refusal(blue.post(f"{game}/requests", json={"op": "state", "player": other})) == (403, "not-yours")


def test_a_player_cannot_do_what_is_for_the_game_master_or_another(table):
    game, red, blue = table
    red.post(f"{game}/requests", json=signal("hide", spot=SECRET))
    for request in [
        {"op": "undo"},
        {"op": "set", "facts": {"cache_1.owner": "blue"}},
        {"op": "grant", "rule": "weather 1"},
        {"op": "roll", "table": "weather", "override": "because"},
        signal("hide", who="red", spot=1),
    ]:
        assert refusal(blue.post(f"{game}/requests", json=request)) == (403, "not-yours")
    for response in (
        blue.get(f"{game}/log"),
        blue.post(f"{game}/tokens"),
        blue.post(f"{game}/tokens", json={"player": "red"}),
    ):
        assert refusal(response) == (403, "not-yours")
    red.post(f"{game}/requests", json=signal("scatter"))
    for request in ({"op": "answer", "value": 1}, {"op": "throw"}):
        assert refusal(blue.post(f"{game}/requests", json=request)) == (403, "not-yours")
    red.post(f"{game}/requests", json={"op": "undo"})
    assert refusal(blue.post(f"{game}/requests", json={"op": "redo"})) == (403, "not-yours")


def test_another_s_idempotency_key_replays_nothing(hiding, table):
    game, red, blue = table
    key, red_s, master_s = {"Idempotency-Key": "1"}, signal("hide", spot=SECRET), signal("hide", who="red", spot=SECRET)
    red.post(f"{game}/requests", json=red_s, headers=key).raise_for_status()
    hiding.http.post(f"{game}/requests", json=master_s, headers=key).raise_for_status()
    for copied in (red_s | {"player": "red"}, master_s):
        assert refusal(blue.post(f"{game}/requests", json=copied, headers=key)) == (403, "not-yours")
    # Nor does a right guess at the request differ from a wrong one: it is simply blue's own.
    own = blue.post(f"{game}/requests", json=red_s, headers=key)
    assert (own.json()["data"]["who"], own.json()["revision"]) == ("blue", 3)


def seen_by_the_others(server, players, opening, secret_moves, later_moves):
    """Every byte that the second player is sent, in a game where the first has made these secret moves."""
    game, seen = server.new_game(dice="ask", seed=1), []
    for request in opening:
        server.http.post(f"{game}/requests", json=request).raise_for_status()
    keeper, other = (server.client(server.token_for(game, player)) for player in players)
    with keeper, other:
        for number, (sender, request) in enumerate(
            [*((keeper, each) for each in secret_moves), *((other, each) for each in later_moves)]
        ):
            key = {"Idempotency-Key": str(number)}
            sent = sender.post(f"{game}/requests", json=request, headers=key)
            assert sender is other or sent.status_code == 200, sent.text
            looks = [other.get(game), other.get(f"{game}/history"), other.get("/pack")]
            looks += [other.post(f"{game}/requests", json={"op": "state"}, headers=key | {"If-Match": "999"})]
            if sender is other:
                looks += [sent, other.post(f"{game}/requests", json=request, headers=key)]
            seen += [(each.status_code, each.text) for each in looks]
        return seen, keeper.get(f"{game}/history").text


def test_two_games_that_differ_only_in_a_secret_look_the_same(hiding):
    def game(spot, face):
        secret = [signal("hide", spot=spot), signal("scatter"), {"op": "answer", "value": face}]
        later = [signal("hide", spot=5), signal("seek", spot=6), {"op": "undo"}, signal("seek", spot=5), {"op": "redo"}]
        return seen_by_the_others(hiding, ("red", "blue"), [], secret, later)

    (one, own), (other, other_own) = game(SECRET, 17), game(3, 900)
    assert one == other
    assert str(SECRET) in own and own != other_own


def test_what_is_revealed_reaches_the_others_through_the_history(table):
    game, red, blue = table
    red.post(f"{game}/requests", json=signal("hide", spot=SECRET))
    red.post(f"{game}/requests", json=signal("seek", spot=SECRET))
    steps = blue.get(f"{game}/history").json()["steps"]
    assert [(step["player"], [each["kind"] for each in step["effects"]]) for step in steps] == [
        ("red", []),
        ("red", ["revealed"]),
    ]
