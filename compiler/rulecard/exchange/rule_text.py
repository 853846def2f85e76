"""Drafts as tidy rule text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from rulecard.exchange.drafts import Draft, Row, few
from rulecard.exchange.links import resolve_links
from rulecard.exchange.rolls import first_of
from rulecard.exchange.text import one_line
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.syntax.parsed import RESERVED
from rulecard.language.syntax.tokens import quoted
from rulecard.model import limits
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
    facts = {each: names.new(each, "modifier") for each in dict.fromkeys(draft.modifier for draft in drafts) if each}
    resolve_links(drafts)
    blocks = [f"fact {name}: number, usually 0" for name in facts.values()]
    if credits := list(dict.fromkeys(draft.credit for draft in drafts if draft.credit)):
        head = f"pack {_Names().new(title, 'pack')} {_string(title)}"
        blocks.insert(0, "\n".join([head, *(line for each in credits for line in _prose("credit", each, "  "))]))
    blocks += ["\n".join(_table(draft, facts)) for draft in drafts]
    text = "\n\n".join(blocks) + "\n"
    try:
        return format_text(text)
    except Unformattable:  # the checker will say why
        return text


def _string(text: str) -> str:
    return quoted(one_line(text))


def _as_plain_table(draft: Draft) -> None:
    """Rule text has no form for a deck, or for a grid past its limit of columns."""
    if len(draft.columns) > limits.COLUMNS:
        for row in draft.rows:
            row.title = ", ".join(
                f"{cell or '—'} ({each})" for cell, each in zip(row.cells, draft.columns, strict=True)
            )
        message = f"Each row of “{draft.full_title}” gives the results of all its columns: {few(draft.columns, 12)}."
        draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
        draft.columns = []
    if draft.is_deck:
        draft.notes.append("This is a deck: a result that has been drawn is not put back.")
        draft.remark(
            "left-out",
            f"“{draft.full_title}” is a deck, whose cards are drawn only once. Here, they can come up again.",
        )


def _table(draft: Draft, facts: Mapping[str, str]) -> Iterator[str]:
    _as_plain_table(draft)
    modifier = f" + {facts[draft.modifier]}" if draft.modifier else ""
    head = f"table {draft.name} {_string(draft.full_title)} on {draft.dice}{modifier}"
    if draft.columns:
        yield from _grid(draft, head)
        return
    yield head
    for text in draft.notes:
        yield from _prose("note", text, "  ")
    rows = draft.rows
    if all(row.rolls for row in rows):
        rows = sorted(rows, key=lambda row: first_of(row.rolls))
    written = [list(_row(row)) for row in rows]
    spaced = any(len(lines) > 1 for lines in written)
    for index, lines in enumerate(written):
        if spaced if index else draft.notes:
            yield ""
        yield from lines


def _grid(draft: Draft, head: str) -> Iterator[str]:
    """The source doesn't say what picks the column, so play asks."""
    scale = f"{draft.name}_column"
    values = {f"{scale}_{number}": heading for number, heading in enumerate(draft.columns, 1)}
    message = f"“{draft.full_title}” is a grid, and play will ask for its column: {few(draft.columns, 12)}."
    draft.remark("read-as", message, hint="For one table from each column, give `--columns split`.")
    yield f'scale {scale} "column":'
    yield "  " + " <\n  ".join(f"{name} {_string(heading)}" for name, heading in values.items())
    yield f"\n{head} by {scale}"
    for_rows = (f"On {rolls_text(row.rolls)}: {text}" for row in draft.rows for text in (*row.notes, *row.footnotes))
    for text in (*draft.notes, *for_rows):
        yield from _prose("note", text, "  ")
    yield "  | " + " | ".join(values)
    for row in draft.rows:
        cells = (
            cell if re.fullmatch(r"[-+]?[1-9][0-9]{0,9}|0", cell) else _string(cell) if cell else "-"
            for cell in row.cells
        )
        yield f"  {rolls_text(row.rolls) or '# ' + one_line(row.typed)} | {' | '.join(cells)}"


def _row(row: Row) -> Iterator[str]:
    lines = [f"{rolls_text(row.rolls) or one_line(row.typed) or '?'} {_string(row.title)}"]
    lines += _prose("flavour", row.flavour, "  ")
    rolled = [f"roll {link.key}" for link in row.links]
    if len(rolled) == 1:
        lines.append(f"  on draw: {rolled[0]}{' instead' if row.only_leads else ''}")
    elif rolled:
        lines += ["  on draw:", *(f"    {each}" for each in rolled)]
    for text in (*row.notes, *row.footnotes):
        lines += _prose("note", text, "  ")
    return (f"  {line}" if row.rolls else f"  # {line}" for line in lines)


def _prose(kind: str, text: str, indent: str) -> list[str]:
    room, text = WIDTH - len(f'    {kind} ""'), _string(text)[1:-1]
    parts = [text] if len(text) <= room else textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
    return [f'{indent}{kind if index == 0 else " "} "{part}"' for index, part in enumerate(parts) if part]
