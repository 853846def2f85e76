"""Reads a table that has a grid or modifiers."""

from rulecard.engine.notes import ColumnWanted, Reading
from rulecard.engine.picking import choose
from rulecard.engine.questions import Option
from rulecard.engine.run import Frame
from rulecard.model.charts import CrossIndex
from rulecard.model.checked.declarations import Modifier, Table
from rulecard.model.checked.expressions import Expression, ScaleValues
from rulecard.model.rules import Rule
from rulecard.model.types import Value


def read(frame: Frame, chart: Table, by_rules: int = 0) -> tuple[Rule, int, Reading]:
    """The row, the modified roll, and how they were come to. As at a table, the dice are thrown last."""
    run = frame.run
    table, column = run.pack.tables[chart.name], None
    if table.grid and chart.by:
        column = _column(frame, chart.name, table.grid, chart.by)
    amounts = tuple(_amount(frame, chart, at) for at in range(len(chart.modifiers)))
    shifts = [isinstance(each, Modifier) and each.shifts for each in chart.modifiers]
    frame.table = chart.name
    thrown = run.program.expression(chart.dice)(frame) or 0
    roll = thrown + by_rules + sum(amount for amount, is_shift in zip(amounts, shifts, strict=True) if not is_shift)
    if not table.grid or column is None:
        return run.program.row(chart.name, roll), roll, Reading(thrown, amounts, by_rules=by_rules)
    # The shifts are summed first, so that the edge stops only what is left of them.
    shifted = column + sum(amount for amount, is_shift in zip(amounts, shifts, strict=True) if is_shift)
    shifted = min(max(shifted, 0), len(table.grid.headings) - 1)
    return run.program.row(chart.name, roll, shifted), roll, Reading(thrown, amounts, column, shifted, by_rules)


def _amount(frame: Frame, chart: Table, at: int) -> int:
    run, line = frame.run, chart.modifiers[at]
    if not isinstance(line, Modifier):
        amount = run.program.happen(line.moment)(run, {}, frame.actor).get(line.field)
        return amount if isinstance(amount, int) else 0
    if line.condition and not run.program.expression(line.condition)(frame):
        return 0
    return run.program.expression(line.amount)(frame) or 0


def _column(frame: Frame, table: str, grid: CrossIndex, by: Expression) -> int:
    if isinstance(by, ScaleValues):
        options = tuple(Option(each.values[0], "") for each in grid.headings)
        return choose(frame, lambda: ColumnWanted(table), options, frame.actor)
    value: Value = frame.run.program.expression(by)(frame)
    if grid.headings[0].rolls:
        number = value if isinstance(value, int) else 0
        fits = (any(span.covers(number) for span in each.rolls) for each in grid.headings)
    else:
        name = "no" if value is False else "yes" if value is True else value
        fits = (name in each.values for each in grid.headings)
    return next((at for at, yes in enumerate(fits) if yes), 0)
