import socket

import pytest

from apps.server.running import TOKEN, Server, bearing, refusal
from support import ROOT

GAME_ROUTES = [("GET", ""), ("POST", "/requests"), ("GET", "/history"), ("GET", "/log"), ("POST", "/tokens")]
HIDING = ROOT / "tests/api/hide_and_seek.rules"


def every_route(server, game):
    paths = server.http.get("/openapi.json").json()["paths"]
    routes = [(method, path.format(name=game[7:], table="weather")) for path in paths for method in paths[path]]
    return [*routes, ("GET", "/openapi.json")]


def test_it_listens_on_loopback(tft):
    assert f" at http://127.0.0.1:{tft.port}" in tft.greeting


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1", "[::1]:8000"])
def test_loopback_hosts_are_answered(tft, host):
    assert tft.http.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host",
    ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example:80", "localhost:80@evil.example", "0.0.0.0", ""],
)
def test_foreign_hosts_are_refused(tft, hiding, host):
    for server in (tft, hiding):
        assert refusal(server.http.get("/games", headers={"Host": host})) == (403, "foreign-host")


def test_a_request_with_no_host_is_refused(tft):
    with socket.create_connection(("127.0.0.1", tft.port)) as connection:
        connection.sendall(b"GET /games HTTP/1.0\r\n\r\n")
        assert b" 403 " in connection.recv(100)


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://localhost:3000", "http://127.0.0.1", ""])
def test_foreign_origins_are_refused_and_change_nothing(tft, hiding, origin):
    for server in (tft, hiding):
        response = server.http.put("/games/foreign", headers={"Origin": origin})
        assert refusal(response) == (403, "foreign-origin") and "access-control-allow-origin" not in response.headers
        assert server.http.get("/games/foreign", headers={"Origin": server.url}).status_code == 404


def test_a_proxy_cannot_lend_out_a_server_with_no_token(tft, hiding):
    forwarded = {"X-Forwarded-For": "192.0.2.1"}
    assert refusal(tft.http.get("/games", headers=forwarded)) == (403, "foreign-host")
    assert hiding.http.get("/games", headers=forwarded).status_code == 200


def test_an_allowed_site_s_pages_may_call_with_a_token(hiding):
    origin = {"Origin": "https://club.example"}
    wish = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,if-match",
    }
    with hiding.client() as page:
        responses = [
            page.options("/games/a/requests", headers=origin | wish),
            page.get("/pack", headers=origin),
            page.get("/pack", headers=origin | bearing(TOKEN)),
        ]
    assert [each.status_code for each in responses] == [200, 401, 200]
    assert {each.headers["access-control-allow-origin"] for each in responses} == {"https://club.example"}


@pytest.mark.parametrize(
    "authorization", [None, "", "Bearer", f"Basic {TOKEN}", f"Bearer {TOKEN}x", TOKEN, b"Bearer \xe9"]
)
def test_with_a_token_every_route_demands_one(hiding, authorization):
    headers = {} if authorization is None else {"Authorization": authorization}
    with hiding.client() as stranger:
        for method, path in every_route(hiding, hiding.new_game()):
            response = stranger.request(method, path, headers=headers)
            assert (*refusal(response), response.headers["www-authenticate"]) == (401, "bad-token", "Bearer")


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer unknown"])
def test_a_bad_token_is_not_taken_for_none(tft, authorization):
    assert refusal(tft.http.get("/games", headers={"Authorization": authorization})) == (401, "bad-token")


@pytest.mark.parametrize("player", [None, "red"])
def test_a_token_opens_only_its_own_game(hiding, player):
    mine, other = hiding.new_game(), hiding.new_game()
    with hiding.client(hiding.token_for(mine, player)) as holder:
        assert holder.get(f"/games/{mine[7:].upper()}").status_code == 200
        for method, route in GAME_ROUTES:
            there, missing = (holder.request(method, game + route, json={}) for game in (other, "/games/none"))
            assert refusal(there) == (403, "not-yours") and there.content == missing.content
        for response in (holder.get("/games"), holder.put("/games/more"), holder.put(other)):
            assert refusal(response) == (403, "not-yours")


def test_a_game_s_token_deals_out_the_players_and_a_new_one_replaces_the_old(hiding):
    game = hiding.new_game()
    with hiding.client(hiding.token_for(game)) as master:
        old, new, blue = (
            master.post(f"{game}/tokens", json={"player": each}).json() for each in ("red", "Red", "blue")
        )
    assert (new["player"], new["game"]) == ("red", game[7:])
    statuses = [hiding.http.get(game, headers=bearing(each["token"])).status_code for each in (old, new, blue)]
    assert statuses == [401, 200, 200]
    assert new["token"].encode() not in hiding.campaign.read_bytes()


def test_another_address_with_a_token_demands_it_even_from_this_machine(tmp_path):
    with Server(HIDING, tmp_path / "games.db", "--host", "0.0.0.0", token=TOKEN) as server, server.client() as stranger:
        assert refusal(stranger.get("/games")) == (401, "bad-token")
        assert server.http.get("/games", headers={"Host": "club.example"}).status_code == 200
        assert refusal(server.http.get("/games", headers={"Origin": "https://evil.example"})) == (403, "foreign-origin")


def test_a_named_host_is_answered_behind_a_proxy(tmp_path):
    with Server(HIDING, tmp_path / "games.db", "--allow-host", "Club.example", token=TOKEN) as server:
        own_page = {"Host": "club.example", "Origin": "https://club.example"}
        assert server.http.get("/games", headers=own_page).status_code == 200
        assert refusal(server.http.get("/games", headers={"Host": "evil.example"})) == (403, "foreign-host")
