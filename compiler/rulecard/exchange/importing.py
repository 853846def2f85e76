"""Tables from elsewhere, as rule text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from rulecard.exchange.dice import Named, dice_given, fits, heads_rolls, size_of
from rulecard.exchange.drafts import Columns, Draft, note, refuse_too_large, refuse_too_many, shortened
from rulecard.exchange.evidence import Sureness, settle_dice, sureness
from rulecard.exchange.footnotes import settle_footnotes
from rulecard.exchange.modifiers import settle_modifiers
from rulecard.exchange.readers.documents import read_document
from rulecard.exchange.rolls import is_date, is_day_number, settle_rolls
from rulecard.exchange.rule_text import rule_text
from rulecard.exchange.tables import drafts_of
from rulecard.exchange.text import clean, one_line
from rulecard.language.loading import load_text
from rulecard.language.sources import Source
from rulecard.model.diagnostics import Diagnostic, Mistake, Place

_ROOM_FOR_PROSE = 1_500  # characters


class Summary(NamedTuple):
    name: str
    title: str
    dice: str
    rows: int


@dataclass(frozen=True)
class Imported:
    rules: str  # "" if nothing could be written
    tables: tuple[Summary, ...]
    notes: tuple[Diagnostic, ...]  # on what was read
    checked: tuple[Diagnostic, ...]  # on the rule text
    sources: Mapping[str, Source]

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return (*self.notes, *self.checked)

    @property
    def ok(self) -> bool:
        return all(each.severity != "error" for each in self.diagnostics)


def import_text(text: str, name: str = "pasted", dice: str = "", columns: Columns = "") -> Imported:
    """Markdown, CSV, TSV, text from a PDF, Foundry or Datasworn, as rule text. Mistakes come back as diagnostics."""
    importer = Importer(dice, columns)
    importer.add_text(text, name)
    return importer.finish()


@dataclass
class Importer:
    """Gathers the tables of several sources, which may roll on one another, into one rule text."""

    dice: str = ""
    columns: Columns = ""
    drafts: list[Draft] = field(default_factory=list)
    notes: list[Diagnostic] = field(default_factory=list)
    sources: dict[str, Source] = field(default_factory=dict)

    @contextmanager
    def noting_mistakes(self) -> Iterator[None]:
        try:
            yield
        except Mistake as mistake:
            self.notes.append(mistake.diagnostic)

    def add_text(self, text: str, name: str) -> None:
        notes: list[Diagnostic] = []
        with self.noting_mistakes():
            refuse_too_large(len(text.encode(errors="replace")), name)
            self.sources[name] = Source(Path(name), text := clean(text))
            self._add(read_document(text, name, self.columns, notes), notes, name, len(text))

    def add_workbook(self, data: bytes, name: str) -> None:
        """Raises `Mistake`."""
        from rulecard.exchange.readers.workbooks import read_workbook

        notes: list[Diagnostic] = []
        self._add(drafts_of(read_workbook(data, name, notes), self.columns), notes, name)

    def _add(self, found: Iterable[Draft], notes: list[Diagnostic], name: str, size: int = 0) -> None:
        """What only may be a dice table is kept if the file has nothing better, and is not mostly other text."""
        drafts = [draft for draft in found if draft.rows]
        for draft in drafts:
            settle_rolls(draft)
            draft.fallback_title = draft.fallback_title or _title_from(name)
        scores = [sureness(draft, dice_given(self.dice)) for draft in drafts]
        best = max([Sureness.ANY_LIST, *scores])
        kept = [draft for draft, score in zip(drafts, scores, strict=True) if score == best]
        texts = (text for draft in kept for row in draft.rows for text in (row.title, *row.notes, *row.cells))
        own_size = sum(len(text) + 20 for text in texts)
        if not kept or (best < Sureness.SURE and size > 2 * own_size + _ROOM_FOR_PROSE):
            hint = "Put each row on a line of its own, with its roll first, as in `2-4 Storm`, under its dice."
            raise Mistake("no-table", "There is no dice table in this.", Place(name), hint)
        for draft, score in zip(drafts, scores, strict=True):
            if score < best:
                hint = "If it is one, put its dice in its header, or just above it."
                notes.append(note("left-out", "This is not a dice table, so it was skipped.", draft.at, hint))
            elif score < Sureness.SURE and draft.heading and not heads_rolls(draft.heading):
                draft.notes.append(f"The numbers are headed “{draft.heading}”.")
                draft.remark("read-as", f"This may be no dice table: “{draft.heading}” was taken to head its rolls.")
        self.drafts += kept
        self.notes += notes
        refuse_too_many(sum(len(draft.rows) for draft in self.drafts), name)

    def finish(self, file: str = "imported.rules") -> Imported:
        """`file` is the name of the rule text in diagnostics."""
        given = dice_given(self.dice)
        if self.dice and not given:
            message = f"`{self.dice[:40]}` can't be read as dice."
            self.notes.append(Diagnostic("bad-dice", message, Place("--dice"), "Dice look like `2d6` or `d66`."))
        if self.drafts:  # then a file with no table stops nothing
            self.notes = [replace(each, severity="warning") if each.code == "no-table" else each for each in self.notes]
        readable = all(each.severity != "error" for each in self.notes)
        drafts = [draft for draft in self.drafts if readable and self._settle(draft, given)]
        rules = rule_text(drafts, _title_from(drafts[0].at.file)) if drafts else ""
        self.notes += [remark for draft in drafts for remark in draft.remarks]
        order = {name: index for index, name in enumerate(dict.fromkeys(each.at.file for each in self.notes))}
        notes = tuple(sorted(dict.fromkeys(self.notes), key=lambda each: (order[each.at.file], each.at.line)))
        if not rules:
            return Imported("", (), notes, (), self.sources)
        checked = tuple(_moved(each, file) for each in load_text(rules).diagnostics)
        tables = tuple(map(_summary, drafts))
        return Imported(rules, tables, notes, checked, {**self.sources, file: Source(Path(file), rules)})

    def _settle(self, draft: Draft, given: Named | None) -> bool:
        """False if the table has no dice, without which it can't be written."""
        settle_footnotes(draft)
        with self.noting_mistakes():
            if not draft.is_deck:
                settle_dice(draft, given, alone=len(self.drafts) == 1)
                settle_modifiers(draft)
        self.notes += _settle_unreadable_rows(draft)
        for row in (row for row in draft.rows if not row.title and not row.cells):
            row.title = row.notes.pop(0) if row.notes else "—"
            if row.title == "—":
                message = f"The row for `{row.typed}` has no text. It was given the title “—”."
                draft.remark("empty-row", message, row.line)
        return bool(draft.dice)


