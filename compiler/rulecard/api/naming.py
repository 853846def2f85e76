"""The table and the column that a caller means."""

from collections.abc import Collection

from rulecard.analysis.situations import BadQuery, known_name
from rulecard.api.errors import Refused
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.wording.charts import headings


def table_named(pack: Pack, name: str | None) -> Table:
    """With no name, the first."""
    if not pack.tables:
        raise Refused(f"{pack.title} has no tables.", "bad-request")
    return pack.tables[_known("table", name or next(iter(pack.tables)), pack.tables)]


def column_named(pack: Pack, table: Table, heading: str | None) -> int | None:
    """Its place in the grid. A plain table has none."""
    columns = [each.lower() for each in headings(pack, table)] if table.grid else []
    if heading is None and columns:
        raise Refused(f"{table.title} is a grid. Give `column`: one of {', '.join(columns)}.", "bad-request")
    if heading is not None and not columns:
        raise Refused(f"{table.title} has no columns.", "bad-request")
    return None if heading is None else columns.index(_known("column", heading.replace("-", "−"), columns))


def _known(kind: str, name: str, known: Collection[str]) -> str:
    try:
        return known_name(kind, name, known)
    except BadQuery as fault:
        raise Refused(str(fault), "bad-request") from None
