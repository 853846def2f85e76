"""Foundry VTT RollTables, for versions 12 and 13."""

import hashlib
import html
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulecard.exchange.drafts import few
from rulecard.exchange.writers.outgoing import BRACES, OutgoingRow, OutgoingTable, closed, emphasised
from rulecard.language.dice import sum_of_dice
from rulecard.model.expressions import Binary, Dice, Expression, Number, Unary
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.paragraphs import Paragraph, Passage
from rulecard.wording.plain import body_of

FLAGS_VERSION = 1
_CORE_VERSIONS = {12: "12.331", 13: "13.341"}  # Foundry migrates a document from the version that it states
_DEEPEST = 5  # tables that Foundry rolls on, one from another; at one more it throws an error
_MACRO = """\
// Run this in Foundry as a Script macro. It creates these tables and their notes, or replaces those that it created
// before. Unlike Import Data, it keeps their ids, which the links between them need.
const tables = {tables};
const notes = {notes};
for (const [kind, world, documents] of [[RollTable, game.tables, tables], [JournalEntry, game.journal, notes]]) {{
  await kind.deleteDocuments(documents.map((each) => each._id).filter((id) => world.has(id)));
  await kind.createDocuments(documents, {{ keepId: true }});
}}
"""


def roll_tables(
    pack: Pack, tables: Sequence[OutgoingTable], version: int, losses: list[str]
) -> dict[str, dict[str, Any]]:
    """By the name of each table. Adds to `losses` what the format can't express."""
    losses += [
        f"{each.table.title} was left out: Foundry lacks its dice." for each in tables if not _can_roll(each.table.dice)
    ]
    tables = [each for each in tables if _can_roll(each.table.dice)]
    titles = {each.table.name: each.table.title for each in tables}
    documents = {each.table.name: _roll_table(pack, each, titles, version) for each in _within_depth(tables, losses)}
    if decks := [each.table.title for each in tables if each.table.deck and each.table.deck.reshuffled]:
        losses.append(
            f"Foundry has no hand, and doesn't reshuffle: reset the results of {few(decks)} when they run out."
        )
    if any(each["description"] for each in documents.values()):
        losses.append(
            "Foundry shows a description at every draw, so the macro puts a table's notes in a journal entry."
        )
    return documents


def _within_depth(tables: Sequence[OutgoingTable], losses: list[str]) -> Iterator[OutgoingTable]:
    """A roll that could go too deep, as one in a circle can, becomes a link to click."""
    leads = {
        each.table.name: {name for row in each.rows for name in row.always_rolls} - {each.table.name} for each in tables
    }
    shallow: set[str] = set()
    for _ in range(_DEEPEST):
        shallow = {name for name, further in leads.items() if further & leads.keys() <= shallow}
    cut = []
    for each in tables:
        rows = []
        for row in each.rows:
            deep = [
                name for name in row.always_rolls if name in leads and (name not in shallow or name == each.table.name)
            ]
            rolled = tuple(name for name in row.always_rolls if name not in deep)
            rows.append(replace(row, always_rolls=rolled, may_roll=(*dict.fromkeys(deep), *row.may_roll)))
            cut += [f"“{row.entry.title}”"] if deep else []
        yield replace(each, rows=tuple(rows))
    if cut:
        losses.append(f"Foundry chains at most {_DEEPEST} rolls, so these have a link to click: {few(cut)}.")


def _can_roll(dice: Expression) -> bool:
    """Foundry can't roll again, once, all dice but those with one face."""
    return not any(isinstance(each, Dice) and (each.rerolls, each.counting) == ("misses", "is") for each in walk(dice))


def macro(pack: Pack, tables: Sequence[OutgoingTable], documents: Sequence[Mapping[str, Any]]) -> str:
    credits = _html([*map(_text, pack.credits)])
    pages = {each.table.name: "".join(map(_paragraph, each.notes)) + credits for each in tables}
    notes = [
        {
            "_id": _id(pack.name, own["table"], "notes"),
            "name": each["name"],
            "pages": [{"name": "Notes", "type": "text", "text": {"content": pages[own["table"]]}}],
        }
        for each in documents
        if (own := each["flags"]["rulecard"])["notes"]
    ]
    return _MACRO.format(tables=json.dumps(documents, indent=2), notes=json.dumps(notes, indent=2))


