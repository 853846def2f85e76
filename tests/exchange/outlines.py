"""What an import gives, in a form that is short to compare."""

from textwrap import dedent

from rulecard.exchange.importing import import_text
from rulecard.model.dice import dice_text, rolls_text
from support import pack_of


def tables(text, **options):
    done = import_text(dedent(text), **options)
    assert done.ok, (done.diagnostics, done.rules)
    return list(pack_of(done.rules).tables.values())


def outline(text, **options):
    """Each table as "dice: roll title / note; …"."""
    return [
        f"{dice_text(table.dice)}: "
        + "; ".join(
            " / ".join([f"{rolls_text(row.rolls)} {row.title}", *(line.text for line in row.lines)])
            for row in table.rows
        )
        for table in tables(text, **options)
    ]


def said(text, code, **options):
    return " ".join(
        f"{each.message} {each.hint}" for each in import_text(dedent(text), **options).diagnostics if each.code == code
    )
