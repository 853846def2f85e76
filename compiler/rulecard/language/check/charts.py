"""Checks a table's grid and its modifiers, and puts an overlay's cells into a grid."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from rulecard.language.check.context import Checker, Scope
from rulecard.language.check.parts import Parts
from rulecard.language.check.tables import check_coverage, check_modified_coverage, check_reach, is_scattered
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.charts import CrossIndex, Heading, Modifier, ModifierFrom
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.diagnostics import Diagnostic, Mistake, listed
from rulecard.model.dice import rolls_text
from rulecard.model.rules import Lasts, Prose, Remembers, Rule, Table, WorksAs
from rulecard.model.statements import Span


def check_rolls(checker: Checker, table: Table, rolls: Sequence[tuple[Span, ...]]) -> list[int]:
    """Gives the lowest roll of each."""
    is_modified = any(isinstance(each, ModifierFrom) or not each.shifts for each in table.modifiers)
    if not is_modified and (clause := checker.roll_modifiers.get(table.name)):
        if is_scattered(table.dice):
            message = f"The dice of `{table.name}` skip some numbers, so a modified roll could fall between two rows."
            raise Mistake("bad-dice", message, clause.at, "Roll again, or draw a result by its name.")
        is_modified = True
    return (check_modified_coverage if is_modified else check_coverage)(
        checker, table.dice, rolls, table.at, table.name
    )


def check_modifier(parts: Parts, table: Table, line: Modifier | ModifierFrom) -> d.Modifier | d.ModifierFrom:
    if isinstance(line, ModifierFrom):
        moment = parts.checker.find("moment", line.moment, parts.checker.pack.moments, line.at)
        fields = [each for each in moment.fields if each.type == t.MODIFIER]
        if len(fields) != 1 or fields[0].asked:
            hint = "Give it just one, such as `modifier: modifier, starts 0`."
            raise Mistake("wrong-type", f"`{moment.name}` has no one modifier for rules to add to.", line.at, hint)
        parts.checker.used.add(("signal", moment.name))
        return d.ModifierFrom(moment.name, fields[0].name, at=line.at)
    if line.shifts and not table.grid:
        raise Mistake(
            "misplaced-line", "This table has no columns to shift.", line.at, "For the roll, write `modifier`."
        )
    amount = parts.typer.expect(line.amount, Scope(), t.NUMBER)
    return d.Modifier(amount, parts.typer.condition(line.condition, Scope()), line.shifts, at=line.at)


def check_grid(parts: Parts, table: Table, grid: CrossIndex) -> e.Expression:
    """Gives what picks the column."""
    checker = parts.checker
    if grid.by is None:
        hint = f"Say so on the first line, as in `table {table.name} on 1d6 by terrain`."
        raise Mistake("bad-grid", "Nothing picks this grid's column.", table.at, hint)
    if len(grid.headings) > limits.COLUMNS:
        raise Mistake("limit", f"This grid is past the limit of {limits.COLUMNS} columns.", grid.at, "Split it.")
    if any(len(band.cells) != len(grid.headings) for band in grid.bands) or not grid.headings:
        raise Mistake("bad-pack-json", "This grid is ragged.", grid.at, "Build the pack again from its rule text.")
    if numbered := next((row for row in table.rows if row.rolls), None):
        hint = 'Give it a cell for each column, as in `1-2 | "Miss" | "Hit"`. For a code, write `key H "Hit"`.'
        raise Mistake("bad-grid", "This row is in a grid, but has no cells.", numbered.at, hint)
    check_rolls(checker, table, [band.rolls for band in grid.bands])
    _check_key(checker, table, grid)
    by = parts.typer.infer(grid.by, Scope())
    kind = t.element_of(by.type) if isinstance(by, e.ScaleValues) else by.type
    if t.is_number(kind):
        if named := next((each for each in grid.headings if not each.rolls), None):
            raise Mistake(
                "wrong-type", "A number picks the column, but this heading is none.", named.at, "Write `3-5`."
            )
        before = len(checker.diagnostics)
        rolls = [each.rolls for each in grid.headings]
        if track := _track(checker, by):
            check_reach(checker, (track.low or 0, track.high or 0), rolls, grid.at, table.name)
        elif any(isinstance(each, Modifier) and each.shifts for each in table.modifiers) and isinstance(by, e.Throw):
            check_modified_coverage(checker, grid.by, rolls, grid.at, table.name)
        else:
            check_coverage(checker, grid.by, rolls, grid.at, table.name)
        checker.diagnostics[before:] = map(_about_columns, checker.diagnostics[before:])
    elif kind == t.YES_NO or kind in checker.pack.scales:
        values = ["yes", "no"] if kind == t.YES_NO else [each.name for each in checker.pack.scales[kind].values]
        _check_values(checker, grid, values)
    else:
        hint = "Use dice, a number, a yes/no, or a fact or value of a scale. To be asked each time, name the scale."
        raise Mistake("wrong-type", "This can't pick a column.", grid.by.at, hint)
    return by


def _track(checker: Checker, value: e.Expression) -> Span | None:
    if isinstance(value, e.FieldOf) and (thing := checker.pack.things.get(value.owner.type)):
        return field.bounds if (field := thing.field(value.name)) else None
    return checker.pack.facts[value.name].bounds if isinstance(value, e.Fact) else None


def _about_columns(diagnostic: Diagnostic) -> Diagnostic:
    def reworded(text: str) -> str:
        return text.replace("row", "column").replace("a roll of ", "").replace("The roll", "The number")

    return replace(diagnostic, message=reworded(diagnostic.message), hint=reworded(diagnostic.hint))


def _check_values(checker: Checker, grid: CrossIndex, values: list[str]) -> None:
    seen: dict[str, Heading] = {}
    for heading in grid.headings:
        for name in heading.values or [rolls_text(heading.rolls)]:
            if name not in values:
                checker.unknown(f"`{name}` is not a value that can pick a column.", name, values, heading.at)
            if name in seen:
                first = seen[name].at, "the other"
                raise Mistake("table-overlap", f"Two columns are for `{name}`.", heading.at, "Keep one.", first)
            seen[name] = heading
    if missing := [f"`{name}`" for name in values if name not in seen]:
        hint = "Add a column, or share one: `| woods, town`."
        raise Mistake("table-gap", f"No column is for {listed(missing[:8])}.", grid.at, hint)


def _check_key(checker: Checker, table: Table, grid: CrossIndex) -> None:
    codes = {row.code for row in table.rows}
    cells = {cell.code: cell for band in reversed(grid.bands) for cell in reversed(band.cells)}
    cells |= {row.unmarked: cells[row.code] for row in table.rows if row.unmarked and row.code in cells}
    for code, cell in cells.items():
        if code not in codes and table.name not in checker.doubtful:
            hint = f'Add a line such as `key {code} "What it means"`, or put plain words in quotes.'
            checker.error("bad-grid", f"The table's key has no `{code}`.", cell.at, hint)
    for row in (row for row in table.rows if row.code not in cells and table.name not in checker.doubtful):
        message, hint = f"No cell holds `{row.code}`.", "Put it in the grid, or take it out of the key."
        checker.diagnostics.append(Diagnostic("unreachable-row", message, row.at, hint, "warning"))


def with_keys(rows: Collection[Rule]) -> tuple[Rule, ...]:
    """A cell with a footnote's mark is the same result as one without, and counts as it for repeats."""
    by_code = {row.code: row for row in rows} if any(row.unmarked for row in rows) else {}

    def keyed(row: Rule) -> Rule:
        if not (row.unmarked and (key := by_code.get(row.unmarked))):
            return row
        twin = (WorksAs(key.name, at=row.at),) if key.lines and not key.twin else ()
        lines = tuple(line for line in key.lines if not (twin and isinstance(line, Lasts | Remembers | Prose)))
        return replace(row, title=key.title, lines=(*twin, *lines), tags=(*key.tags, *row.tags[-1:]))

    return tuple(map(keyed, rows))


