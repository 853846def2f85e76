"""A pasted table as rule text that can join a draft, and as rows to look over first."""

import re
from collections.abc import Mapping, Set
from itertools import count, pairwise
from typing import Any

from rulecard.exchange.drafts import Columns
from rulecard.exchange.importing import import_text
from rulecard.language.diagnostics import diagnostic_json
from rulecard.language.parsed_lines import read
from rulecard.language.syntax.tokens import scan, split_lines
from rulecard.model.rules import Table
from rulecard.model.vocabulary import Declaration
from rulecard.wording import english

MOST_MESSAGES, MOST_ROWS = 50, 200


def read_pasted(pasted: str, dice: str, columns: Columns, taken: Set[str]) -> dict[str, Any]:
    """`taken` holds the names that are in use. To declare one of them again would replace what has it."""
    done = import_text(pasted, dice=dice.strip(), columns=columns)
    messages = [diagnostic_json(each, done.sources) for each in done.notes[:MOST_MESSAGES]]
    for each in messages:
        each |= {part: re.sub(r"`--(dice|columns) ?([^`]*)`", _as_a_box, each[part]) for part in ("message", "hint")}
    # The tables join the text in the editor, which has a `pack` line of its own.
    rules = re.sub(r"(?m)^pack .*\n(?: .*\n)*\n?", "", done.rules, count=1)
    declared = {each.name: each for each in read(rules, "pasted").document.items if isinstance(each, Declaration)}
    names = _free_names(list(declared), taken)
    tables = [
        {"title": each.title, "dice": each.dice, "count": each.rows, "rows": _rows(declared.get(each.name))}
        | {"name": names.get(each.name, each.name), "wanted": each.name}
        for each in done.tables
    ]
    return {"rules": _renamed(rules, names), "tables": tables, "messages": messages}


def _as_a_box(option: re.Match[str]) -> str:
    """The page has a box where the command line has an option."""
    box = f"“{option[1].capitalize()}”"
    return f"`{option[2]}` under {box}" if option[2] else box


def _rows(table: Declaration | None) -> list[tuple[str, str]]:
    if isinstance(table, Table) and table.grid:
        bands = table.grid.bands[:MOST_ROWS]
        return [(english.rolls(band.rolls), " | ".join(cell.code for cell in band.cells)) for band in bands]
    return [(english.row_key(row), row.title) for row in table.rows[:MOST_ROWS]] if isinstance(table, Table) else []


def _free_names(names: list[str], taken: Set[str]) -> dict[str, str]:
    """A new name for each that needs one."""
    # The rows of `weather` are named like `weather_2`, so such a name rules out its stem too.
    clashing = {*taken, *(re.sub(r"(_(minus_)?\d+)+$", "", each) for each in taken)}
    used, found = clashing | set(names), {}
    for name in (each for each in names if each in clashing):
        tries = (f"my_{name}" if number == 1 else f"my_{name}_no{number}" for number in count(1))
        found[name] = next(each for each in tries if each not in used)
        used.add(found[name])
    return found


def _renamed(rules: str, names: Mapping[str, str]) -> str:
    lines = split_lines(rules)
    for line in scan(rules, "pasted"):
        # A line's first word, the one after `on` and a card's `x` are the language's own, whatever a table is called.
        for before, token in reversed(list(pairwise(line.tokens))):
            if (
                token.kind == "word"
                and token.value in names
                and before.value != "on"
                and not (before.value.isdigit() and token.value == "x")
            ):
                text, start = lines[line.number - 1], token.at.column - 1
                lines[line.number - 1] = text[:start] + names[token.value] + text[start + token.at.width :]
    # A title rolls on a table by its name in braces.
    return re.sub(r"(?<=\{)\w+(?=\})", lambda name: names.get(name[0], name[0]), "\n".join(lines))
