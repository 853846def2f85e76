"""Builds a table's grid from its lines of cells."""

from dataclasses import dataclass, field

from rulecard.language.syntax.expressions import spans
from rulecard.language.syntax.footnotes import footnote_name, mark_of
from rulecard.language.syntax.parsed import Parsed, whole_number, words
from rulecard.language.syntax.tokens import as_name
from rulecard.model.charts import NO_EFFECT, Band, CrossIndex, GridCell, Heading
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Expression
from rulecard.model.rules import Rule


@dataclass
class GridReader:
    table: str
    headings: tuple[Heading, ...] = ()
    bands: list[Band] = field(default_factory=list)
    plain: dict[str, Place] = field(default_factory=dict)  # the cells that are their own titles, and need no key

    marked: dict[str, Rule] = field(default_factory=dict)  # by their codes, which end in a footnote's mark

    def read_headings(self, parsed: Parsed) -> None:
        if self.headings:
            hint = "Start this line with its rolls, as in `1-2 | …`."
            raise Mistake("duplicate-line", "The grid already has its headings.", parsed.at, hint)
        self.headings = tuple(
            Heading(spans(each), at=each.at) if each.form == "rolls" else Heading(values=words(each), at=each.at)
            for each in parsed.parts
        )

    def read_band(self, parsed: Parsed) -> None:
        rolls, *parts = parsed.parts
        if not self.headings:
            hint = "Put the columns' headings on a line above, as in `| 1-2 | 3+` or `| clear | woods`."
            raise Mistake("bad-grid", "This grid has no headings.", parsed.at, hint)
        if len(parts) != len(self.headings):
            message = f"This line needs a cell for each of the {len(self.headings)} columns, but has {len(parts)}."
            hint = "Write `-` in a cell with no effect, and `<` in one that is the same as that on its left."
            raise Mistake("bad-grid", message, parsed.at, hint, (self.headings[0].at, "the headings"))
        cells: list[GridCell] = []
        for part in parts:
            if part.form == "as_on_the_left" and not cells:
                raise Mistake("bad-grid", "There is no cell on the left of this one.", part.at, "Write it out.")
            cells.append(GridCell(cells[-1].code if part.form == "as_on_the_left" else self._code(part), at=part.at))
        self.bands.append(Band(spans(rolls), tuple(cells), at=rolls.at))

    def _code(self, cell: Parsed) -> str:
        if cell.form == "marked":
            bare, mark = self._code(cell.parts[0]), mark_of(cell.parts[1])
            footnote, code = footnote_name(self.table, mark), bare + mark
            name = f"{row_name(self.table, bare)}_{footnote[len(self.table) + 1 :].lower()}"
            self.marked.setdefault(
                code, Rule(name, "row", bare, tags=(footnote,), code=code, unmarked=bare, at=cell.at)
            )
            return code
        if cell.form == "coded":
            return str(cell.parts[0].value).upper()
        if cell.form == "counted":
            sign, digits = cell.parts
            number = whole_number(digits.value, digits.at)
            code = (sign.parts[0].value.replace("-", "−") if sign and number else "") + str(number)
        else:
            code = cell.parts[0].value.strip() if cell.form == "titled" else ""
        self.plain.setdefault(code or NO_EFFECT, cell.at)
        return code or NO_EFFECT

    def grid(self, by: Expression | None) -> CrossIndex | None:
        return CrossIndex(by, self.headings, tuple(self.bands), at=self.headings[0].at) if self.headings else None

    def plain_rows(self, keyed: list[Rule]) -> list[Rule]:
        codes = {row.code for row in keyed}
        return [
            Rule(row_name(self.table, code), "row", "No effect" if code == NO_EFFECT else code, code=code, at=at)
            for code, at in self.plain.items()
            if code not in codes
        ] + list(self.marked.values())


def row_name(table: str, code: str) -> str:
    """Two codes may come to one name. The pack's checker then numbers them."""
    return f"{table}_{as_name(code.replace('−', 'minus ').replace(NO_EFFECT, 'no effect'))}"
