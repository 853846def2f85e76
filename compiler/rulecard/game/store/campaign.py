"""A campaign's games. Every request is one transaction, on the disk before it is answered."""

import hashlib
import json
import secrets
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

from rulecard.engine.questions import Refusal
from rulecard.engine.seeded import DiceSource
from rulecard.game import replies
from rulecard.game.game import Reply
from rulecard.game.identity import other_game_words, same_game
from rulecard.game.journal.journal import Compare, Journal, tell_nothing
from rulecard.game.journal.log import Log
from rulecard.game.journal.pages import begin, rules_of
from rulecard.game.requests import LOOKING_OPS, logged_request
from rulecard.game.store.database import Database, StoreError
from rulecard.game.store.pages import PagesOnDisk, Texts, compress_json, decompress_json
from rulecard.model.diagnostics import suggest
from rulecard.model.pack import Pack

LONGEST_NAME = 80


class Receipt(NamedTuple):
    """The reply to a request, and the revision that it left the game at."""

    reply: Reply
    revision: int
    repeated: bool = False  # the key had been used, and this is its first reply


class Listing(NamedTuple):
    """One game in the list of a campaign's games."""

    name: str
    title: str  # of its pack
    revision: int
    played: str  # when it was last written to, in UTC


class Holder(NamedTuple):
    """The game and the player that a token is for."""

    game: str
    player: str  # "" for the whole game


class SavedGame(Journal):
    """A journal that is kept in a campaign file.

    Any number of these, in any number of processes, may stand for the same game.
    """

    def __init__(
        self, name: str, pages: PagesOnDisk, pack: Pack, dice: DiceSource | None, seed: int | None, compare: Compare
    ) -> None:
        super().__init__(pack, dice, _seed_or_random(seed), pages, compare)
        self.name, self._disk = name, pages

    @property
    def revision(self) -> int:
        """The last entry's number. The position is not read: it may yet be rolled back, and must not be remembered."""
        return self._disk.last_number()

    def send(self, request: Any, revision: int | None = None) -> Reply:
        return self.exchange(request, revision).reply

    def exchange(self, request: Any, revision: int | None = None, key: str | None = None) -> Receipt:
        """Send a request in one transaction.

        A request that is sent again with the same `key` acts once. Raises `StoreError`, with nothing changed.
        """
        database = self._disk.database
        looking = isinstance(request, dict) and request.get("op") in LOOKING_OPS
        try:
            with database.transaction(writing=not looking):
                if key is None or looking:
                    return Receipt(super().send(request, revision), self.revision)
                return self._send_once(logged_request(request), revision, key)
        except Refusal as refusal:
            return Receipt(replies.refusal(self.pack, refusal), self.revision)

    def _send_once(self, request: dict[str, Any], revision: int | None, key: str) -> Receipt:
        database, asked = self._disk.database, _digest(json.dumps(request, sort_keys=True))
        # Each player has keys of his own, so that none can be given another's reply.
        where = (self._disk.game, json.dumps(request.get("player")).lower(), _digest(key))
        if body := database.value("SELECT body FROM receipts WHERE game = ? AND player = ? AND key = ?", *where):
            first = decompress_json(database, body)
            if first["request"] != asked:
                raise Refusal("key-reused", "This idempotency key has been used for another request.")
            return Receipt(first["reply"], first["revision"], True)
        receipt = Receipt(super().send(request, revision), self.revision)
        if receipt.reply["ok"]:
            body = compress_json({"request": asked, "reply": receipt.reply, "revision": receipt.revision})
            database.rows("INSERT INTO receipts VALUES (?, ?, ?, ?)", *where, body)
        return receipt


