"""Footnotes, and the rows and cells that bear their marks."""

import re
from itertools import product
from string import ascii_lowercase

from rulecard.exchange.drafts import Draft, few
from rulecard.exchange.rolls import FOOTNOTE_MARK

_MARK = rf"[*†‡]{{1,3}}|{FOOTNOTE_MARK}"
_FOOTNOTE = re.compile(rf"({_MARK}|\([a-z]\)):? ?(.+)")
_MARKED = re.compile(rf"(?<=[^\s*])(?:{_MARK})(?![\w(])|(?<=.)\([a-zA-Z]\)$", re.MULTILINE)
_IN_RULE_TEXT = re.compile(r"[*†‡]+|\([a-z]\)")


def settle_footnotes(draft: Draft) -> None:
    """A row or a cell can bear one mark, and a card none. Any further footnote becomes a note on the row."""
    found = {each[1]: each for text in draft.notes[:100] if (each := _FOOTNOTE.fullmatch(text))}
    spare = (mark for each in product(["", *"abcd"], ascii_lowercase) if (mark := f"({''.join(each)})") not in found)
    marks = {typed: typed if _IN_RULE_TEXT.fullmatch(typed) else next(spare) for typed in found}
    lines, used, unexplained = {each[0] for each in found.values()}, set(), []
    footnotes = draft.footnotes = {}

    def renamed(text: str) -> str:
        return _MARKED.sub(lambda mark: marks.get(mark[0], mark[0]), text) if found else text

    for row in draft.rows:
        row.notes = [text for text in row.notes if text not in lines]
        on_roll = _MARKED.findall(row.typed) if row.rolls else []
        shared, texts, further = [*on_roll, *_MARKED.findall("\n".join(row.notes))], row.cells or [row.title], []
        for index, text in enumerate(texts):
            borne = [each for each in dict.fromkeys([*_MARKED.findall(text), *shared]) if each in found]
            used.update(borne)
            mark = marks[typed := borne.pop(0)] if borne and not draft.is_deck else ""
            footnotes |= {mark: found[typed][2]} if mark else {}
            row.marks = [*row.marks, mark]
            texts[index] = renamed(text).removesuffix(mark).rstrip()
            further += [f"{marks[each]} {found[each][2]}" for each in borne]
        row.title, row.notes = "" if row.cells else texts[0], [*map(renamed, row.notes), *dict.fromkeys(further)]
        for mark in (each for each in on_roll if each not in found):
            row.notes.append(f"The roll is marked {mark}.")
            unexplained.append(f"`{row.typed}`")
    draft.notes = [text for text in draft.notes if text not in {found[each][0] for each in used}]
    if unexplained:
        draft.remark("read-as", f"No footnote explains the mark on {few(unexplained)}. The mark is kept as a note.")
