"""Datasworn's oracles, in versions 0.0.10 and 0.1.0, built or as source."""

import re
from collections.abc import Iterator
from typing import Any

from rulecard.exchange.dice import read_dice
from rulecard.exchange.drafts import Draft, Link, Row, few, note, refuse_too_many, shortened
from rulecard.exchange.readers.markdown import markdown_text
from rulecard.exchange.readers.values import is_true, list_of, mapping_of, number_of, range_of, text_of
from rulecard.exchange.text import one_line, paragraphs, titled
from rulecard.model.diagnostics import Diagnostic, Place, listed

_NOT_TABLES = ("assets", "atlas", "moves", "npcs", "rarities", "truths", "delve_sites", "site_domains", "site_themes")
_UNREAD = ("template", "embed_table", "suggestions", "recommended_rolls")
_DUPLICATES = {
    "reroll": "Roll again for a result that has come up already.",
    "make_it_worse": "A result that comes up twice is made worse.",
}
_MOST_ROLLS = 10
Node = dict[Any, Any]


def read_datasworn(package: Node, file: str, notes: list[Diagnostic]) -> list[Draft]:
    if others := [f"`{key}`" for key in _NOT_TABLES if package.get(key)]:
        notes.append(note("left-out", f"Only oracles are imported, so {listed(others)} went unread.", Place(file)))
    root = text_of(package.get("_id"))
    found = list(_tables(package, (root,), {}))
    refuse_too_many(sum(len(table["rows"]) for _, table, _ in found), file)
    drafts = [_draft(path, table, parent, file) for path, table, parent in found]
    for draft in drafts:
        if not draft.rows:
            notes.append(
                note("left-out", f"“{draft.title}” has no row that can be rolled, so it was skipped.", draft.at)
            )
    return drafts


def _tables(node: Node, path: tuple[str, ...], parent: Node) -> Iterator[tuple[tuple[str, ...], Node, Node]]:
    if isinstance(node.get("rows"), list):
        yield path, node, parent
    for kind in ("oracles", "contents", "collections"):
        for key, child in mapping_of(node.get(kind)).items():
            yield from _tables(mapping_of(child), (*path, str(key)), node)


def _key(identifier: str) -> str:
    """`classic/oracles/a/b` in 0.0.10 is `oracle_rollable:classic/a/b` in 0.1.0."""
    return identifier.rpartition(":")[2].replace("/oracles/", "/", 1)


def _plain(markdown: Any) -> str:
    return "\n".join(map(markdown_text, re.sub(r"\{\{[^{}]*\}\}", "", text_of(markdown)).split("\n")))


def _draft(path: tuple[str, ...], table: Node, parent: Node, file: str) -> Draft:
    name = one_line(text_of(table.get("name")))
    draft = Draft(
        Place(file),
        [],
        name,
        name=path[-1] if len(path) > 1 else "",
        key=_key(text_of(table.get("_id")) or "/".join(path)),
    )
    if text_of(table.get("oracle_type")).startswith("column") and text_of(parent.get("name")):
        draft.title, draft.name = f"{one_line(parent['name'])}: {name}", "_".join(path[-2:])
    draft.notes = paragraphs(f"{_plain(table.get('summary'))}\n{_plain(table.get('description'))}")
    draft.credit = _credit(mapping_of(table.get("_source") or parent.get("_source")))
    formula = text_of(table.get("dice")) or "1d100"
    if dice := read_dice(formula):
        draft.dice = dice[0]
    else:
        draft.unknown_dice = shortened(formula)
    if match := paragraphs(_plain(mapping_of(table.get("match")).get("text"))):
        draft.notes += match
        draft.remark("read-as", f"What “{draft.title}” does when the two dice match is kept only as a note.")
    unread = (key for each in (table, *table["rows"]) for key in _UNREAD if mapping_of(each).get(key))
    if keys := few(f"`{key}`" for key in unread):
        draft.remark("left-out", f"Rule text has no place for the {keys} of “{draft.title}”.")
    for each in map(mapping_of, table["rows"]):
        ends = mapping_of(each.get("roll")) if "roll" in each else each
        row = _row(each, [ends.get("min"), ends.get("max")], draft)
        if ends.get("min") is None and ends.get("max") is None:
            draft.notes.append(" ".join([row.title, *row.notes]))
            draft.remark("read-as", f"“{shortened(row.title)}” can't be rolled, so it became a note on “{name}”.")
        else:
            draft.rows.append(row)
    return draft


def _row(source: Node, ends: list[Any], draft: Draft) -> Row:
    words = _plain(source.get("text"))
    title, notes = (one_line(words), []) if "text2" in source else titled(words)
    notes += paragraphs(f"{_plain(source.get('text2'))}\n{_plain(source.get('text3'))}")
    row = Row(0, *range_of(ends), title, notes)
    for roll in map(mapping_of, list_of(source.get("oracle_rolls"))):
        times = number_of(roll.get("number_of_rolls")) or 1
        named = f"“{shortened(title)}” in “{draft.title}”"
        if not is_true(roll.get("auto")):
            draft.remark(
                "left-out", f"Some rows of “{draft.title}” suggest further rolls, which are left to the player."
            )
        elif roll.get("dice") or times > _MOST_ROLLS:
            draft.remark("left-out", f"The further rolls of {named} can't be written, so it is only text.")
        else:
            row.links += [Link(_key(text_of(roll.get("oracle"))) or draft.key)] * times
        if (rule := _DUPLICATES.get(text_of(roll.get("duplicates")) or "reroll")) and (
            times > 1 or roll.get("duplicates")
        ):
            row.notes.append(rule)
            draft.remark("read-as", f"What {named} does with a repeated result is kept only as a note.")
    return row


def _credit(source: Node) -> str:
    authors = [text_of(mapping_of(each).get("name")).rstrip(".") for each in list_of(source.get("authors"))]
    work = " by ".join(filter(None, (text_of(source.get("title")), listed(filter(None, authors)))))
    licence = text_of(source.get("license"))
    return "" if not work else f"From {work}. Licence: {licence}" if licence else f"From {work}."
