"""The table and the column that a caller means."""

from rulecard.api.errors import Refused
from rulecard.model.diagnostics import suggest
from rulecard.model.pack import Pack
from rulecard.model.rules import Table
from rulecard.wording.charts import headings


def table_named(pack: Pack, name: str | None) -> Table:
    """With no name, the first."""
    if not pack.tables:
        raise Refused(f"{pack.title} has no tables.", "bad-request")
    return pack.tables[_known("table", name or next(iter(pack.tables)), list(pack.tables))]


def column_named(pack: Pack, table: Table, heading: str | None) -> int | None:
    """Its place in the grid. A plain table has none."""
    columns = [each.lower() for each in headings(pack, table)] if table.grid else []
    if heading is None and columns:
        raise Refused(f"{table.title} is a grid. Give `column`: one of {', '.join(columns)}.", "bad-request")
    if heading is not None and not columns:
        raise Refused(f"{table.title} has no columns.", "bad-request")
    return None if heading is None else columns.index(_known("column", heading.replace("-", "−"), columns))


def _known(kind: str, name: str, known: list[str]) -> str:
    if name.lower() not in known:
        raise Refused(f"There is no {kind} `{name}`. {suggest(name, known)}".strip(), "bad-request")
    return name.lower()
