import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulecard.analysis.diff import summaries
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, read_logs, write_log
from rulecard.game.store import database
from rulecard.game.store.campaign import Campaign, Holder
from rulecard.game.store.database import StoreError
from sample_games import EDITED, HIDING, REQUESTS, VOYAGE, answer, statuses
from support import bundled, pack_of, play, roll, signal

STATE = {"op": "state"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "group.db"


@pytest.fixture
def campaign(path):
    with Campaign(path) as opened:
        yield opened


def failure(action, *arguments, **options):
    with pytest.raises(StoreError) as caught:
        action(*arguments, **options)
    return caught.value.code


@settings(max_examples=10)
@given(st.lists(REQUESTS | st.sampled_from([{"op": "redo"}, {"op": "throw"}]), min_size=10, max_size=25))
def test_a_game_opened_afresh_for_each_request_plays_as_one_in_memory(tmp_path_factory, requests):
    path, journal = tmp_path_factory.mktemp("game") / "one.db", Journal(bundled("tft"), seed=8)
    for request in [*requests, STATE]:
        with Campaign(path) as campaign:
            game = campaign.open("One", bundled("tft"), seed=8)
            assert game.send(request) == journal.send(request)
            assert write_log(game) == write_log(journal)


def test_games_are_kept_apart_and_named_loosely(campaign):
    name = "Ma'am \"); DROP TABLE games; -- Æ"
    play(campaign.open(name, pack_of(VOYAGE)), roll("omens"), 3)
    assert statuses(campaign.open("Other", pack_of(VOYAGE)).send(STATE)) == {}
    assert statuses(campaign.open(f"  {name.lower()}".replace("'", "’")).send(STATE)) == {"charm": "active"}
    assert [each[:3] for each in campaign.games()] == [(name, "Voyage", 2), ("Other", "Voyage", 0)]
    assert failure(campaign.create, "OTHER", pack_of(VOYAGE)) == "exists"
    assert failure(campaign.open, "Missing") == "no-game"
    assert failure(campaign.open, "Other", pack_of(HIDING)) == "other-pack"
    assert {failure(campaign.open, bad, pack_of(VOYAGE)) for bad in (" ", "x" * 81, "a\x1b", "\ud800")} == {"bad-name"}


def test_a_new_mission_takes_the_edited_rules_and_says_what_changed(path):
    with Campaign(path) as campaign:
        play(campaign.open("Ship", pack_of(VOYAGE)), roll("omens"), 1)
    with Campaign(path, compare=summaries) as campaign:
        game = campaign.open("Ship", pack_of(EDITED))
        assert play(game, signal("sail", knots=1))["data"] == {"knots": 3}
        [change] = play(game, signal("set_out"))["rules_changed"]
        assert "Fair Wind" in change and "gain 5 knots" in change


def test_lady_luck_carries_over_into_an_overlay(campaign):
    game = campaign.open("Penny", bundled("tft"))
    play(game, roll("luck"), 1)
    play(game, signal("enter_zone"))
    play(game, roll("events"), 36)
    house = pack_of('pack house "House" extends tft\namend table events\n  53 tailwind "Tailwind"\n')
    game = campaign.open("Penny", house)
    assert statuses(play(game, signal("start_mission"))) == {"lady_luck": "active"}
    assert (game.pack.title, game.place) == ("House", {"mission": 2, "zone": 1})
    assert statuses(play(game, {"op": "use", "rule": "luck 1"})) == {"lady_luck": "spent"}


def test_a_key_acts_once_and_is_checked_before_the_revision(campaign):
    game = campaign.open("Ship", pack_of(VOYAGE))
    assert game.exchange(signal("nothing"), key="k").reply["error"]["code"] == "unknown-name"
    first = game.exchange(signal("dawn"), 0, "k")
    game.send(signal("dawn"))
    assert campaign.open("Ship").exchange(signal("dawn") | {"id": 2}, 0, "k") == (first.reply, 1, True)
    assert game.exchange(signal("set_out"), key="k").reply["error"]["code"] == "key-reused"
    stale = game.exchange(signal("dawn"), 1, "other")
    assert (stale.reply["error"]["code"], stale.revision) == ("stale", 2)


def test_a_key_belongs_to_its_player(campaign):
    game = campaign.open("Isle", pack_of(HIDING))
    game.exchange(signal("bury", spot="B2") | {"player": "ann"}, key="k")
    other = game.exchange(signal("bury", spot="B2") | {"player": "bob"}, key="k")
    assert (other.repeated, other.reply["error"]["code"]) == (False, "not-yours")


def test_tokens_are_kept_as_hashes_and_replaced(campaign, path):
    campaign.create("Isle", pack_of(HIDING))
    old, whole, new = (campaign.new_token("isle", player) for player in ("ann", "", "ann"))
    assert list(map(campaign.holder, (old, whole, new, "\ud800"))) == [None, Holder("Isle", ""), ("Isle", "ann"), None]
    assert new.encode() not in path.read_bytes()


def test_threads_share_a_campaign(campaign):
    pack = pack_of(VOYAGE)
    with ThreadPoolExecutor(6) as pool:
        sent = pool.map(lambda n: campaign.open("Ship", pack).exchange(signal("dawn"), key=str(n // 2)), range(60))
        assert sorted(each.revision for each in sent if not each.repeated) == list(range(1, 31))


def test_an_import_adds_a_game_or_brings_it_up_to_date_or_changes_nothing(campaign):
    journal = Journal(pack_of(VOYAGE), seed=1)
    journal.send(roll("omens"))
    early = write_log(journal, "Ship")
    assert campaign.add(read_logs(early)) == [1]
    journal.send(answer(3))
    assert campaign.add(read_logs(write_log(journal, "Ship") + early)) == [1, 0]
    assert write_log(campaign.open("Ship")) == write_log(journal)

    other = read_log(early).journal
    other.send(answer(1))
    assert failure(campaign.add, read_logs(write_log(other, "New") + write_log(other, "Ship"))) == "exists"
    assert failure(campaign.add, read_logs(write_log(Journal(pack_of(EDITED), seed=1), "Ship"))) == "exists"
    assert [each.name for each in campaign.games()] == ["Ship"]


def test_a_step_reads_no_more_late_in_a_game_than_early(campaign):
    def work():
        counted = []
        campaign.database._connection.set_progress_handler(lambda: counted.append(1), 1)
        game = campaign.open("Ship", pack)
        for request in (signal("dawn"), {"op": "undo"}, {"op": "redo"}):
            assert game.send(request)["ok"]
        return len(counted)

    pack = pack_of(VOYAGE)
    game = campaign.create("Ship", pack)
    early = work()
    with campaign.database.transaction(writing=True):
        for _ in range(300):
            game.send(signal("dawn"))
    assert work() <= early


def test_a_new_campaign_on_a_drive_where_sqlite_writes_a_byte_into_an_empty_file(path, monkeypatch):
    connect = sqlite3.connect

    def as_on_fat_under_macos(file, *arguments, **options):
        if not file.exists():
            file.write_bytes(b"S")
        return connect(file, *arguments, **options)

    monkeypatch.setattr(sqlite3, "connect", as_on_fat_under_macos)
    with Campaign(path) as campaign:
        play(campaign.open("Ship", pack_of(VOYAGE)), roll("omens"), 1)
    with Campaign(path, create=False) as campaign:
        assert campaign.open("Ship").revision == 2


class TestAFileThatCannotBeUsed:
    @pytest.fixture
    def whole(self, path):
        with Campaign(path) as campaign:
            game = campaign.open("Penny", bundled("tft"))
            for _ in range(5):
                game.send(signal("enter_zone"))
        return path.read_bytes()

    def outcome(self, path):
        before = path.read_bytes()

        def go_on():
            with Campaign(path) as campaign:
                campaign.open("Penny", bundled("tft")).send(signal("enter_zone"))

        code = failure(go_on)
        assert path.read_bytes() == before
        assert [each.name for each in path.parent.iterdir()] == [path.name]
        return code

    def altered(self, path, statement):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)
        return self.outcome(path)

    @pytest.mark.parametrize(
        "damage",
        [
            lambda data: b"my notes",
            lambda data: b"x",
            lambda data: data[:50],
            lambda data: data[: len(data) // 2],
            lambda data: data[:4096] + bytes(4096) + data[8192:],
            lambda data: data[:-8192] + b"\xff" * 8192,
        ],
    )
    def test_damaged(self, path, whole, damage):
        path.write_bytes(damage(whole))
        assert self.outcome(path) == "damaged"

    @pytest.mark.parametrize(
        "statement",
        [
            "UPDATE entries SET body = substr(body, 2)",
            "UPDATE texts SET body = 7",
            "DELETE FROM texts",
            "DELETE FROM entries",
            "DROP TABLE entries",
            "PRAGMA application_id = 1",
        ],
    )
    def test_damaged_within(self, path, whole, statement):
        assert self.altered(path, statement) == "damaged"

    def test_another_programs(self, path):
        assert self.altered(path, "CREATE TABLE songs (name)") == "damaged"

    def test_newer(self, path, whole):
        assert self.altered(path, "PRAGMA user_version = 3") == "newer"

    @pytest.mark.parametrize("lock", ["BEGIN EXCLUSIVE", "BEGIN IMMEDIATE"])
    def test_locked(self, path, whole, monkeypatch, lock):
        monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.05)
        with closing(sqlite3.connect(path)) as other:
            other.execute(lock)
            assert self.outcome(path) == "locked"

    def test_full_and_then_no_longer(self, path, whole):
        with Campaign(path) as campaign:
            game = campaign.open("Penny")
            campaign.database.rows("PRAGMA max_page_count = 1")  # SQLite's own stand-in for a full disk
            with pytest.raises(StoreError, match="disk is full"):
                for _ in range(1_000):
                    before, zone = path.read_bytes(), game.place["zone"]
                    game.send(signal("enter_zone"))
            assert path.read_bytes() == before
            campaign.database.rows("PRAGMA max_page_count = 100000")
            assert game.send(signal("enter_zone"))["data"]["zone"] == zone + 1

    def test_missing(self, tmp_path):
        paths = [(tmp_path, True), (tmp_path / "no" / "a.db", True), (tmp_path / "a.db", False)]
        assert {failure(Campaign, *each) for each in paths} == {"unusable"}
        assert not list(tmp_path.iterdir())
