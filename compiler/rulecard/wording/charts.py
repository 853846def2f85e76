"""A table's grid and its list of modifiers, in words."""

from dataclasses import replace

from rulecard.model.charts import Heading
from rulecard.model.checked import expressions as e
from rulecard.model.checked.declarations import Modifier, ModifierFrom
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Table
from rulecard.model.types import element_of
from rulecard.wording import english, terms
from rulecard.wording.clauses import happening
from rulecard.wording.expressions import claim, noun
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.paragraphs import Paragraph, Passage, paragraph
from rulecard.wording.sentences import condition_text, value_text
from rulecard.wording.speech import Speaker, closed
from rulecard.wording.view import View, view_of


@record
class GridLine:
    rolls: str
    cells: tuple[str, ...]


@record
class GridText:
    """`by` says what picks the column."""

    by: str
    headings: tuple[str, ...]
    lines: tuple[GridLine, ...]


def grid_text(view: View, table: Table) -> GridText | None:
    if not (grid := table.grid) or not (by := view.pack.meaning.charts[table.name].by):
        return None
    if isinstance(by, e.ScaleValues):
        words = view.lexicon.nouns(element_of(by.type))[0]
    else:
        words = f"a second roll, of {value_text(view, by)}" if isinstance(by, e.Throw) else value_text(view, by)
    lines = (GridLine(english.rolls(band.rolls), tuple(cell.code for cell in band.cells)) for band in grid.bands)
    return GridText(english.capitalised(words), headings(view.pack, table), tuple(lines))


def headings(pack: Pack, table: Table) -> tuple[str, ...]:
    by = pack.meaning.charts[table.name].by
    kind = (element_of(by.type) or by.type) if by else ""

    def words(heading: Heading) -> str:
        values = (Lexicon(pack).value(each, kind) for each in heading.values)
        return english.capitalised(", ".join(values)) or english.rolls(heading.rolls)

    return tuple(map(words, table.grid.headings if table.grid else ()))


def by_column(pack: Pack, table: Table) -> list[Table]:
    """A grid as a plain table for each column, titled after it. Any other table stands for itself."""
    columns = enumerate(headings(pack, table) if table.grid else ())
    return [replace(table.column(at), title=f"{table.title}: {heading}") for at, heading in columns] or [table]


def modifier_paragraphs(view: View, table: Table) -> list[Paragraph]:
    lines = view.pack.meaning.charts[table.name].modifiers if table.modifiers else ()
    found = []
    for lead, shifts in (("Column shifts:", True), ("Modifiers:", False)):
        if own := [each for each in lines if (isinstance(each, Modifier) and each.shifts) == shifts]:
            items = tuple(Passage(terms.spans(english.sentence(_listed(view, each))), label="•") for each in own)
            found.append(paragraph(lead, Passage((), "cases", items)))
    return found


def how_to_modify(pack: Pack) -> list[Paragraph]:
    """Said once, for all the tables."""
    lines = (line for chart in pack.meaning.charts.values() for line in chart.modifiers)
    text = "Add up all that apply. A roll past either end of a table counts as that end."
    if any(isinstance(each, Modifier) and each.shifts for each in lines):
        text += " Add up column shifts too, and stop at the edge."
    return [Paragraph("", text)] if pack.meaning.modified_tables else []


def _listed(view: View, line: Modifier | ModifierFrom) -> str:
    if isinstance(line, ModifierFrom):
        return f"any that apply when {Speaker().phrase(happening(view, view.pack.moments[line.moment])).text}"
    if isinstance(line.amount, e.Constant) and isinstance(line.amount.value, int):
        amount = _amount(line.amount.value, line.shifts)
    else:
        down = isinstance(line.amount, e.Negative)
        value = line.amount.operand if isinstance(line.amount, e.Negative) else line.amount
        words = closed(Speaker().noun(noun(view, value))).text
        amount = (
            f"to the {'left' if down else 'right'} by {words}"
            if line.shifts
            else f"{'subtract' if down else 'add'} {words}"
        )
    return f"{amount} if {Speaker().claim(claim(view, line.condition)).text}" if line.condition else amount


def _amount(amount: int, shifts: bool) -> str:
    return f"{abs(amount)} {'left' if amount < 0 else 'right'}" if shifts else english.number(amount, signed=True)


def itemised(pack: Pack, table: str, amounts: tuple[int, ...], shifts: bool) -> list[str]:
    """The modifiers, or the shifts, that made a difference to one roll."""
    view, found = view_of(pack), []
    for line, amount in zip(pack.meaning.charts[table].modifiers if amounts else (), amounts, strict=True):
        if amount and (isinstance(line, Modifier) and line.shifts) == shifts:
            if isinstance(line, ModifierFrom):
                reason = " from other rules"
            elif line.condition:
                reason = f" as {condition_text(view, line.condition)}"
            else:
                value = line.amount.operand if isinstance(line.amount, e.Negative) else line.amount
                reason = "" if isinstance(value, e.Constant) else f" for {value_text(view, value)}"
            found.append(_amount(amount, shifts) + reason)
    return found
