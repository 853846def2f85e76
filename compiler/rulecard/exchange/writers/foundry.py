"""Foundry VTT RollTables, for versions 12 and 13."""

import hashlib
import html
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rulecard.exchange.writers.outgoing import OutgoingRow, OutgoingTable, closed
from rulecard.model.expressions import Binary, Dice, Expression, Number, Unary
from rulecard.model.pack import Pack

FLAGS_VERSION = 1
_CORE_VERSIONS = {12: "12.331", 13: "13.341"}  # Foundry migrates a document from the version that it states
_MACRO = """\
// Run this in Foundry as a Script macro. It creates these tables, or replaces those that it created before.
// Unlike Import Data, it keeps their ids, which the links between them need.
const tables = {tables};
const old = tables.map((table) => table._id).filter((id) => game.tables.has(id));
await RollTable.deleteDocuments(old);
await RollTable.createDocuments(tables, {{ keepId: true }});
"""


def roll_tables(pack: Pack, tables: Sequence[OutgoingTable], version: int) -> dict[str, dict[str, Any]]:
    """By the name of each table."""
    titles = {each.table.name: each.table.title for each in tables}
    return {each.table.name: _roll_table(pack, each, titles, version) for each in tables}


def macro(documents: Sequence[Mapping[str, Any]]) -> str:
    return _MACRO.format(tables=json.dumps(documents, indent=2))


def formula(dice: Expression) -> str:
    def operand(inner: Expression) -> str:
        is_sum = isinstance(inner, Dice) and inner.digits
        is_signed = (isinstance(inner, Number) and inner.value < 0) or (
            isinstance(inner, Unary) and inner.operator == "-"
        )
        return f"({formula(inner)})" if isinstance(inner, Binary) or is_sum or is_signed else formula(inner)

    match dice:
        case Dice(count, sides, digits=True):
            return "+".join(f"1d{sides}" + f"*{10**place}" * bool(place) for place in reversed(range(count)))
        case Dice(count, sides, keep, kept):
            return f"{count}d{sides}" + (f"k{keep[0]}{kept}" if keep else "")
        case Unary(operator, inner):
            return f"(0-{operand(inner)})" if operator == "-" else f"ceil({operand(inner)}/2)"
        case Binary("/" | "/ up" as operator, left, right):
            return f"{'floor' if operator == '/' else 'ceil'}({operand(left)}/{operand(right)})"
        case Binary("+" | "-" as operator, left, right):
            return f"{formula(left)}{operator}{operand(right)}"
        case Binary(operator, left, right):
            return f"{operand(left)}{operator}{operand(right)}"
    assert isinstance(dice, Number), "a roll that depends on the game has no formula"
    return str(dice.value)


def _id(*names: object) -> str:
    """16 letters and digits, the same at every export."""
    return hashlib.sha256(repr(names).encode()).hexdigest()[:16]


def _text(text: str) -> str:
    """Foundry would run `[[/r 1d6]]` and `@Macro[…]`, even as entities. An unseen word joiner keeps them text."""
    return html.escape(re.sub(r"(?<=\[)(?=\[)|(?<=[@&])(?=\w+\[)", "\u2060", text), quote=False).replace(
        "\u2060", "&#8288;"
    )


def _html(paragraphs: Sequence[str]) -> str:
    return "".join(f"<p>{each}</p>" for each in paragraphs if each)


def _roll_table(pack: Pack, outgoing: OutgoingTable, titles: Mapping[str, str], version: int) -> dict[str, Any]:
    table = outgoing.table
    results = []
    for row in outgoing.rows:
        links = [_link(pack, name, titles[name], version) for name in row.always_rolls if name in titles]
        for span in row.rule.rolls:
            low, high = closed(span, outgoing.results or ())
            for number, content in enumerate([_words(pack, row, titles, version), *links]):
                results.append(
                    {
                        "_id": _id(pack.name, row.rule.name, low, number),
                        **content,
                        "weight": high - low + 1,
                        "range": [low, high],
                        "drawn": False,
                        "flags": {"rulecard": {"version": FLAGS_VERSION, "row": row.rule.name}},
                    }
                )
    return {
        "_id": _id(pack.name, table.name),
        "name": table.title.strip() or table.name,
        "description": _html([_text(each) for each in (*outgoing.notes, *pack.credits)]),
        "formula": formula(table.dice),
        "replacement": True,
        "displayRoll": True,
        "results": results,
        "flags": {"rulecard": {"version": FLAGS_VERSION, "table": table.name}},
        "_stats": {"coreVersion": _CORE_VERSIONS[version]},
    }


def _words(pack: Pack, row: OutgoingRow, titles: Mapping[str, str], version: int) -> dict[str, Any]:
    links = [
        f"@UUID[RollTable.{_id(pack.name, name)}]{{{_text(re.sub('[{}]', '', titles[name]) or name)}}}"
        for name in row.may_roll
        if name in titles
    ]
    paragraphs = [
        f"<em>{_text(row.entry.flavour)}</em>" * bool(row.entry.flavour),
        *map(_text, row.body),
        f"See: {', '.join(links)}" * bool(links),
    ]
    if version == 12:
        return {"type": "text", "text": _html([f"<strong>{_text(row.entry.title)}</strong>", *paragraphs])}
    return {"type": "text", "name": row.entry.title, "description": _html(paragraphs)}


def _link(pack: Pack, table: str, title: str, version: int) -> dict[str, Any]:
    """A result that is a table, which Foundry rolls on by itself."""
    target = _id(pack.name, table)
    if version == 12:
        return {"type": "document", "text": _text(title), "documentCollection": "RollTable", "documentId": target}
    return {"type": "document", "name": title, "description": "", "documentUuid": f"RollTable.{target}"}