def _settle_unreadable_rows(draft: Draft) -> list[Diagnostic]:
    """A row such as `Doubles`, in a table that is whole without it, is a note. Any other is a mistake."""
    found, rows = [], []
    whole = bool(draft.dice) and fits(draft.dice, draft.rolls)
    for row in draft.rows:
        at, typed = Place(draft.at.file, row.line), shortened(row.typed)
        if not row.rolls and (is_date(row.typed) or is_day_number(row.typed)):
            message = f"`{typed}` is a date. A spreadsheet has probably made it out of a range such as `1-2`."
            hint = "Format the column as text and type the range again, or mend the row's comment in the rule text."
            found.append(Diagnostic("date-for-roll", message, at, hint))
        elif not row.rolls and whole:
            text = " ".join([row.title, *row.cells, *row.notes]).strip()
            draft.notes.append(": ".join(filter(None, (row.typed, text))))
            found.append(note("read-as", f"`{typed}` is not a roll, so this row became a note on the table.", at))
            continue
        elif not row.rolls:
            message = f"`{typed}` can't be read as a roll." if typed else f"“{shortened(row.title)}” has no roll."
            hint = "Rolls look like `3`, `2-4` or `12+`. In the rule text, the row is a comment."
            found.append(Diagnostic("unreadable-roll", message, at, hint))
        rows.append(row)
    draft.rows = rows
    return found


def _summary(draft: Draft) -> Summary:
    dice = f"a deck of {size_of(draft.dice):,}" if draft.is_deck else draft.dice
    return Summary(draft.name, one_line(draft.full_title), dice, len(draft.rows))


def _title_from(name: str) -> str:
    words = one_line(PurePath(name).stem.replace("_", " ").replace("-", " "))
    return words[:1].upper() + words[1:] or "Table"


def _moved(diagnostic: Diagnostic, file: str) -> Diagnostic:
    also = tuple((at._replace(file=file), label) for at, label in diagnostic.also)
    return replace(diagnostic, at=diagnostic.at._replace(file=file), also=also)