class Campaign:
    """An open campaign file. Threads may share one. Every method may raise `StoreError`."""

    def __init__(self, path: str | Path, create: bool = True, compare: Compare = tell_nothing) -> None:
        self.database, self._compare = Database(Path(path), create), compare
        self.path, self._texts = self.database.path, Texts(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def open(
        self,
        name: str,
        pack: Pack | None = None,
        dice: DiceSource | None = None,
        seed: int | None = None,
        create: bool = True,
    ) -> SavedGame:
        """The game of this name, which is made if need be.

        `pack` is the current rules, which a game takes when it is made and whenever its longest period starts.
        """
        if pack:
            self._texts.known.setdefault(rules_of(pack).digest, rules_of(pack))
        if pack and create and name not in self:
            with self.database.transaction(writing=True):
                if name not in self:  # another process may have got here first
                    self.create(name, pack, dice, seed)
        number, name = self._game(name)
        pages = PagesOnDisk(self._texts, number)
        kept = pages.last().rules.pack
        if pack and not same_game(pack, kept):
            raise StoreError("other-pack", f"“{name}” is {other_game_words(kept, pack)}.")
        return SavedGame(name, pages, pack or kept, dice, seed, self._compare)

    def create(self, name: str, pack: Pack, dice: DiceSource | None = None, seed: int | None = None) -> SavedGame:
        with self.database.transaction(writing=True):
            begin(self._new_game(name), pack, dice, _seed_or_random(seed))
            return self.open(name, pack, dice, seed, create=False)

    def add(self, logs: Iterable[Log]) -> list[int]:
        """Import games, all or none. Gives how many entries each had that were not yet here."""
        with self.database.transaction(writing=True):
            return [self._add(log) for log in logs]

    def _add(self, log: Log) -> int:
        source, count, known = log.journal.pages, log.journal.revision + 1, 0
        if found := self._find(log.name):
            pages = PagesOnDisk(self._texts, found[0])
            known = pages.last_number() + 1
            pairs = zip(pages.entries(0, known), source.entries(0, count), strict=False)
            for number, (ours, theirs) in enumerate(pairs):
                if any(ours.get(part) != theirs.get(part) for part in ("request", "seed", "dice", "thrown")) or (
                    (not number or "rules_changed" in ours or "rules_changed" in theirs)
                    and not pages.position(number).rules.same_as(source.position(number).rules)
                ):
                    message = f"{self.path} has a game called “{found[1]}”, and this log is of another"
                    parting = f" from step {number:,} on" if number else ""
                    raise StoreError("exists", f"{message}{parting}. Import it under a new name, with --game.")
        else:
            pages = self._new_game(log.name)
        for number, entry in enumerate(source.entries(known, count), known):
            pages.add(entry, source.position(number))
        return max(count - max(known, 1), 0)

    def games(self) -> list[Listing]:
        rows = self.database.rows(
            """SELECT name, rules, number, written FROM games CROSS JOIN entries
            WHERE game = id AND number = (SELECT max(number) FROM entries WHERE game = id) ORDER BY folded_name"""
        )
        titles = {rules: self._texts.read(rules)["title"] for rules in {row[1] for row in rows}}
        return [Listing(name, titles[rules], number, written) for name, rules, number, written in rows]

    def new_token(self, name: str, player: str = "") -> str:
        """A new token for a game, or for one player in it.

        Only its hash is kept. It takes the place of the same player's earlier token.
        """
        token = secrets.token_urlsafe(32)
        with self.database.transaction(writing=True):
            values = (self._game(name)[0], player.lower(), _digest(token))
            self.database.rows("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", *values)
        return token

    def holder(self, token: str) -> Holder | None:
        query = "SELECT name, player FROM tokens JOIN games ON game = id WHERE digest = ?"
        return next((Holder(*row) for row in self.database.rows(query, _digest(token))), None)

    def _find(self, name: str) -> tuple[int, str] | None:
        query = "SELECT id, name FROM games WHERE folded_name = ?"
        return next(iter(self.database.rows(query, _name_key(game_name(name)))), None)

    def _game(self, name: str) -> tuple[int, str]:
        if found := self._find(name):
            return found
        hint = suggest(name, [each for (each,) in self.database.rows("SELECT name FROM games")])
        raise StoreError("no-game", f"There is no game “{name}” in {self.path}. {hint}".strip())

    def _new_game(self, name: str) -> PagesOnDisk:
        if found := self._find(name):
            raise StoreError("exists", f"{self.path} already has a game called “{found[1]}”.")
        name = game_name(name)
        self.database.rows("INSERT INTO games (name, folded_name) VALUES (?, ?)", name, _name_key(name))
        return PagesOnDisk(self._texts, self._game(name)[0])


def game_name(name: str) -> str:
    """A game's name as it is kept: without stray spaces."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise StoreError("bad-name", f"A game's name is 1 to {LONGEST_NAME} characters that can be printed.")
    return name


def _name_key(name: str) -> str:
    return name.casefold().replace("’", "'")


def _seed_or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else seed


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
