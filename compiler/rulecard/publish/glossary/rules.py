"""Entries for what an overlay can amend, choose or go on from: tables, rules, tags, rulings and named examples."""

from collections.abc import Iterator

from rulecard.language.syntax.tokens import quoted
from rulecard.model.charts import CrossIndex, number_in
from rulecard.model.checked.expressions import Result
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Clause, Rule, Starts, Table
from rulecard.model.sequences import PlayStep
from rulecard.publish.glossary import samples
from rulecard.publish.glossary.entries import Entry, Sample
from rulecard.publish.glossary.vocabulary import listed
from rulecard.wording import english
from rulecard.wording.entries import tag_title


def tables(pack: Pack) -> Iterator[Entry]:
    needed = samples.needed_rules(pack)
    giving = {each.table for each in walk(*pack.checked) if isinstance(each, Result) and each.values}
    for name, table in pack.tables.items():
        if table.grid:
            yield _grid(pack, table, table.grid)
            continue
        if table.deck:
            yield _deck(pack, table)
            continue
        first = next((each for each in table.rows if each.name not in needed), table.rows[0])
        title = quoted(first.title if name in giving else "My row")  # a result that is a value must stay one
        row = f"amend table {name}\n  {rolls_text(first.rolls)} my_row {title}\n    on start: {samples.TELL}"
        lines = Sample("margin", row), Sample("example", f"roll {name} answering {first.lowest_roll}")
        rows = tuple(_rule(pack, each) for each in table.rows if each.lines)
        words = f"{table.title}, rolled on {dice_text(table.dice)}."
        if later := next((each.period for each in table.lines if isinstance(each, Starts) and each.period), ""):
            words += f" Each row starts in the next {english.spaced(later)}, unless it or its tag has a “starts” line."
        yield Entry("table", name, words, lines, rows)


def rules(pack: Pack) -> Iterator[Entry]:
    return (_rule(pack, rule) for rule in pack.rules.values() if not rule.table)


def _grid(pack: Pack, table: Table, grid: CrossIndex) -> Entry:
    heading, band = grid.headings[0], grid.bands[0]
    column, cell = ", ".join(heading.values) or rolls_text(heading.rolls), band.cells[0].code
    cell = cell if number_in(cell) is not None and cell.isascii() else '"My result"' if number_in(cell) is None else "0"
    lines = (Sample("margin", f"amend table {table.name}\n  | {column}\n  {rolls_text(band.rolls)} | {cell}"),)
    rows = tuple(_rule(pack, each) for each in table.rows if each.lines and not each.unmarked)
    return Entry("table", table.name, f"{table.title}, a grid rolled on {dice_text(table.dice)}.", lines, rows)


def _deck(pack: Pack, table: Table) -> Entry:
    card = f'amend deck {table.name}\n  2 x my_card "My card"'
    fields = [f"{each.name}: {samples.value(pack, each.type)}" for each in table.deck.fields] if table.deck else []
    lines = (
        Sample("margin", f"{card}{': ' if fields else ''}{', '.join(fields)}\n    on start: {samples.TELL}"),
        Sample("clause", f"draw from {table.name}"),
        Sample("example", f"draw from {table.name} answering {table.rows[0].name}"),
    )
    return Entry("deck", table.name, f"{table.title}, a deck.", lines, tuple(_rule(pack, each) for each in table.rows))


def sequences(pack: Pack) -> Iterator[Entry]:
    if sequence := pack.sequence:
        amend = f"amend sequence {sequence.name}\n  step"
        steps = (
            Entry(
                "step",
                each.name,
                f"{each.title}.",
                (Sample("margin", f'{amend} my_step "My step" after {each.name}: {samples.TELL}'),),
            )
            for each in walk(sequence)
            if isinstance(each, PlayStep)
        )
        script = Sample("margin", f'script my_script "My way to play"\n  play {sequence.name}')
        yield Entry("sequence", sequence.name, "The sequence of play.", (script,), tuple(steps))


def _rule(pack: Pack, rule: Rule) -> Entry:
    words = english.sentence(f"{'' if rule.copies else rolls_text(rule.rolls) or rule.code} {rule.title}".strip())
    moments = dict.fromkeys(node.moment for node in walk(*rule.lines) if isinstance(node, Clause))
    if acts_on := [name for name in moments if name in pack.moments]:
        words += f" It acts on {listed(acts_on)}."
    if rule.twin:
        words += f" It works as {rule.twin}, which has its clauses."
    if rule.kind == "option":
        line = f"switch {'off' if rule.switched_on else 'on'} {rule.name}"
    elif (number := samples.number_to_change(pack, rule)) is not None:
        line = f"amend rule {rule.name}\n  {samples.changed_number(number)}"
    else:
        line = f'amend rule {rule.name} "New title"'
    return Entry(rule.kind, rule.name, words, (Sample("margin", line),))


def tags(pack: Pack) -> Iterator[Entry]:
    for name in (name for name, tag in pack.tags.items() if not tag.code):  # a footnote is changed with its table
        row = next((each for each in pack.rules.values() if name in each.tags), None)
        line = f"amend rule {row.name} [{name}]" if row else f"remove tag {name}"
        yield Entry("tag", name, english.sentence(tag_title(pack, name)), (Sample("margin", line),))


def rulings(pack: Pack) -> Iterator[Entry]:
    for name, ruling in pack.rulings.items():
        readings = (
            f"{each.name}{' (in force)' if each.name == ruling.reading else ''}: {each.words}"
            for each in ruling.readings
        )
        others = (
            Sample("margin", f"choose {name}: {each.name}") for each in ruling.readings if each.name != ruling.reading
        )
        yield Entry("ruling", name, " ".join([ruling.title, *readings]), tuple(others))


def examples(pack: Pack) -> Iterator[Entry]:
    for name, example in pack.named_examples.items():
        line = f'example "What should happen" after {name}\n  expect yes'
        yield Entry("example", name, english.sentence(example.title), (Sample("margin", line),))
