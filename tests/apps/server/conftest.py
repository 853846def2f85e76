import pytest

from apps.server.running import TOKEN, Server
from support import ROOT


@pytest.fixture(scope="session")
def tft(tmp_path_factory):
    """With no token."""
    with Server("tft", tmp_path_factory.mktemp("tft") / "games.db") as server:
        yield server


@pytest.fixture(scope="session")
def hiding(tmp_path_factory):
    """A pack with players and secrets, behind a token, for the site https://club.example."""
    pack, options = ROOT / "tests/api/hide_and_seek.rules", ["--allow-origin", "https://Club.example:443/"]
    with Server(pack, tmp_path_factory.mktemp("hiding") / "games.db", *options, token=TOKEN) as server:
        yield server
