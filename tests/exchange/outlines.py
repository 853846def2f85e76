"""What an import gives, in a form that is short to compare."""

from textwrap import dedent

from rulecard.exchange.importing import import_text
from rulecard.model.dice import dice_text, rolls_text
from rulecard.wording.charts import headings
from support import pack_of


def tables(text, **options):
    done = import_text(dedent(text), **options)
    assert done.ok, (done.diagnostics, done.rules)
    return list(pack_of(done.rules).tables.values())


def outline(text, **options):
    """Each table as "dice: roll title / note; …", and each grid as "dice by A | B: roll cell | cell; …"."""
    found = tables(text, **options)
    pack = pack_of(import_text(dedent(text), **options).rules) if any(table.grid for table in found) else None
    return [_grid(pack, table) if table.grid else _table(table) for table in found]


def _table(table):
    rows = ([f"{rolls_text(row.rolls)} {row.title}", *(line.text for line in row.lines)] for row in table.rows)
    return f"{dice_text(table.dice)}: " + "; ".join(map(" / ".join, rows))


def _grid(pack, table):
    bands = (f"{rolls_text(band.rolls)} " + " | ".join(cell.code for cell in band.cells) for band in table.grid.bands)
    return f"{dice_text(table.dice)} by {' | '.join(headings(pack, table))}: " + "; ".join(bands)


def said(text, code, **options):
    return " ".join(
        f"{each.message} {each.hint}" for each in import_text(dedent(text), **options).diagnostics if each.code == code
    )
