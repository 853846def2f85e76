"""All that the chart says, as plain text: a line for each paragraph or item of a list, however long."""

from collections.abc import Iterator

from rulecard.publish.print.chart import Chart, Group, Row
from rulecard.wording.plain import plain_lines, run_on, under


def chart_lines(chart: Chart) -> Iterator[str]:
    yield from _heading(chart.title, "=")
    if chart.based_on:
        yield f"Based on {'; '.join(chart.based_on)}."
    yield from chart.notes
    for group in chart.groups:
        yield ""
        yield from _group(group)
    yield ""
    yield from plain_lines(chart.marks)
    if chart.removed:
        yield f"Removed by house rules: {'; '.join(chart.removed)}."
    yield from chart.credits
    if chart.version:
        yield f"Version {chart.version}."


def _heading(title: str, rule: str) -> tuple[str, str]:
    return title, rule * min(len(title), 80)


def _group(group: Group) -> Iterator[str]:
    yield from _heading(group.title + _asides(f"roll {group.dice}" if group.dice else "", group.house_rule), "-")
    if group.intro:
        yield from plain_lines(under("Every result:", run_on(group.intro)))
    yield from group.notes
    if group.kind == "grid":
        yield f"Columns {group.across[0]} to {group.across[-1]}, rows {group.down[0]} to {group.down[-1]}."
    if grid := group.grid:
        lines = [("", *grid.headings), *((line.rolls, *line.cells) for line in grid.lines)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        yield f"Column: {grid.by}"
        yield from (" | ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    yield from plain_lines(group.modifiers)
    for row in group.rows:
        yield ""
        yield from _row(group, row)
    yield from plain_lines(group.footnotes)


def _row(group: Group, row: Row) -> Iterator[str]:
    tags = f"[{' '.join(badge.name for badge in row.badges)}]" if row.badges else ""
    name = [tags, row.title + row.mark] if group.kind == "tags" else [row.roll, row.title + row.mark, tags]
    yield " ".join(filter(None, name)) + _asides(row.label, row.house_rule)
    stats = ", ".join(f"{heading} {stat}" for heading, stat in zip(group.headings, row.stats, strict=True))
    paragraphs = under(f"{group.text_heading}:", row.paragraphs) if group.text_heading else row.paragraphs
    diagram = row.diagram.description if row.diagram else ""
    yield from (f"  {line}" for line in (stats, row.flavour, *plain_lines(paragraphs), *row.notes, diagram) if line)


def _asides(*texts: str) -> str:
    return "".join(f" ({text})" for text in texts if text)
