"""Real processes, killed and crowded. RULECARD_KILLS=200 runs the long version."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from rulecard.game.journal.log import read_log, write_log
from rulecard.game.store.campaign import Campaign
from sample_games import VOYAGE, answer
from support import roll, rulecard, signal


@pytest.fixture
def command(tmp_path):
    (tmp_path / "voyage.rules").write_text(VOYAGE + 'rule tide "Tide"\n  on sail: add 1 to knots\n')
    return ["run", str(tmp_path / "voyage.rules"), "--campaign", str(tmp_path / "group.db")]


def lines(requests):
    return "".join(json.dumps(each) + "\n" for each in requests)


def kept(tmp_path, name):
    with Campaign(tmp_path / "group.db") as campaign:
        campaign.database.check_whole()
        game = campaign.open(name)
        assert read_log(write_log(game)).journal.state == game.state
        return [entry["request"] for entry in game.entries()]


def test_kills_at_random_instants_lose_no_answered_request(command, tmp_path):
    def request(number):
        """Every other one leaves a question open."""
        return answer(number) if number % 2 else signal("sail")

    chance, saved, cut_short = random.Random(6), 0, 0
    for attempt in range(int(os.environ.get("RULECARD_KILLS", "8"))):
        arguments = [sys.executable, "-m", "rulecard", *command]
        with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:

            def feed(process=process, start=saved):
                with suppress(OSError):
                    for number in range(start, start + 100_000):
                        process.stdin.write(lines([request(number)]).encode())

            (feeder := threading.Thread(target=feed)).start()
            # Most kills fall in the thick of writing; the others fall anywhere in starting up.
            early = attempt % 5 == 0
            output = b"" if early else process.stdout.readline()
            time.sleep(chance.uniform(0, 0.5 if early else 0.04))
            process.kill()
            output += process.stdout.read()
            feeder.join()
        replies = [json.loads(line) for line in output.split(b"\n")[:-1]]
        assert all(reply["ok"] for reply in replies)
        cut_short += (tmp_path / "group.db-journal").exists()
        with Campaign(tmp_path / "group.db") as campaign:
            now = campaign.open("voyage").revision if "voyage" in campaign else 0
        assert now - saved in (len(replies), len(replies) + 1)  # one more may be saved and not yet answered
        saved = now
    assert saved and kept(tmp_path, "voyage") == list(map(request, range(saved)))
    print(f"{saved} requests kept; {cut_short} kills fell inside a write")


def test_eight_processes_writing_to_one_file_lose_nothing(command, tmp_path):
    """Four share a game, and four have one each. The file does not exist when they start."""

    def requests(writer):
        return [signal("sail", knots=writer * 100 + number) for number in range(40)]

    def run(writer):
        done = rulecard(*command, "--game", "shared" if writer < 4 else writer, input=lines(requests(writer)))
        assert (done.returncode, done.stdout.count('"ok": true')) == (0, 40), done.stderr

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(8)))
    shared = kept(tmp_path, "shared")
    for writer in range(8):
        log = shared if writer < 4 else kept(tmp_path, str(writer))
        assert [each for each in log if each["data"]["knots"] // 100 == writer] == requests(writer)


def test_when_the_disk_takes_no_more_a_request_is_refused_and_the_rest_are_kept(command, tmp_path):
    resource = pytest.importorskip("resource")
    rulecard(*command, input=lines([roll("omens"), answer(3)]))
    size = (tmp_path / "group.db").stat().st_size
    done = rulecard(
        *command,
        input=lines([signal("dawn")] * 60),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, len(replies), replies[-1]["error"]["code"]) == (1, 60, "not-saved")
    assert "disk is full" in done.stderr and "Traceback" not in done.stderr
    assert len(kept(tmp_path, "voyage")) == 2 + sum(reply["ok"] for reply in replies)
