"""Twenty clients that retry, and a server that is killed under them."""

import json
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from apps.server.running import TOKEN, Server

CLIENTS, REQUESTS_EACH, GAMES = 20, 12, 2
LEDGER = """\
fact total: number, starts 0

moment pay says "someone pays"
  amount: number

rule paying "Paying"
  on pay: add amount to total
"""


def test_no_request_is_lost_or_doubled(tmp_path):
    (pack := tmp_path / "ledger.rules").write_text(LEDGER)
    finished, cut_off, deadline = threading.Semaphore(0), [], time.monotonic() + 240

    def until_answered(http, game, amount):
        request = {"op": "signal", "moment": "pay", "data": {"amount": amount}}
        while time.monotonic() < deadline:
            try:
                return http.post(f"{game}/requests", json=request, headers={"Idempotency-Key": str(amount)})
            except httpx.TransportError as error:
                cut_off.append(error)
                time.sleep(0.1)
        raise TimeoutError

    def client(number):
        game, receipts = games[number % GAMES], []
        with server.client(tokens[game]) as http:
            for amount in range(number * REQUESTS_EACH + 1, (number + 1) * REQUESTS_EACH + 1):
                reply = until_answered(http, game, amount).raise_for_status().json()
                receipts.append((game, amount, reply))
                finished.release()
            # As if each reply had been lost on the way, those from before the restart too.
            for _, amount, reply in receipts:
                assert until_answered(http, game, amount).json() == reply
        return receipts

    with Server(pack, tmp_path / "games.db", token=TOKEN) as server, ThreadPoolExecutor(CLIENTS) as pool:
        games = [server.new_game() for _ in range(GAMES)]
        tokens = {game: server.token_for(game) for game in games}
        running = [pool.submit(client, number) for number in range(CLIENTS)]
        for _ in range(2):
            assert all(finished.acquire(timeout=120) for _ in range(CLIENTS * REQUESTS_EACH // 3))
            server.kill()
            server.start()
        receipts = [receipt for each in running for receipt in each.result()]

        assert any(not isinstance(error, httpx.ConnectError) for error in cut_off), "no request was in flight"
        assert Counter(game for game, _, _ in receipts) == dict.fromkeys(games, CLIENTS * REQUESTS_EACH // GAMES)
        for game in games:
            told = sorted((reply["revision"], amount) for each, amount, reply in receipts if each == game)
            entries = map(json.loads, server.http.get(f"{game}/log").text.splitlines())
            assert [(each["n"], each["request"]["data"]["amount"]) for each in entries if "request" in each] == told
            assert server.http.get(game).json()["facts"]["total"] == sum(amount for _, amount in told)


def test_of_clients_that_race_from_one_revision_only_one_wins(tft):
    def attempt(headers):
        with tft.client() as http:
            start.wait()
            return http.post(f"{game}/requests", json={"op": "signal", "moment": "bomb_run"}, headers=headers)

    game, start = tft.new_game(), threading.Barrier(CLIENTS)
    with ThreadPoolExecutor(CLIENTS) as pool:
        racing = pool.map(attempt, [{"If-Match": "0"}] * CLIENTS)
        assert Counter(each.status_code for each in racing) == {200: 1, 412: CLIENTS - 1}
        repeating = pool.map(attempt, [{"Idempotency-Key": "one"}] * CLIENTS)
        assert [each.json()["revision"] for each in repeating] == [2] * CLIENTS
