"""Says why a line does not parse, without the grammar's names for things."""

from rulecard.model.diagnostics import Mistake, Place, closest, listed
from rulecard.syntax.outline import Line

_RULE = '`on wave: …`, `once on wave: …`, `starts when …`, `lasts the zone` or `flavour "…"`'
_STATEMENT = "`set … to …`, `add … to …`, `remove …`, `if …:`, `for each …:` or `roll …`"
CONTEXTS = {
    "declaration": ("a declaration", '`table weather "Weather" on 2d6`. Rows and clauses are indented under it'),
    "in_pack": ("a line of `pack`", '`credit "…"`, `version "…"` or `note "…"`. Other lines start at the left margin'),
    "in_part": ("a line of `part`", '`mark "†" "…"` or `note "…"`'),
    "in_field": ("a field's wording", '`says "…"`, `asks "…"` or `to set say "…"`'),
    "in_thing": ("a line of `thing`", "`jammed: yes/no, starts no`"),
    "in_list": ("a listed thing", '`nose "the nose gun"`'),
    "in_member": ("a listed thing's value", "`range: 4`"),
    "in_moment": ("a line of `moment`", "`count: number, usually 1`, `stages …` or `happens only if …`"),
    "in_grid": ("a line of `grid`", "`across: 2`"),
    "in_definition": ("a value or a condition", '`says "…"` or `zone > 2`'),
    "in_action": ("a statement", _STATEMENT),
    "in_ruling": ("a reading", '`usually kept "…"`, `lost "…"` or `because "…"`'),
    "in_print": ("a line of `print`", "`show events`"),
    "in_table": ("a row", '`2-4 "Storm"`: its rolls, then its title in quotes'),
    "in_rule": ("a line of a rule", _RULE),
    "term": ("a term of a roll", "`cannot be held` or `waits the zone`"),
    "in_block": ("a statement", _STATEMENT),
    "in_cases": ("a result of the roll", "`1-3: …`"),
    "in_script": ("a line of `script`", "`signal wave(count: 3)`, `roll events`, `hold if …` or `prefer …`"),
    "in_example": ("a step of an example", "`roll events answering 36`, `signal wave(count: 3)` or `expect …`"),
}
"""The grammar's start rules, each with what such a line is and what one looks like."""

_KINDS = {"NAME": "a name", "NUMBER": "a number", "DICE": "dice", "STRING": "text in double quotes"}
_STARTS_A_VALUE = {"NAME", "NUMBER", "DICE", "STRING", "yes", "no", "nothing", "half", "number", "highest", "lowest"}
_STARTS_A_VALUE |= {"not", "any", "first", "(", "[", "-", "+"}
_JOINS_VALUES = {"+", "-", "*", "/", "<", "<=", ">", ">=", "is", "has", "and", "or", "of", "(", "keep", "rounded"}


def unexpected(line: Line, index: int, context: str, expected: set[str]) -> Mistake:
    """The mistake of a line whose first `index` tokens parse, where one of `expected` should come next."""
    what, example = CONTEXTS[context]
    keywords = sorted(each for each in expected if each.islower())
    first = line.tokens[0]
    if index == len(line.tokens):
        end = line.tokens[-1].at
        at = Place(end.file, end.line, end.column + end.width, 1)
        return Mistake("unfinished-line", "This line stops too soon.", at, _missing(line, expected, example))
    token = line.tokens[index]
    found = "Text in quotes" if token.kind == "string" else f"`{token.value[:40]}`"
    if token.kind == "word" and (near := closest(token.value, keywords)):
        return Mistake("unexpected-word", f"{found} doesn't fit here.", token.at, f"Did you mean `{near}`?")
    if index == 0:
        hint = "Indent it under its table." if context == "declaration" and token.kind == "number" else ""
        return Mistake(
            "unexpected-word", f"{found} can't start {what}.", token.at, hint or f"One looks like {example}."
        )
    if context == "in_table" and _is_bare_title(line):
        start = next(each for each in line.tokens if each.kind == "word")
        return Mistake(
            "unexpected-word", "A row's title goes in double quotes.", start.at, f"A row looks like {example}."
        )
    if index == 1 and first.kind == "word" and context in ("in_block", "in_action"):
        near = closest(first.value, ("set", "add", "raise", "lower", "remove", "roll", "draw", "signal", "tell", "for"))
        if near and near != first.value:
            return Mistake(
                "unexpected-word", f"`{first.value}` can't start {what}.", first.at, f"Did you mean `{near}`?"
            )
    return Mistake("unexpected-word", f"{found} doesn't fit here.", token.at, f"Expected {_wanted(expected)}.")


def _is_bare_title(line: Line) -> bool:
    kinds = [token.kind for token in line.tokens]
    return kinds[0] in ("number", "sign") and "word" in kinds and "string" not in kinds


def _missing(line: Line, expected: set[str], example: str) -> str:
    if _is_bare_title(line) and "STRING" in expected:
        return f"A row's title goes in double quotes, as in {example}."
    if ":" in expected and line.open_brackets == 0:
        return "Add a colon (:) at the end, then what follows from it."
    return f"Expected {_wanted(expected)}."


def _wanted(expected: set[str]) -> str:
    wanted: list[str] = []
    if {"DICE", "NUMBER", "NAME"} <= expected:
        wanted.append("a value (a number, dice or a name)")
        expected = expected - _STARTS_A_VALUE
    elif {"*", "+"} <= expected and expected - _JOINS_VALUES:
        expected = expected - _JOINS_VALUES
    wanted += [words for kind, words in _KINDS.items() if kind in expected]
    typed = [f"`{each}`" for each in sorted(expected - _KINDS.keys() - {"$END"})]
    wanted += typed if len(typed) <= 8 else ["a statement, such as " + _STATEMENT]
    return listed(wanted + ["the end of the line"] * ("$END" in expected), "or")
