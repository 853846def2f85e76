"""Datasworn's oracles, in versions 0.0.10 and 0.1.0, built or as source."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from rulecard.exchange.dice import read_dice
from rulecard.exchange.different import NO_DUPLICATES
from rulecard.exchange.drafts import Draft, Link, Row, few, note, refuse_too_many, shortened
from rulecard.exchange.readers.markdown import markdown_text
from rulecard.exchange.readers.values import entries_at, items_at, number_at, range_of, text_at, value_at
from rulecard.exchange.rolls import first_of, last_of
from rulecard.exchange.text import one_line, paragraphs, titled
from rulecard.model.diagnostics import Diagnostic, Place, listed
from rulecard.model.statements import Span

_NOT_TABLES = ("assets", "atlas", "moves", "npcs", "rarities", "truths", "delve_sites", "site_domains", "site_themes")
_UNREAD = ("template", "embed_table", "suggestions", "recommended_rolls")
DOUBLES = (*range(11, 100, 11), 100)
"""The rolls of 1d100 on which its two dice match."""
_MOST_ROLLS = 10


def read_datasworn(package: Any, file: str, notes: list[Diagnostic]) -> list[Draft]:
    if others := [f"`{key}`" for key in _NOT_TABLES if package.get(key)]:
        notes.append(note("left-out", f"Only oracles are imported, so {listed(others)} went unread.", Place(file)))
    found = list(_tables(package, (text_at(package, "_id"),), None))
    refuse_too_many(sum(len(table["rows"]) for _, table, _ in found), file)
    drafts = [_draft(path, table, parent, file) for path, table, parent in found]
    for draft in (draft for draft in drafts if not draft.rows):
        notes.append(note("left-out", f"“{draft.title}” has no row that can be rolled, so it was skipped.", draft.at))
    return drafts


def _tables(node: Any, path: tuple[str, ...], parent: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(value_at(node, "rows"), list):
        yield path, node, parent
    for kind in ("oracles", "contents", "collections"):
        for key, child in entries_at(node, kind).items():
            yield from _tables(child, (*path, str(key)), node)


def _key(identifier: str) -> str:
    """`classic/oracles/a/b` in 0.0.10 is `oracle_rollable:classic/a/b` in 0.1.0."""
    return identifier.rpartition(":")[2].replace("/oracles/", "/", 1)


def _plain(node: Any, *paths: str) -> str:
    markdown = re.sub(r"\{\{[^{}]*\}\}", "", "\n".join(text_at(node, path) for path in paths))
    return "\n".join(map(markdown_text, markdown.split("\n")))


def _draft(path: tuple[str, ...], table: Any, parent: Any, file: str) -> Draft:
    name, key = one_line(text_at(table, "name")), _key(text_at(table, "_id") or "/".join(path))
    draft = Draft(Place(file), [], name, name=path[-1] if len(path) > 1 else "", key=key)
    if text_at(table, "oracle_type").startswith("column") and text_at(parent, "name"):
        draft.title, draft.name = f"{one_line(parent['name'])}: {name}", "_".join(path[-2:])
    draft.notes = paragraphs(_plain(table, "summary", "description"))
    draft.credit = _credit(value_at(table, "_source") or value_at(parent, "_source"))
    formula = text_at(table, "dice") or "1d100"
    if dice := read_dice(formula):
        draft.dice = dice[0]
    else:
        draft.unknown_dice = shortened(formula)
    unread = (key for each in (table, *table["rows"]) for key in _UNREAD if value_at(each, key))
    if keys := few(f"`{key}`" for key in unread):
        draft.remark("left-out", f"Rule text has no place for the {keys} of “{draft.title}”.")
    for each in table["rows"]:
        ends = [value_at(value_at(each, "roll") or each, end) for end in ("min", "max")]
        row = _row(each, ends, draft)
        if ends == [None, None]:
            draft.notes.append(" ".join([row.title, *row.notes]))
            draft.remark("read-as", f"“{shortened(row.title)}” can't be rolled, so it became a note on “{name}”.")
        else:
            draft.rows.append(row)
    if (match := one_line(_plain(table, "match.text"))) and draft.dice == "1d100":
        draft.notes.insert(0, f"† {match}")
        draft.rows = [part for row in draft.rows for part in _with_doubles_apart(row)]
    elif match:
        draft.notes.append(match)
        draft.remark("read-as", f"“{draft.title}” is not on 1d100, so what it does when the dice match is only a note.")
    return draft


def _with_doubles_apart(row: Row) -> list[Row]:
    """A row's doubles become a row of their own, which bears a footnote's mark."""
    doubles = [roll for span in row.rolls for roll in DOUBLES if span.covers(roll)]
    if not doubles:
        return [row]
    ends = pairwise([first_of(row.rolls) - 1, *doubles, last_of(row.rolls) + 1])
    rest = tuple(Span(low + 1, high - 1) for low, high in ends if high > low + 1)
    marked = replace(row, typed=f"{row.typed}†", rolls=tuple(map(Span, doubles, doubles)), notes=list(row.notes))
    return [replace(row, rolls=rest), marked] if rest else [marked]


def _row(source: Any, ends: list[Any], draft: Draft) -> Row:
    words = _plain(source, "text")
    title, notes = (one_line(words), []) if "text2" in entries_at(source) else titled(words)
    row = Row(0, *range_of(ends), title, notes + paragraphs(_plain(source, "text2", "text3")))
    for roll in items_at(source, "oracle_rolls"):
        times, duplicates = number_at(roll, "number_of_rolls") or 1, text_at(roll, "duplicates") or "reroll"
        named, key = f"“{shortened(title)}” in “{draft.title}”", _key(text_at(roll, "oracle")) or draft.key
        link = Link(key, different=times if duplicates == "reroll" and times > 1 else 0)
        if str(value_at(roll, "auto")).lower() != "true":
            message = f"Some rows of “{draft.title}” suggest further rolls, which are left to the player."
            draft.remark("left-out", message)
        elif value_at(roll, "dice") or times > _MOST_ROLLS:
            draft.remark("left-out", f"The further rolls of {named} can't be written, so it is only text.")
        else:
            row.links += [link] if link.different else [link] * times
        if duplicates == "make_it_worse" or (link.different and link not in row.links):
            row.notes.append(NO_DUPLICATES if link.different else "A result that comes up twice is made worse.")
            draft.remark("read-as", f"What {named} does with a repeated result is kept only as a note.")
    return row


def _credit(source: Any) -> str:
    authors = [text_at(each, "name").rstrip(".") for each in items_at(source, "authors")]
    work = " by ".join(filter(None, (text_at(source, "title"), listed(filter(None, authors)))))
    licence = text_at(source, "license")
    return "" if not work else f"From {work}. Licence: {licence}" if licence else f"From {work}."
