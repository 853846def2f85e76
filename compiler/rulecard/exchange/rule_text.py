"""Drafts as tidy rule text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from rulecard.exchange.different import list_declared, row_clause, table_clause
from rulecard.exchange.drafts import Draft, Row, few
from rulecard.exchange.grids import KEY, NO_ROLL
from rulecard.exchange.links import resolve_links
from rulecard.exchange.rolls import first_of, last_of
from rulecard.exchange.text import one_line, titled
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.syntax.parsed import RESERVED
from rulecard.language.syntax.tokens import as_name, quoted
from rulecard.model.dice import rolls_text
from rulecard.model.written_pack import SECTIONS

WIDTH = 120
_LONGEST_NAME = 40
# Besides the reserved words, those that would be misread after `roll` or `show`.
_UNUSABLE = RESERVED | {*SECTIONS, "table", "instead", "and", "or", "if", "where", "answering"}


class _Names:
    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.tries: dict[str, int] = {}

    def new(self, words: str, otherwise: str) -> str:
        letters = "".join(c for c in unicodedata.normalize("NFKD", words[:200]) if not unicodedata.combining(c))
        name = "_".join(re.findall(r"[a-z0-9]+", re.sub("['’]", "", letters.lower())))
        name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME + 1].rsplit("_", 1)[0]
        if not name or name in _UNUSABLE or re.match(r"[0-9]|d[0-9]+$", name):
            name = f"{otherwise}_{name}" if name else f"my_{otherwise}"
        stem = name
        while name in self.taken:
            self.tries[stem] = self.tries.get(stem, 1) + 1
            name = f"{stem}_no{self.tries[stem]}"
        self.taken.add(name)
        return name


def rule_text(drafts: Sequence[Draft], title: str) -> str:
    """Also gives each draft its name, and remarks on what rule text can't say."""
    names = _Names()
    for draft in drafts:
        draft.name = names.new(draft.name or draft.full_title, "table")
    for draft in drafts:
        # The rows of `weather` are named like `weather_2`, so no table may be.
        stems = (draft.name[: end.start()] for end in re.finditer(r"_(?=(?:minus_)?[0-9_]+$)", draft.name))
        if any(stem in names.taken for stem in stems):
            draft.name = names.new(f"{draft.name[: _LONGEST_NAME - 6]} table", "table")
    numbers = {each: names.new(each, "modifier") for each in dict.fromkeys(draft.modifier for draft in drafts) if each}
    claims = dict.fromkeys(claim for draft in drafts for _, claim in draft.listed)
    facts = {each: names.new(each, "fact") for each in claims}
    resolve_links(drafts)
    varied = dict.fromkeys(link.key for draft in drafts for row in draft.rows for link in row.links if link.different)
    lists = {table: names.new(f"rolled on {table}", "list") for table in varied}
    declared = [f"fact {name}: number, usually 0" for name in numbers.values()]
    declared += [f"fact {name}: yes/no says {_string(claim)}" for claim, name in facts.items()]
    declared += map(list_declared, lists.values())
    blocks = ["\n".join(declared)] if declared else []
    if credits := list(dict.fromkeys(draft.credit for draft in drafts if draft.credit)):
        head = f"pack {_Names().new(title, 'pack')} {_string(title)}"
        blocks.insert(0, "\n".join([head, *(line for each in credits for line in _prose("credit", each, "  "))]))
    for draft in drafts:
        modifiers = [f"  modifier {numbers[draft.modifier]}"] if draft.modifier else []
        modifiers += [f"  {line} if {facts[claim]}" for line, claim in draft.listed]
        modifiers += table_clause(draft.name, lists[draft.name]) if draft.name in lists else ()
        footnotes = [line for mark, text in draft.footnotes.items() for line in _prose(f"footnote {mark}", text, "  ")]
        blocks.append(
            "\n".join([*(_deck(draft, names) if draft.is_deck else _table(draft, modifiers, lists)), *footnotes])
        )
    text = "\n\n".join(blocks) + "\n"
    try:
        return format_text(text)
    except Unformattable:  # the checker will say why
        return text


def _string(text: str) -> str:
    return quoted(one_line(text))


def _table(draft: Draft, modifiers: list[str], lists: Mapping[str, str]) -> Iterator[str]:
    head = f"table {draft.name} {_string(draft.full_title)} on {draft.dice}"
    if draft.columns:
        yield from _grid(draft, head, modifiers)
        return
    rows = draft.rows
    if all(row.rolls for row in rows):
        rows = sorted(rows, key=lambda row: first_of(row.rolls))
    once = [f"  on repeat: roll {draft.name} instead"] if draft.is_drawn_once else []
    written = [_row(row, rolls_text(row.rolls) or one_line(row.typed) or "?", lists) for row in rows]
    yield from _laid_out([head, *modifiers, *once], draft.notes, written)


