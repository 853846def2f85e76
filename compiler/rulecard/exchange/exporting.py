"""A pack's tables in other tools' formats, with an account of what those can't express."""

import datetime
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rulecard.exchange.drafts import few
from rulecard.exchange.writers import datasworn, foundry, sheets
from rulecard.exchange.writers.outgoing import OutgoingTable, has_open_ends, outgoing
from rulecard.model.pack import Pack
from rulecard.model.rules import Table

MACRO_FILE = "import-macro.js"
_RESERVED_IN_WINDOWS = re.compile("con|prn|aux|nul|(?:com|lpt)[0-9¹²³]", re.IGNORECASE)


@dataclass(frozen=True)
class Exported:
    files: Mapping[str, bytes]  # by name; none if no table could be written
    losses: tuple[str, ...]


def export(pack: Pack, tables: Sequence[Table], target: str, date: datetime.date) -> Exported:
    """`target` is csv, xlsx, datasworn, foundry-v12 or foundry-v13. Only Datasworn records the `date`."""
    going = outgoing(pack, tables, has_grids=target == "xlsx")
    losses = list(_common_losses(pack, tables, going))
    files: dict[str, bytes] = {}
    if target == "csv":
        files[f"{_file_name(pack.name)}.csv"] = sheets.csv_file(pack, going, losses)
    elif target == "xlsx":
        files[f"{_file_name(pack.name)}.xlsx"] = sheets.workbook(pack, going, losses)
    else:
        losses += [
            f"{each.table.title} was left out: its roll depends on the state of the game."
            for each in going
            if not each.results
        ]
        going = [each for each in going if each.results]
        losses += _tabletop_losses(going)
        if target == "datasworn":
            package = datasworn.ruleset(pack, going, date, losses)
            if package["oracles"]["tables"]["contents"]:
                files[f"{_file_name(pack.name)}.json"] = _json(package)
        elif documents := foundry.roll_tables(pack, going, int(target.removeprefix("foundry-v")), losses):
            files = {f"{_file_name(name)}.json": _json(document) for name, document in documents.items()}
            files[MACRO_FILE] = foundry.macro(pack, going, list(documents.values())).encode()
    return Exported(files, tuple(losses))


def _json(document: Any) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _file_name(name: str) -> str:
    """No name of rule text has a hyphen, so this can't be another's."""
    return f"{name}-table" if _RESERVED_IN_WINDOWS.fullmatch(name) else name


def _common_losses(pack: Pack, tables: Sequence[Table], going: Sequence[OutgoingTable]) -> Iterator[str]:
    rows = [row for each in going for row in each.rows]
    if running := sum(row.has_clauses for row in rows):
        yield f"The rules of {running:,} of {len(rows):,} rows go as text: nothing will run them or recall past draws."
    if others := [rule.title for rule in pack.rules.values() if rule.kind != "row"]:
        yield f"Only tables are exported, so these rules are not: {few(others)}."
    if pack.sequence:
        yield "The sequence of play is not exported."
    present = {each.table.name for each in going}
    if grids := [table.title for table in tables if table.name not in present]:
        yield f"A grid goes as one table for each column: {few(grids)}."
    if modified := [table.title for table in tables if table.modifiers]:
        yield f"Modifiers go as text, and are not added to the roll: {few(modified)}."
    if pack.rulings:
        yield "The text follows the chosen reading of each ruling. The other readings are not exported."
    if any(row.entry.picture for row in rows):
        yield "Pictures are not exported."
    named = dict.fromkeys(name for row in rows for name in (*row.always_rolls, *row.may_roll))
    if absent := [pack.tables[name].title for name in named if name not in present]:
        yield f"Some rows roll on tables that are not in this export: {few(absent)}."


def _tabletop_losses(going: Sequence[OutgoingTable]) -> Iterator[str]:
    if opened := [each.table.title for each in going if has_open_ends(each.table)]:
        yield f"A range can't be open, as `12+` is, so it ends where the dice do in {few(opened)}."
    if any(row.may_roll for each in going for row in each.rows):
        yield "A roll on another table that has a condition, or comes later, is a link and is not made by itself."