def with_cells(grid: CrossIndex | None, patch: CrossIndex, table: str) -> CrossIndex:
    """The grid with the cells that an amendment gives, under the same headings and beside the same rolls."""
    if grid is None:
        raise Mistake("bad-grid", f"`{table}` is not a grid.", patch.at, "To make it one, declare the table again.")
    columns = [
        _position(grid.headings, each, "column", [_text(each) for each in grid.headings]) for each in patch.headings
    ]
    bands, rolls = list(grid.bands), [Heading(band.rolls) for band in grid.bands]
    for band in patch.bands:
        at = _position(rolls, Heading(band.rolls, at=band.at), "line", [_text(each) for each in rolls])
        cells = dict(enumerate(bands[at].cells)) | dict(zip(columns, band.cells, strict=True))
        bands[at] = replace(bands[at], cells=tuple(cells.values()))
    return replace(grid, bands=tuple(bands))


def _text(heading: Heading) -> str:
    return ", ".join(heading.values) or rolls_text(heading.rolls)


def _position(headings: Sequence[Heading], wanted: Heading, what: str, known: list[str]) -> int:
    if wanted not in headings:
        hint = f"It has {listed(f'`{each}`' for each in known[:12])}. To cut it otherwise, declare the table again."
        raise Mistake("bad-grid", f"The grid has no {what} `{_text(wanted)}`.", wanted.at, hint)
    return headings.index(wanted)
