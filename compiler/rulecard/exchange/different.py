"""Several rolls on one table that must all give different results.

Rule text has no word for this. While the rolls are made, a list holds their results, and the table rolls again for any
row that is in it. At other times the list is empty.
"""

from collections.abc import Iterator

from rulecard.exchange.drafts import Draft, Link, Row, shortened
from rulecard.exchange.text import one_line
from rulecard.language.syntax.tokens import quoted
from rulecard.model.placeholders import typed_number

NO_DUPLICATES = "Roll again for a result that has come up already."


def links_to(target: Draft, different: int, row: Row, draft: Draft) -> list[Link]:
    """Too few rows would be rolled for ever, and a row's doubles would pass for another result."""
    if not different or (different < len(target.rows) and not target.footnotes):
        return [Link(target.name, target.full_title, different=different)]
    row.notes.append(NO_DUPLICATES)
    draft.remark("read-as", f"What “{shortened(row.title)}” does with a repeated result is kept only as a note.")
    return [Link(target.name)] * different


def list_declared(results: str) -> str:
    return f'fact {results}: list of rule, starts [], quiet, bookkeeping says "result so far" / "results so far"'


def table_clause(table: str, results: str) -> Iterator[str]:
    yield f"  on draw if {results} is not []:"
    yield "    says nothing"
    yield f"    if this is in {results}: roll {table} instead"
    yield f"    otherwise: add this to {results}"


def row_clause(link: Link, results: str) -> Iterator[str]:
    """The list is put back, since one of the results may itself ask for different rolls."""
    yield "  on draw:"
    words = " ".join([f"Roll on {one_line(link.title)}.", *["Roll on it again."] * (link.different - 1), NO_DUPLICATES])
    if not typed_number(words) and "{" not in words:  # with such a title, the exact wording prints
        yield f"    says {quoted(words)}"
    yield f"    let {results}_before be {results}"
    yield f"    set {results} to [nothing]"
    yield from [f"    roll {link.key}"] * link.different
    yield f"    set {results} to {results}_before"
