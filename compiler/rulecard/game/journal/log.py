"""A game as JSON lines: a heading, then its entries, with each set of compiled rules before the entry that takes it.

Reading a log plays it again from the start, so a log that loads is one that holds.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rulecard.engine.questions import Refusal
from rulecard.engine.seeded import DiceSource, SeededDice
from rulecard.game.edits.carrying import Loss
from rulecard.game.identity import other_game_words, same_game
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.pages import Entry, rules_of
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.meaning.resolve import EDITION
from rulecard.model.pack import Pack
from rulecard.model.stored import pack_from_json

FORMAT = 2
LOG_BYTES = 200_000_000
_WORDING = ("text", "title", "file", "line")
_PARTS = {"thrown": "the dice", "dice": "the dice", "question": "the question", "effects": "the effects"}


class LogError(Exception):
    """A log that can't be read or played again. `code` is "bad-log", "newer-format" or "does-not-hold"."""

    def __init__(self, code: str, line: int, message: str) -> None:
        super().__init__(f"Line {line:,}: {message}" if line else message)
        self.code, self.line = code, line


@dataclass(frozen=True)
class Log:
    """One game of a log file, played again to its end."""

    name: str
    journal: Journal
    reworded: tuple[int, ...] = ()  # lines that hold, but whose words are not those that the rules give now

    @property
    def earlier_steps(self) -> int:
        """How many steps were played by the meaning that an earlier release gave to the rules."""
        positions = map(self.journal.pages.position, range(1, self.journal.revision + 1))
        return sum(each.rules.pack.edition < EDITION for each in positions)


def write_log(journal: Journal, name: str = "") -> str:
    return "".join(log_lines(journal, name))


def log_lines(journal: Journal, name: str = "") -> Iterator[str]:
    last = journal.revision
    yield heading_line(name, last)
    yield from entry_lines(journal, 0, last)


def heading_line(name: str, last: int) -> str:
    return _line({"rulecard": "log", "format": FORMAT, "game": name, "entries": last})


def entry_lines(journal: Journal, first: int, last: int) -> Iterator[str]:
    """One text for each entry, with the line of its rules before it if it takes new ones."""
    for number, entry in enumerate(journal.pages.entries(first, last + 1), first):
        takes_rules = number == 0 or "rules_changed" in entry
        rules = f'{{"rules":{journal.pages.position(number).rules.text.strip()}}}\n' if takes_rules else ""
        yield rules + _line({"n": number, **entry})


def _line(body: dict[str, Any]) -> str:
    return json.dumps(body, separators=(",", ":")) + "\n"


def read_log(text: str, pack: Pack | None = None, dice: DiceSource | None = None, seed: int | None = None) -> Log:
    """The one game of this text, ready to go on. It takes `pack` when its longest period next starts."""
    log, *others = read_logs(text, pack)
    if others:
        raise LogError("bad-log", 0, f"This file holds {len(others) + 1} games, and one is wanted.")
    if pack and not same_game(pack, log.journal.pack):
        raise LogError("bad-log", 0, f"This is {other_game_words(log.journal.pack, pack)}.")
    return Log(log.name, Journal(pack or log.journal.pack, dice, seed, log.journal.pages), log.reworded)


def read_logs(text: str, checked: Pack | None = None) -> list[Log]:
    """The games of a log file: at least one. Raises `LogError`. Rules that are those of `checked` need no check."""
    if len(text) > LOG_BYTES:
        raise LogError("bad-log", 0, f"This log is past the limit of {LOG_BYTES // 1_000_000} MB.")
    lines, packs = _Lines(text), {json.dumps(json.loads(rules_of(checked).text)): checked} if checked else {}
    logs = [_replay(lines, heading, packs) for heading in lines]
    if not logs:
        raise LogError("bad-log", 0, "This file is empty.")
    return logs


