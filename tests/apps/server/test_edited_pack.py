"""A server that is started again on edited rules."""

from apps.server.running import Server, refusal
from sample_games import VOYAGE
from support import signal


def test_a_client_may_ask_first_and_is_told_what_was_set_aside(tmp_path):
    (pack := tmp_path / "voyage.rules").write_text(VOYAGE)
    with Server(pack, tmp_path / "games.db") as server:
        requests = f"{server.new_game()}/requests"
        server.http.post(requests, json={"op": "grant", "rule": "charm"}).raise_for_status()
        server.kill()
        pack.write_text(VOYAGE.replace('charm "Charm"', 'curse "Curse"'))
        server.start()
        asked = server.http.post(requests, json=signal("set_out") | {"keep_all": True})
        assert refusal(asked) == (409, "would-lose") and asked.json()["error"]["lost"][0].startswith("Charm")
        reply = server.http.post(requests, json=signal("set_out") | {"brief": True}).json()
        assert reply["rules"] == [] and reply["rules_changed"][-1].startswith("Set aside: Charm")
