"""What a table gives to a rule, and the rolls that stand inside text."""

from dataclasses import replace

from rulecard.language.check.context import Checker, Scope
from rulecard.language.check.dice import checked_dice
from rulecard.language.dice import sum_of_dice
from rulecard.language.syntax.tokens import as_name
from rulecard.model import expressions as w
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.placeholders import with_braces_named
from rulecard.model.rules import Rule, Table
from rulecard.model.vocabulary import Scale
from rulecard.wording import english


def result_of(checker: Checker, table: Table, wanted: str, scope: Scope, at: Place) -> e.Result:
    """A number, if every row is one; a value of the scale that is wanted; its words; or else the row itself."""
    if scope.no_dice:
        raise Mistake("misplaced-dice", f"`{table.name}` can't be rolled on here.", at, scope.no_dice)
    checker.used.add(("table", table.name))
    rows = [row for row in table.rows if not row.only_rolls_again]
    if wanted == t.TEXT:
        return e.Result(table.name, type=t.TEXT, at=at)
    if scale := checker.pack.scales.get(wanted):
        return e.Result(table.name, tuple((row.name, _value_of(row, scale, at)) for row in rows), type=wanted, at=at)
    if wanted != t.RULE and all(map(_is_number, rows)):
        return e.Result(table.name, tuple((row.name, row.number) for row in rows), type=t.NUMBER, at=at)
    if t.is_number(wanted):
        odd = next(row for row in rows if not _is_number(row))
        message, hint = f"“{odd.title}” is not a number.", 'Make every result one, as in `1-3 "2"` or `6 "{1d6}"`.'
        raise Mistake("wrong-type", f"`{table.name}` can't give a number: {message}", at, hint, (odd.at, "it is here"))
    return e.Result(table.name, type=t.RULE, at=at)


def _is_number(row: Rule) -> bool:
    typed = (row.template or row.title).strip()
    return row.number is not None or (typed[:1] + typed[-1:] == "{}" and bool(sum_of_dice(typed[1:-1], row.at)))


def _value_of(row: Rule, scale: Scale, at: Place) -> str:
    for value in scale.values:
        if as_name(row.title) in (value.name, as_name(value.words or value.name)):
            return value.name
    hint = f"Title each result with one of its values, such as “{english.spaced(scale.values[0].name)}”."
    raise Mistake("wrong-type", f"“{row.title}” is not a value of `{scale.name}`.", at, hint, (row.at, "it is here"))


def rolls_in(checker: Checker, text: str, at: Place) -> tuple[str, dict[str, w.Expression]]:
    """The text with a placeholder of its own for each pair of braces that holds dice or a table's name."""
    found: dict[str, w.Expression] = {}

    def name(inside: str) -> str:
        roll: w.Expression | None = sum_of_dice(inside, at)
        if (table := inside.strip().lower()) in checker.pack.tables:
            roll = w.FieldOf(e.RESULT, w.Name(table, at=at), at=at)
        if roll is None:
            return ""
        found[key := f"{len(found) + 1}_roll"] = roll  # no name in rule text starts with a digit
        return key

    return (with_braces_named(text, name) if "{" in text and checker.edition > 1 else text), found


def with_printed_title(checker: Checker, row: Rule) -> Rule:
    """A row whose title has rolls in it keeps that as its `template`."""
    typed = row.template or row.title
    template, rolls = rolls_in(checker, typed, row.at)
    for key, roll in rolls.items():
        template = template.replace(f"{{{key}}}", _printed(checker, roll))
    return replace(row, title=template, template=typed) if rolls else row


def _printed(checker: Checker, roll: w.Expression) -> str:
    match roll:
        case w.FieldOf(_, w.Name(table)):
            return english.roll_aside(checker.pack.tables[table])
        case w.Binary(sign, left, right):
            return f"{_printed(checker, left)}{_SIGNS[sign]}{_printed(checker, right)}"
        case w.Dice():
            return english.dice(checked_dice(checker, roll, Scope()))
    return str(getattr(roll, "value", ""))


_SIGNS = {"+": "+", "-": "−", "*": " × "}