def _deck(draft: Draft, names: _Names) -> Iterator[str]:
    copies: dict[tuple[str, ...], tuple[Row, int]] = {}
    for row in draft.rows:
        alike = tuple(_row(row, "", {}))
        count = sum(last_of((span,)) - first_of((span,)) + 1 for span in row.rolls)
        copies[alike] = row, copies.get(alike, (row, 0))[1] + count
    written = []
    for row, count in copies.values():
        usual = f"{draft.name}_{as_name(one_line(row.title))}"  # which a card has unless it is given another
        name = names.new(usual, "card") if usual in names.taken else ""
        names.taken.add(usual)
        written.append(_row(row, f"{count} x {name}".rstrip(), {}))
    head = [f"deck {draft.name} {_string(draft.full_title)}", *(["  never reshuffled"] if draft.is_drawn_once else [])]
    return _laid_out(head, draft.notes, written)


def _laid_out(head: list[str], notes: list[str], rows: list[list[str]]) -> Iterator[str]:
    yield from head
    for text in notes:
        yield from _prose("note", text, "  ")
    spaced = any(len(lines) > 1 for lines in rows)
    for index, lines in enumerate(rows):
        if spaced if index else notes:
            yield ""
        yield from lines


def _grid(draft: Draft, head: str, modifiers: list[str]) -> Iterator[str]:
    """The source doesn't say what picks the column, so play asks."""
    scale = f"{draft.name}_column"
    values = {f"{scale}_{number}": heading for number, heading in enumerate(draft.columns, 1)}
    message = f"“{draft.full_title}” is a grid, and play will ask for its column: {few(draft.columns, 12)}."
    draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
    yield f'scale {scale} "column":'
    yield "  " + " <\n  ".join(f"{name} {_string(heading)}" for name, heading in values.items())
    keys = _keys(draft)
    notes = [*draft.notes, *(f"On {rolls_text(row.rolls)}: {text}" for row in draft.rows for text in row.notes)]
    yield from _laid_out([f"\n{head} by {scale}", *modifiers], notes, [])
    yield "  | " + " | ".join(values)
    for row in draft.rows:
        cells = (
            (cell if cell in keys else _cell(cell)) + mark for cell, mark in zip(row.cells, row.marks, strict=True)
        )
        yield f"  {rolls_text(row.rolls) or '# ' + one_line(row.typed)} | {' | '.join(cells)}"
    for code, text in keys.items():
        title, rest = titled(text)
        yield f"  key {code} {_string(title.removesuffix('.'))}"
        yield from (line for each in rest for line in _prose("note", each, "    "))


def _keys(draft: Draft) -> dict[str, str]:
    """Takes the notes that explain the codes in its cells. A code must be a name, which `D1` is not."""
    cells = (cell for row in draft.rows for cell in row.cells)
    codes = {cell for cell in cells if cell.lower() not in _UNUSABLE and not re.match("D[0-9]", cell)}
    keys: dict[str, str] = {}
    notes, draft.notes = draft.notes, []
    for text in notes:
        if (found := KEY.fullmatch(text)) and found[1] in codes and found[1] not in keys and " = " not in found[3]:
            keys[found[1]] = f"{found[2]}\n{found[3]}" if found[2] else found[3]
        else:
            draft.notes.append(text)
    return keys


def _cell(text: str) -> str:
    return "-" if text in NO_ROLL else text if re.fullmatch(r"[-+]?[1-9][0-9]{0,9}|0", text) else _string(text)


def _row(row: Row, key: str, lists: Mapping[str, str]) -> list[str]:
    """`key` is its rolls, or its count of cards."""
    lines = [f"{key} {_string(row.title)}{''.join(row.marks)}", *_prose("flavour", row.flavour, "  ")]
    rolled = [f"roll {link.key}" for link in row.links if not link.different]
    if len(rolled) == 1:
        lines.append(f"  on draw: {rolled[0]}{' instead' if row.only_leads else ''}")
    elif rolled:
        lines += ["  on draw:", *(f"    {each}" for each in rolled)]
    lines += (line for link in row.links if link.different for line in row_clause(link, lists[link.key]))
    for text in row.notes:
        lines += _prose("note", text, "  ")
    return [f"  {line}" if row.rolls else f"  # {line}" for line in lines]


def _prose(kind: str, text: str, indent: str) -> list[str]:
    room, text = WIDTH - len(f'    {kind} ""'), _string(text)[1:-1]
    parts = [text] if len(text) <= room else textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
    return [f'{indent}{kind if index == 0 else " "} "{part}"' for index, part in enumerate(parts) if part]