def formula(dice: Expression) -> str:
    def operand(inner: Expression) -> str:
        is_sum = isinstance(inner, Dice) and inner.digits
        is_signed = (isinstance(inner, Number) and inner.value < 0) or (
            isinstance(inner, Unary) and inner.operator == "-"
        )
        return f"({formula(inner)})" if isinstance(inner, Binary) or is_sum or is_signed else formula(inner)

    match dice:
        case Dice(count, sides, digits=True):
            return "+".join(f"1d{sides}*{10**place}" if place else f"1d{sides}" for place in reversed(range(count)))
        case Dice(count, sides, keep, kept):
            misses = f"r{'<' if dice.counting == '>=' else '>'}{dice.target}"
            again = {"": "", "low": f"r<={dice.reroll_up_to}", "misses": misses}[dice.rerolls]
            counted = f"cs{dice.counting.replace('is', '=')}{dice.target}" if dice.counting else ""
            options = [again, "x" if dice.explodes else "", f"k{keep[0]}{kept}" if keep else "", counted]
            return f"{count}d{'f' if dice.fate else sides}{''.join(options)}"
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


def _paragraph(paragraph: Paragraph) -> str:
    body = body_of(paragraph)
    return _html([f"{_text(paragraph.lead)} {_opening(body)}".strip()]) + _list(body)


def _opening(passage: Passage) -> str:
    return emphasised(passage, _text, ("<em>{}</em>", "<strong>{}</strong>"))


def _list(passage: Passage) -> str:
    if not passage.items:
        return ""
    items = [(_text(item.label), _opening(item) + _list(item)) for item in passage.items]
    if passage.style == "results":
        rows = "".join(f"<tr><th>{rolls}</th><td>{result}</td></tr>" for rolls, result in items)
        return f"<table><tbody>{rows}</tbody></table>"
    tag = "ol" if passage.style == "steps" else "ul"
    return f"<{tag}>{''.join(f'<li>{text}</li>' for _, text in items)}</{tag}>"


def _roll_table(pack: Pack, outgoing: OutgoingTable, titles: Mapping[str, str], version: int) -> dict[str, Any]:
    table, notes = outgoing.table, [*map(str, outgoing.notes), *pack.credits]
    results = []
    for row in outgoing.rows:
        links = [_link(pack, name, titles[name], version) for name in row.always_rolls if name in titles]
        ranges = [closed(span, outgoing.results or ()) for span in row.rule.rolls]
        # Foundry takes out a drawn result with its whole range, so each copy of a card is a result.
        for low, high in [(at, at) for at in range(ranges[0][0], ranges[0][1] + 1)] if table.deck else ranges:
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
    own = {"reshuffled": table.deck.reshuffled} if table.deck else {}
    return {
        "_id": _id(pack.name, table.name),
        "name": table.title.strip() or table.name,
        "description": f"<p>@UUID[JournalEntry.{_id(pack.name, table.name, 'notes')}]{{Notes}}</p>" if notes else "",
        "formula": formula(table.dice),
        "replacement": not outgoing.is_drawn_once,
        "displayRoll": True,
        "results": results,
        "flags": {"rulecard": {"version": FLAGS_VERSION, "table": table.name, "notes": notes, **own}},
        "_stats": {"coreVersion": _CORE_VERSIONS[version]},
    }


def _words(pack: Pack, row: OutgoingRow, titles: Mapping[str, str], version: int) -> dict[str, Any]:
    links = [
        f"@UUID[RollTable.{_id(pack.name, name)}]{{{_text(re.sub('[{}]', '', titles[name]) or name)}}}"
        for name in row.may_roll
        if name in titles
    ]
    flavour = _html([f"<em>{_text(row.entry.flavour)}</em>"]) if row.entry.flavour else ""
    see = _html([f"See: {', '.join(links)}"]) if links else ""
    words = flavour + "".join(map(_paragraph, row.body)) + see
    title = _title(pack, row)
    if version == 12:
        return {"type": "text", "text": _html([f"<strong>{title}</strong>"]) + words}
    if title != _text(row.entry.title):  # a name is plain text, in which nothing is rolled
        return {"type": "text", "name": "", "description": _html([f"<strong>{title}</strong>"]) + words}
    return {"type": "text", "name": row.entry.title, "description": words}


def _title(pack: Pack, row: OutgoingRow) -> str:
    """With its dice as inline rolls."""
    if not row.rule.template:
        return _text(row.entry.title)
    parts = []
    for index, part in enumerate(BRACES.split(row.rule.template)):
        if index % 2 == 0:
            parts.append(_text(part))
        elif table := pack.tables.get(part.strip().lower()):
            parts.append(_text(english.roll_aside(table)))
        else:
            dice = sum_of_dice(part, row.rule.at)
            parts.append(f"[[{html.escape(formula(dice))}]]" if dice else _text(f"{{{part}}}"))
    return "".join(parts) + _text(row.entry.title.removeprefix(row.rule.title))  # the marks of its footnotes


def _link(pack: Pack, table: str, title: str, version: int) -> dict[str, Any]:
    """A result that is a table, which Foundry rolls on by itself."""
    target = _id(pack.name, table)
    if version == 12:
        return {"type": "document", "text": _text(title), "documentCollection": "RollTable", "documentId": target}
    return {"type": "document", "name": title, "description": "", "documentUuid": f"RollTable.{target}"}
