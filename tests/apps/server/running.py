"""A real `rulecard serve` in a process of its own, reached only over loopback."""

import os
import re
import subprocess
import sys
import tempfile

import httpx

TOKEN = "the-owner-of-this-server"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "RULECARD_TOKEN"}


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


class Server:
    def __init__(self, pack, campaign, *options, token=""):
        self.command = [sys.executable, "-m", "rulecard", "serve", str(pack), "--campaign", str(campaign), *options]
        self.campaign, self.token, self.port = campaign, token, 0
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = self.client(token)

    def start(self):
        """After a stop, on the same port."""
        self.process = subprocess.Popen(
            [*self.command, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            text=True,
            env=ENVIRONMENT | {"RULECARD_TOKEN": self.token} if self.token else ENVIRONMENT,
        )
        self.greeting = self.process.stdout.readline()
        found = re.search(r"http://\S+:(\d+)$", self.greeting)
        assert found, self.output()
        self.port = int(found[1])

    def client(self, token=""):
        headers = bearing(token) if token else {}
        return httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=60)

    def output(self):
        self.errors.seek(0)
        return self.errors.read()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.kill()
        assert "Traceback" not in self.output(), self.output()

    def new_game(self, **settings):
        path = f"/games/{os.urandom(6).hex()}"
        self.http.put(path, json=settings).raise_for_status()
        return path

    def token_for(self, game, player=None):
        return self.http.post(f"{game}/tokens", json={"player": player}).raise_for_status().json()["token"]


def refusal(response):
    return response.status_code, response.json().get("error", {}).get("code")
