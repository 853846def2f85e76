"""A Datasworn 0.0.10 ruleset, with one collection of oracles."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from math import gcd, lcm
from typing import Any

from rulecard.analysis.odds import NoOdds, row_chances
from rulecard.exchange.drafts import few
from rulecard.exchange.readers.datasworn import DOUBLES
from rulecard.exchange.writers.outgoing import OutgoingRow, OutgoingTable, closed, emphasised
from rulecard.model import limits
from rulecard.model.dice import dice_text
from rulecard.model.pack import Pack
from rulecard.model.statements import Span as Rolled
from rulecard.wording.paragraphs import Paragraph, Passage, Span
from rulecard.wording.plain import body_of, markdown_of

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NO_RANGE = ((None, None),)
Ranges = list[list[tuple[int, int]]]
"""For each row, its ranges; none if it can't come up."""


def ruleset(pack: Pack, tables: Sequence[OutgoingTable], date: datetime.date, losses: list[str]) -> dict[str, Any]:
    """Adds to `losses` what the format can't express."""
    package = _key(pack.name).ljust(3, "_")
    source = {
        "title": pack.title,
        "authors": [{"name": each} for each in pack.credits or ("Unknown",)],
        "date": date.isoformat(),
        "url": f"urn:rulecard:{package}",
        "license": None,
    }
    losses.append("Datasworn asks for a `url`, `date` and `license`. Before you publish, edit the placeholders.")
    rolled = [(each, *found) for each in tables if (found := _dice_and_ranges(each, losses))]
    if once := [each.table.title for each in tables if each.is_drawn_once]:
        losses.append(f"Datasworn has no draw without replacement, so each draw is like the first in {few(once)}.")
    if titles := [f"“{row.entry.title}”" for each in tables for row in each.rows if row.rule.template]:
        losses.append(f"Dice in a title are left for the player to roll: {few(titles, 3)}.")
    keys: dict[str, str] = {}
    taken: set[str] = set()
    for each, _, _ in rolled:
        key = _key(each.table.name)
        while key in taken:
            key += "_"
        taken.add(keys.setdefault(each.table.name, key))
    ids = {name: f"{package}/oracles/tables/{key}" for name, key in keys.items()}
    contents = {keys[each.table.name]: _oracle(each, dice, ranges, ids, source) for each, dice, ranges in rolled}
    several = (contents[keys[each.table.name]] for each, _, ranges in rolled if any(len(own) > 1 for own in ranges))
    if split := [each["name"] for each in several if len({row["text"] for row in each["rows"]}) < len(each["rows"])]:
        losses.append(f"A row has one range, so rows that have several are repeated in {few(split)}.")
    collection = {
        "_id": f"{package}/collections/oracles/tables",
        "type": "oracle_collection",
        "name": pack.title,
        "oracle_type": "tables",
        "contents": contents,
        "_source": source,
    }
    return {
        "_id": package,
        "datasworn_version": "0.0.10",
        "type": "ruleset",
        **source,
        "rules": {kind: {} for kind in ("stats", "condition_meters", "special_tracks", "impacts", "tags")},
        "oracles": {"tables": collection},
        "assets": {},
        "moves": {},
    }


def _key(name: str) -> str:
    """Keys have only the letters a to z, and underscores."""
    spelt = re.sub("[0-9]", lambda digit: f"_{_DIGITS[int(digit[0])]}_", unicodedata.normalize("NFKD", name))
    return "_".join(re.findall("[a-z]+", spelt.encode("ascii", "ignore").decode().lower())) or "table"


