from fractions import Fraction

import click

from rulecard.analysis.odds import NoOdds, row_chances
from rulecard.cli.common import json_option, load_or_exit, pack_argument, say, say_json, table_or_exit
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.rules import Rule, Table


@click.command("odds")
@pack_argument
@click.argument("table_name", metavar="[TABLE]", required=False)
@json_option
def command(pack_name: str, table_name: str | None, as_json: bool) -> None:
    """Show the exact chance of each row, for one table or for all.

    \b
    Examples:
      rulecard odds tft table_a
      rulecard odds weather.rules --json
    """
    pack, _ = load_or_exit(pack_name)
    found: list[tuple[Table, list[tuple[Rule, Fraction]]]] = []
    tables = [table_or_exit(pack, table_name)] if table_name else list(pack.tables.values())
    for table in tables:
        try:
            found.append((table, row_chances(table)))
        except NoOdds as reason:
            say(f"No odds for {table.title}: {reason}.", err=True)
    if as_json:
        say_json({"tables": [_as_json(table, rows) for table, rows in found]})
    else:
        say("\n\n".join(_as_text(table, rows) for table, rows in found) if tables else f"{pack.title} has no tables.")
    raise SystemExit(bool(tables) and not found)


def _as_json(table: Table, rows: list[tuple[Rule, Fraction]]) -> dict[str, object]:
    return {
        "name": table.name,
        "dice": dice_text(table.dice),
        "rows": [
            {"roll": rolls_text(row.rolls), "name": row.name, "title": row.title, "chance": str(chance)}
            for row, chance in rows
        ],
    }


def _as_text(table: Table, rows: list[tuple[Rule, Fraction]]) -> str:
    cells = [(rolls_text(row.rolls), str(chance), f"{float(chance):.1%}", row.title) for row, chance in rows]
    rolls, chances = (max(len(each[column]) for each in cells) for column in (0, 1))
    lines = [f"  {roll:>{rolls}}  {chance:>{chances}}  {percent:>6}  {title}" for roll, chance, percent, title in cells]
    return "\n".join([f"{table.title} ({dice_text(table.dice)})", *lines])
