"""The SQLite file: its layout, its transactions, and its failures in plain words."""

import random
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

FORMAT = 2
"""Format 2 has the tables of format 1. Its rules may name their edition."""
APPLICATION_ID = int.from_bytes(b"RULE")
LOCK_TIMEOUT = 5.0
"""Seconds to wait for a file that is locked and not being written to."""
FULL_CHECK_BYTES = 2_000_000
"""A file of up to this many bytes is checked through when it is opened. A larger one is checked as it is read."""

_TABLES = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded_name TEXT NOT NULL UNIQUE)""",
    # Compiled rules and states, each kept once. Every `body` is compressed JSON, and so has a checksum.
    """CREATE TABLE texts (
        id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, body BLOB NOT NULL)""",
    """CREATE TABLE entries (
        game INTEGER NOT NULL REFERENCES games, number INTEGER NOT NULL, written TEXT NOT NULL,
        rules INTEGER NOT NULL REFERENCES texts, state INTEGER NOT NULL REFERENCES texts, body BLOB NOT NULL,
        PRIMARY KEY (game, number))""",
    """CREATE TABLE receipts (
        game INTEGER NOT NULL REFERENCES games, player TEXT NOT NULL, key TEXT NOT NULL, body BLOB NOT NULL,
        PRIMARY KEY (game, player, key))""",
    """CREATE TABLE tokens (
        game INTEGER NOT NULL REFERENCES games, player TEXT NOT NULL, digest TEXT NOT NULL UNIQUE,
        PRIMARY KEY (game, player))""",
)
_FIRST_BYTE = b"S"
"""What SQLite writes into an empty file as it opens it, on a FAT or exFAT drive under macOS."""
_RESTORE = "It has been left as it was. Use a backup, or an exported log."
_FAILURES = {
    sqlite3.SQLITE_BUSY: ("locked", "is locked by another program. Nothing was changed. Close that, and try again."),
    sqlite3.SQLITE_FULL: ("full", "can't grow: the disk is full. Nothing was changed. Make room, and try again."),
    sqlite3.SQLITE_IOERR: ("full", "can't be written: the disk is full or failing. Nothing was changed."),
    sqlite3.SQLITE_NOTADB: ("damaged", f"is not a Rulecard campaign, or is damaged. {_RESTORE}"),
    sqlite3.SQLITE_READONLY: ("unusable", "is read-only, or its folder is. Nothing was changed."),
    sqlite3.SQLITE_CANTOPEN: ("unusable", "can't be opened. Check that you may write to it, and to its folder."),
}


class StoreError(Exception):
    """A campaign file that can't be used as was asked. `code` is for programs, and the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Database:
    """The connection to a campaign file.

    It keeps a rollback journal, not a write-ahead log, so that the one file is all there is to copy.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.path, self._lock, self._depth = path, threading.RLock(), 0
        if path.is_dir():
            raise StoreError("unusable", f"{path} is a folder. Name a file, such as {path / 'games.db'}.")
        if not path.exists() and not (create and path.parent.is_dir()):
            raise StoreError("unusable", f"There is no {f'folder {path.parent}' if create else f'file {path}'}.")
        if path.exists() and not path.is_file():
            raise StoreError("unusable", f"{path} is not an ordinary file.")
        with self._errors_in_words():
            self._connection = sqlite3.connect(path.resolve(), 0, isolation_level=None, check_same_thread=False)
        try:
            with self.transaction():
                empty = self._check()
            if empty and not create:
                raise StoreError("no-game", f"{path} has no games.")
            self._connection.execute("PRAGMA fullfsync = ON")
            if empty:
                self._create_tables()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def damaged(self) -> StoreError:
        return StoreError("damaged", f"{self.path} is damaged. {_RESTORE}")

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self.transaction():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: Any) -> Any:
        return next((row[0] for row in self.rows(query, *values)), None)

    def check_whole(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[None]:
        """A transaction.

        One inside another is part of it. What was written is on the disk by the time that the outer one ends.
        """
        with self._lock, self._errors_in_words():
            self._depth += 1
            try:
                if self._depth == 1:
                    self._begin(writing)
                yield
                if self._depth == 1:
                    self._connection.commit()
            finally:
                self._depth -= 1
                if not self._depth:
                    with suppress(sqlite3.Error):  # if this fails too, the next to open the file rolls it back
                        self._connection.rollback()

    def _begin(self, writing: bool) -> None:
        """Take the lock now, so that nothing later has to wait. While others are getting their turns, keep waiting."""
        changed, deadline = None, 0.0
        while True:
            try:
                if writing:  # EXTRA syncs the folder too, without which a power cut could bring the journal back
                    self._connection.execute("PRAGMA synchronous = EXTRA")
                self._connection.execute("BEGIN EXCLUSIVE" if writing else "BEGIN")
                self._connection.execute("PRAGMA schema_version").fetchall()
                return
            except sqlite3.OperationalError as error:
                self._connection.rollback()
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
                if (now := self.path.stat().st_mtime_ns) != changed:
                    changed, deadline = now, time.monotonic() + LOCK_TIMEOUT
                if time.monotonic() > deadline:
                    raise
                time.sleep(random.uniform(0.001, 0.01))

    @contextmanager
    def _errors_in_words(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            failure = _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise (StoreError(failure[0], f"{self.path} {failure[1]}") if failure else self.damaged()) from error

    def _check(self) -> bool:
        """Whether the file is empty. Refuses anything else but a campaign that this version can read."""
        application, found = self.value("PRAGMA application_id"), self.value("PRAGMA user_version")
        size = self.path.stat().st_size
        if not size or (size == 1 and self.path.read_bytes() == _FIRST_BYTE):
            return True
        if application != APPLICATION_ID:
            raise StoreError("damaged", f"{self.path} is not a Rulecard campaign. It has been left as it was.")
        if found > FORMAT:
            message = f"{self.path} is in format {found}, and this version of Rulecard reads up to {FORMAT}."
            raise StoreError("newer", f"{message} It has been left as it was. Upgrade Rulecard.")
        if size <= FULL_CHECK_BYTES:
            self.check_whole()
        return False

    def _create_tables(self) -> None:
        with self.transaction(writing=True):
            if not self.value("PRAGMA application_id"):  # another process may have got here first
                for statement in (
                    *_TABLES,
                    f"PRAGMA application_id = {APPLICATION_ID}",
                    f"PRAGMA user_version = {FORMAT}",
                ):
                    self._connection.execute(statement)
