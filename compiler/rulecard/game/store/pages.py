"""A journal's pages, kept in a campaign file."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from rulecard.game.journal.log import kept_pack
from rulecard.game.journal.pages import Entry, Latest, Position, Rules, rules_of
from rulecard.game.saved import state_from_json, state_to_json
from rulecard.game.store.database import FORMAT, Database, StoreError
from rulecard.model.diagnostics import Mistake

_ENTRIES_PER_READ = 500  # a long read goes in parts, so that it keeps no writer waiting


def compress_json(body: Any) -> bytes:
    return zlib.compress(json.dumps(body, separators=(",", ":")).encode())


def decompress_json(database: Database, body: Any) -> Any:
    try:
        return json.loads(zlib.decompress(body))
    except (zlib.error, TypeError, ValueError):
        raise database.damaged() from None


class Texts:
    """Compiled rules and states. Each is written once, and rules are checked once."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.known: dict[str, Rules] = {}

    def keep(self, text: str) -> int:
        digest = hashlib.sha256(data := text.encode()).hexdigest()
        query = "SELECT id FROM texts WHERE digest = ?"
        if not self.database.value(query, digest):
            self.database.rows("INSERT INTO texts (digest, body) VALUES (?, ?)", digest, zlib.compress(data))
        return int(self.database.value(query, digest))

    def keep_rules(self, rules: Rules) -> int:
        if number := self.database.value("SELECT id FROM texts WHERE digest = ?", rules.digest):
            return int(number)
        if rules.pack.edition > 1:  # until now, the release that wrote format 1 could still read the file
            self.database.rows(f"PRAGMA user_version = {FORMAT}")
        return self.keep(rules.text)

    def read(self, number: int) -> Any:
        return decompress_json(self.database, self.database.value("SELECT body FROM texts WHERE id = ?", number))

    def rules(self, number: int) -> Rules:
        digest = self.database.value("SELECT digest FROM texts WHERE id = ?", number)
        if digest not in self.known:
            try:
                self.known[digest] = rules_of(kept_pack(self.read(number)))
            except Mistake as mistake:
                code = "newer" if mistake.diagnostic.code == "newer-format" else "damaged"
                message = f"The rules kept in {self.database.path} can't be read. {mistake}"
                raise StoreError(code, f"{message} Upgrade Rulecard." if code == "newer" else message) from None
        return self.known[digest]


class PagesOnDisk:
    """The pages of one game in a campaign file."""

    def __init__(self, texts: Texts, game: int) -> None:
        self.database, self.texts, self.game = texts.database, texts, game
        self._read: Position | None = None  # entries never change, so the last one read need not be read again

    def last_number(self) -> int:
        number = self.database.value("SELECT max(number) FROM entries WHERE game = ?", self.game)
        if not isinstance(number, int):
            raise self.database.damaged()
        return number

    def last(self) -> Position:
        return self.position(self.last_number())

    def position(self, number: int) -> Position:
        if (position := self._read) and position.number == number:
            return position
        query = "SELECT rules, state, body FROM entries WHERE game = ? AND number = ?"
        try:
            [(rules_id, state_id, body)] = self.database.rows(query, self.game, number)
            rules, page = self.texts.rules(rules_id), decompress_json(self.database, body)
            state = state_from_json(rules.pack, self.texts.read(state_id))
            latest = Latest(**page["latest"]) if page["latest"] else None
            self._read = position = Position(number, rules, state, page["seed"], latest, page["counts"], page["ahead"])
        except (KeyError, TypeError, ValueError):
            raise self.database.damaged() from None
        return position

    def entries(self, start: int, stop: int) -> Iterator[Entry]:
        query = "SELECT body FROM entries WHERE game = ? AND number >= ? AND number < ? ORDER BY number"
        for low in range(start, stop, _ENTRIES_PER_READ):
            high = min(low + _ENTRIES_PER_READ, stop)
            if len(rows := self.database.rows(query, self.game, low, high)) != high - low:
                raise self.database.damaged()
            yield from (decompress_json(self.database, body)["entry"] for (body,) in rows)

    def add(self, entry: Entry, position: Position) -> None:
        latest = position.latest._asdict() if position.latest else None
        page = {
            "entry": entry,
            "seed": position.seed,
            "latest": latest,
            "counts": position.counts,
            "ahead": position.ahead,
        }
        self.database.rows(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
            self.game,
            position.number,
            datetime.now(UTC).isoformat(timespec="milliseconds"),
            self.texts.keep_rules(position.rules),
            self.texts.keep(json.dumps(state_to_json(position.state), separators=(",", ":"))),
            compress_json(page),
        )