def verified(journal: Journal, name: str) -> Log:
    """A kept game played again from its log, which must lead to each state that was kept. Raises `LogError`."""
    log = read_log(write_log(journal, name))
    for number in range(log.journal.revision + 1):  # undo can bring back any of them
        if log.journal.pages.position(number).state != journal.pages.position(number).state:
            message = f"Its saved state after step {number:,} is not the one that its log leads to."
            raise LogError("does-not-hold", 0, message)
    return log


def kept_pack(body: Any) -> Pack:
    """The rules that a game has kept, with the meaning that they had then. Raises `Mistake`."""
    edition = 1
    if isinstance(body, dict):
        body = dict(body)
        edition = body.pop("edition", 1)
    if type(edition) is not int or edition < 1:
        raise Mistake("bad-pack-json", "Their edition is not a number from 1 up.", Place("rules"))
    if edition > EDITION:
        raise Mistake("newer-format", "They were kept by a later release.", Place("rules"))
    return checked_pack(json.dumps(body), edition)


def checked_pack(text: str, edition: int = EDITION) -> Pack:
    """A pack.json, checked again. Raises `Mistake`."""
    from rulecard.language.check.compile import check_pack  # a new game in a browser starts sooner without it

    checked = check_pack(pack_from_json(text, "rules"), edition=edition)
    if not checked.pack:
        fault = next(each for each in checked.diagnostics if each.severity == "error")
        raise Mistake(fault.code, fault.message, fault.at)
    return checked.pack


class _Lines:
    """The JSON objects of a log, one for each line, and the number of the line last read."""

    def __init__(self, text: str) -> None:
        self._lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
        self.number = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> dict[str, Any]:
        first = self.number == 0
        for number, line in self._lines:
            self.number = number
            if line := line.strip().lstrip("\ufeff"):
                try:
                    body = json.loads(line)
                except (ValueError, RecursionError):
                    body = None
                if isinstance(body, dict):
                    return body
                raise self.error(_NOT_A_LOG if first else "This line is cut short or damaged: it is no JSON object.")
        raise StopIteration

    def error(self, message: str, code: str = "bad-log") -> LogError:
        return LogError(code, self.number, message)


_NOT_A_LOG = 'This is not the start of a Rulecard log, which is a line that begins {"rulecard":"log".'


class _Replay(Journal):
    """A journal that takes its seed, and its words for a change of rules, from the log."""

    logged_seed: int | None = None
    logged_changes: Sequence[str] = ()

    def _changes(self, old: Pack, new: Pack, losses: Sequence[Loss]) -> list[str]:
        return list(self.logged_changes)

    def _seed(self, so_far: int | None) -> int | None:
        return self.spare_seed if self.logged_seed is None else self.logged_seed


def _replay(lines: _Lines, heading: dict[str, Any], packs: dict[str, Pack]) -> Log:
    name, count = heading.get("game"), heading.get("entries")
    if heading.get("rulecard") != "log" or type(heading.get("format")) is not int:
        raise lines.error("This entry is one more than the heading counts." if "n" in heading else _NOT_A_LOG)
    if not 1 <= heading["format"] <= FORMAT:
        message = f"This log is in format {heading['format']}, and this version of Rulecard reads up to {FORMAT}."
        raise lines.error(f"{message} Upgrade Rulecard.", "newer-format")
    if not isinstance(name, str) or type(count) is not int or count < 0:
        raise lines.error("This heading lacks the game's name or its number of entries.")
    pack, entry = _next_entry(lines, 0, count, packs)
    if not pack:
        raise lines.error("The game's rules must come before its first entry.")
    seed = _seed(lines, entry, None)
    journal, reworded = _Replay(pack, SeededDice(seed) if entry.get("rolls") and seed is not None else None, seed), []
    for number in range(1, count + 1):
        pack, entry = _next_entry(lines, number, count, packs)
        if pack and pack.edition < journal.pack.edition:
            raise lines.error("A game can't go back to the rules of an earlier release.", "does-not-hold")
        journal.current = rules_of(pack) if pack else journal.position.rules
        _play_again(lines, journal, entry)
        if (again := journal.entry(number)) != entry:
            _compare(lines, entry, again)
            reworded.append(lines.number)
    return Log(name, Journal(journal.pack, pages=journal.pages), tuple(reworded))


