"""Splits text at a separator.

The standard `csv` reader takes any cell that starts with a quote for a quoted cell. Pasted text has quotations and
ditto marks, from which it would drop characters or swallow whole rows.
"""

import re
from collections.abc import Iterator

from rulecard.exchange.drafts import Record
from rulecard.exchange.rolls import is_roll

GUARDED = re.compile(r"'*(?:[-=+@]|[0-9]+ ?[-/] ?[0-9]+$)")
"""Text that a spreadsheet would take for a formula or a date. In CSV, an apostrophe goes before it."""


def records_of(text: str, separator: str) -> Iterator[Record]:
    mark = re.escape(separator)
    cell = re.compile(rf'(?: *=?"((?:[^"]|"")*+)" *| *“([^“”\n]*+)” *|([^{mark}\n]*+))({mark}|\n|\Z)')
    bare = re.compile(rf"()()([^{mark}\n]*+)({mark}|\n|\Z)")
    stated = re.match(r'"?sep=."?\n', text)
    position, number = (stated.end(), 2) if stated else (0, 1)
    while position < len(text):
        start, cells, tight = position, [], False
        while match := cell.match(text, position):
            if match[1] and _swallows_rows(match[1], separator):
                match = bare.match(text, position) or match
            position, typed = match.end(), match[3]
            if typed is None:
                cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
            elif tight and separator in ",;" and re.match(r" [^\W\d]", typed) and cells[-1]:
                cells[-1] += separator + typed  # `3,Rain, then fog`: this one is punctuation
            else:
                cells.append(typed)
            tight = tight or (len(cells) == 2 and not match[0].startswith(" "))
            if match[4] != separator:
                break
        yield Record(number, [_unguarded(each.strip()) for each in cells])
        number += text.count("\n", start, position)


def _swallows_rows(quoted: str, separator: str) -> bool:
    starts = (line.partition(separator) for line in quoted.split("\n")[1:])
    return any(mark and is_roll(first) and not rest.startswith(" ") for first, mark, rest in starts)


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and GUARDED.match(cell) else cell