def _dice_and_ranges(outgoing: OutgoingTable, losses: list[str]) -> tuple[str, Ranges] | None:
    table, results = outgoing.table, outgoing.results or ()
    dice = dice_text(table.dice)
    if re.fullmatch(r"[0-9]+d[0-9]+(?:[-+][1-9][0-9]*)?", dice):
        ranges = [[closed(span, results) for span in row.rolls] for row in table.rows]
        return dice, [
            [(low, high) for low, high in each if low <= results[-1][1] and high >= results[0][0]] for each in ranges
        ]
    try:
        chances = [chance for _, chance in row_chances(table)]
    except NoOdds as reason:
        losses.append(f"{table.title} was left out: {reason}.")
        return None
    fewest = lcm(*(chance.denominator for chance in chances))
    faces = sum(high - low + 1 for low, high in results)
    sides = faces if gcd(faces, fewest) == fewest else fewest  # a d66 is a d36, however its rows are grouped
    sides *= 2 if sides in (66, 666) else 1  # which many tools would read as digits
    if sides > limits.SIDES:
        losses.append(f"{table.title} was left out: no die of up to {limits.SIDES:,} sides has the odds of {dice}.")
        return None
    losses.append(f"Datasworn can't roll {dice}, so {table.title} is on 1d{sides}, with the same odds.")
    ranges, used = [], 0
    for chance in chances:
        ranges.append([(used + 1, used + int(chance * sides))] if chance else [])
        used += int(chance * sides)
    return f"1d{sides}", ranges


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<{}~|]|&(?=#?\w+;)|^[#>]|^[-+](?= )", r"\\\g<0>", text)
    return re.sub(r"^([0-9]+)([.)] )", r"\1\\\2", escaped)


def _paragraphs(paragraphs: Sequence[Paragraph]) -> str:
    marked = (Paragraph(_markdown(each.lead), each.text, _marked(body_of(each))) for each in paragraphs)
    return "\n\n".join(markdown_of(each, str) for each in marked)


def _marked(passage: Passage) -> Passage:
    words = emphasised(passage, _markdown, ("*{}*", "**{}**"))
    return replace(passage, spans=(Span(words),), items=tuple(map(_marked, passage.items)))


def _oracle(
    outgoing: OutgoingTable, dice: str, ranges: Ranges, ids: Mapping[str, str], source: Mapping[str, Any]
) -> dict[str, Any]:
    own_dice, match = dice_text(outgoing.table.dice), _match(outgoing)
    outgoing = _without_footnote(outgoing, match) if match else outgoing
    rows = [
        each
        for row, spans in zip(outgoing.rows, ranges, strict=True)
        for each in _rows(row, spans, ids, "" if own_dice == dice and spans else own_dice)
    ]
    rows.sort(key=lambda row: (row["min"] is None, row["min"] or 0))
    rows = _rejoined(rows) if match else rows
    has_text = any(row["text2"] for row in rows)
    return {
        "_id": ids[outgoing.table.name],
        "type": "oracle_rollable",
        "name": outgoing.table.title,
        "oracle_type": "table_text2" if has_text else "table_text",
        "dice": dice,
        **({"description": _paragraphs(outgoing.notes)} if outgoing.notes else {}),
        **({"match": {"text": _paragraphs([replace(match, lead="")])}} if match else {}),
        "column_labels": {"roll": "Roll", "text": "Result", **({"text2": "Rules"} if has_text else {})},
        "rows": rows if has_text else [{key: value for key, value in row.items() if key != "text2"} for row in rows],
        "_source": source,
    }


def _match(outgoing: OutgoingTable) -> Paragraph | None:
    """A footnote that the doubles of 1d100 bear, and no other roll."""
    doubles = [Rolled(roll, roll) for roll in DOUBLES]
    for footnote in dict.fromkeys(each for row in outgoing.rows for each in row.footnotes):
        rolls = [span for row in outgoing.rows if footnote in row.footnotes for span in row.rule.rolls]
        if dice_text(outgoing.table.dice) == "1d100" and set(rolls) == set(doubles):
            return footnote
    return None


def _without_footnote(outgoing: OutgoingTable, footnote: Paragraph) -> OutgoingTable:
    rows = (
        replace(row, footnotes=(), entry=replace(row.entry, title=row.entry.title.removesuffix(footnote.lead)))
        if footnote in row.footnotes
        else row
        for row in outgoing.rows
    )
    return replace(outgoing, rows=tuple(rows), notes=tuple(each for each in outgoing.notes if each != footnote))


def _rejoined(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Neighbours that only the footnote set apart are one row."""
    alike = groupby(rows, key=lambda row: row | {"min": None, "max": row["max"] is None})
    runs = (list(run) for _, run in alike)
    return [run[0] | {"max": run[-1]["max"]} for run in runs]


def _rows(
    row: OutgoingRow, spans: Sequence[tuple[int, int]], ids: Mapping[str, str], own_dice: str
) -> Iterator[dict[str, Any]]:
    own_roll = [Paragraph(f"Roll on {own_dice}:", f"{row.entry.roll}.")] if own_dice and not row.rule.copies else []
    flavour = f"*{_markdown(row.entry.flavour)}*" if row.entry.flavour else ""
    text = "\n\n".join(filter(None, [flavour, _paragraphs([*row.body, *own_roll])]))
    counts = Counter(row.always_rolls)
    further = [(name, True, 1) for name in row.always_rolls if name not in row.different]
    further += [(name, True, count) for name, count in counts.items() if name in row.different]
    rolls = [
        {"oracle": ids[name], "dice": None, "auto": auto}
        | {"duplicates": "reroll" if name in row.different else "keep", "number_of_rolls": count}
        for name, auto, count in (*further, *((name, False, 1) for name in row.may_roll))
        if name in ids
    ]
    ends: Sequence[tuple[int | None, int | None]] = spans or _NO_RANGE
    for low, high in ends:
        yield {"min": low, "max": high, "text": _markdown(row.entry.title), "text2": text or None} | (
            {"oracle_rolls": rolls} if rolls else {}
        )