def _next_entry(lines: _Lines, number: int, count: int, packs: dict[str, Pack]) -> tuple[Pack | None, Entry]:
    pack, entry = None, next(lines, None)
    if entry and "rules" in entry:
        text = json.dumps(entry["rules"])
        if len(text) > limits.PACK_JSON_BYTES:
            raise lines.error("These rules are past the limit of 50 MB.")
        try:
            pack = packs[text] = packs.get(text) or kept_pack(entry["rules"])
        except Mistake as mistake:
            code = "newer-format" if mistake.diagnostic.code == "newer-format" else "bad-log"
            hint = " Upgrade Rulecard." if code == "newer-format" else ""
            raise lines.error(f"The game's rules can't be read. {mistake}{hint}", code) from None
        entry = next(lines, None)
    if entry is None or "rulecard" in entry:
        raise lines.error(f"The log is cut short: it has {max(number - 1, 0):,} of its {count:,} entries.")
    if entry.pop("n", None) != number:
        raise lines.error(f"Entry {number:,} should be here. A line is missing, doubled or out of order.")
    return pack, entry


def _seed(lines: _Lines, entry: Entry, so_far: int | None) -> int | None:
    try:
        return int(str(entry["seed"])) if "seed" in entry else so_far
    except ValueError:
        raise lines.error("The seed is not a whole number.") from None


def _play_again(lines: _Lines, journal: _Replay, entry: Entry) -> None:
    rolls, told = entry.get("dice", []), entry.get("rules_changed", [])
    lists = isinstance(rolls, list) and isinstance(told, list) and all(isinstance(each, list) for each in rolls)
    if not lists or not all(isinstance(each, str) for each in told):
        raise lines.error("This entry is damaged.")
    left = iter(rolls)

    def as_recorded(count: int, sides: int, position: int) -> Sequence[int]:
        if (faces := next(left, None)) is None:
            raise Refusal("bad-answer", "The rules need more dice than the log has.")
        return list(faces)

    journal.logged_changes, journal.logged_seed = told, _seed(lines, entry, journal.seed)
    seeded = SeededDice(journal.logged_seed) if entry.get("seeded") and journal.logged_seed is not None else None
    journal.dice = (seeded or as_recorded) if rolls else None
    before, request = journal.revision, entry.get("request")
    reply = journal.send(request | {"brief": True} if isinstance(request, dict) else request)
    if journal.revision == before:
        why = reply["error"]["message"] if not reply["ok"] else "It changes nothing."
        raise lines.error(f"The rules refuse this request. {why}", "does-not-hold")


def _compare(lines: _Lines, entry: Entry, again: Entry) -> None:
    for part in dict.fromkeys([*_PARTS, *again, *entry]):
        if not _agrees(entry.get(part), again.get(part), wording=part in ("question", "effects")):
            given = " ".join(told["text"] for told in again.get("effects", ()))[:300] if part == "effects" else ""
            message = f"Played again, this request does not give {_PARTS.get(part, 'the result')} that the log has."
            raise lines.error(f"{message} The rules give: {given}" if given else message, "does-not-hold")


def _agrees(logged: Any, again: Any, wording: bool) -> bool:
    """Whether a part of an entry is the same when played again.

    With `wording`, words may differ and a later version may say more, so that old logs still hold.
    """
    if wording and isinstance(logged, dict) and isinstance(again, dict):
        shared = all(key in again and _agrees(logged[key], again[key], True) for key in logged if key not in _WORDING)
        return shared and "kind" in logged if "kind" in again else shared
    if isinstance(logged, list) and isinstance(again, list):
        return len(logged) == len(again) and all(_agrees(a, b, wording) for a, b in zip(logged, again, strict=True))
    return bool(logged == again)
