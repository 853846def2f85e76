"""Says why a line does not parse, without the grammar's names for things."""

from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.slips import Stuck, slip
from rulecard.model.diagnostics import Mistake, Place, closest, listed

_RULE = '`on MOMENT: …`, `starts when …`, `lasts until …`, `flavour "…"` or `note "…"`'
_STATEMENT = "`set … to …`, `add … to …`, `remove …`, `if …:`, `for each …:` or `roll …`"
CONTEXTS = {
    "declaration": ("a line at the left margin", '`table weather "Weather" on 2d6` or `amend rule NAME`'),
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
    "in_amended_part": ("a change to a named part", "`change 4 to 5`, or a new case such as `2 if wet`"),
    "in_amended_action": ("a change to an action", "`change 4 to 5`, or the statements that it now has"),
    "in_sealed": ("a seal", '`rule storm "0123456789"`, as `rulecard proof --accept` writes it'),
    "in_ruling": ("a reading", '`usually kept "…"`, `lost "…"` or `because "…"`'),
    "in_print": ("a line of `print`", "`show events`"),
    "in_table": ("a row", '`2-4 "Storm"`: its rolls, then its title in quotes'),
    "in_deck": ("a card", '`3 x "Calm"`: how many there are, then its title in quotes'),
    "in_rule": ("a line of a rule", _RULE),
    "term": ("a term of a roll", "`cannot be held` or `waits the zone`"),
    "in_block": ("a statement", _STATEMENT),
    "in_cases": ("a result of the roll", "`1-3: …`"),
    "in_choice": ("one of the choices", '`"Dive": …` or `"Dive" if air > 0: …`'),
    "in_sequence": ("a line of `sequence`", '`step weather "Weather"`, `repeat until …:`, `if …:` or `end "Home"`'),
    "in_script": ("a line of `script`", "`signal wave(count: 3)`, `roll events`, `hold if …` or `prefer …`"),
    "in_play": ("what the script does for a step", "`step sail: add 2 to miles`"),
    "in_example": ("a step of an example", "`roll events answering 36`, `signal wave(count: 3)` or `expect …`"),
}
"""The grammar's start rules, each with what such a line is and what one looks like."""

_KINDS = {"NAME": "a name", "NUMBER": "a number", "DICE": "dice", "STRING": "text in double quotes"}
_STARTS_A_VALUE = {"NAME", "NUMBER", "DICE", "STRING", "yes", "no", "nothing", "half", "number", "highest", "lowest"}
_STARTS_A_VALUE |= {"not", "any", "first", "(", "[", "-", "+"}
_JOINS_VALUES = {"+", "-", "*", "/", "<", "<=", ">", ">=", "is", "has", "and", "or", "of", "(", "keep", "rounded"}
_JOINS_VALUES |= {"DICE", "to", "drop", "exploding", "rerolling", "counting"}


def unexpected(stuck: Stuck, expected: set[str]) -> Mistake:
    """The mistake of a line that stops parsing where one of `expected` should come next."""
    line, index, token = stuck.line, stuck.index, stuck.token
    what, example = CONTEXTS[stuck.context]
    found = "Text in quotes" if token.kind == "string" else f"`{token.value[:40]}`"
    if token[:2] == ("sign", "|") and index and line.tokens[index - 1][:2] == ("sign", "|"):
        hint = "Write `-` in a cell with no effect, and `<` in one that is the same as that on its left."
        return Mistake("bad-grid", "This cell is empty.", token.at, hint)
    if token[:2] == ("sign", "|") and "or" in expected:
        return Mistake("stray-character", "`|` has no meaning here.", token.at, "Write `or`.")
    keywords = sorted(each for each in expected if each.islower())
    near = closest(token.value, keywords) if token.kind == "word" and index < len(line.tokens) else None
    is_cure = near and stuck.mended_by(index, index + 1, token._replace(value=near))
    if not is_cure and (known := slip(stuck)):
        return known
    if index == len(line.tokens):
        at = Place(token.at.file, token.at.line, token.at.column + token.at.width, 1)
        return Mistake("unfinished-line", "This line stops too soon.", at, _missing(line, expected))
    if near:
        return Mistake("unexpected-word", f"{found} doesn't fit here.", token.at, f"Did you mean `{near}`?")
    if index == 0:
        hint = f"One looks like {example}." + " To make this a comment, start it with `#`." * (line.indent == 0)
        return Mistake("unexpected-word", f"{found} can't start {what}.", token.at, hint)
    return Mistake("unexpected-word", f"{found} doesn't fit here.", token.at, f"Expected {_wanted(expected)}.")


def _missing(line: Line, expected: set[str]) -> str:
    if line.tokens[0].value == "fact" and ":" in expected:
        return "Add a colon and what it holds: `: yes/no`, `: number` or `: text`."
    if ":" in expected and line.open_brackets == 0:
        return "Add a colon (:) at the end, then what follows from it."
    return f"Expected {_wanted(expected)}."


def _wanted(expected: set[str]) -> str:
    wanted: list[str] = []
    if {"DICE", "NUMBER", "NAME"} <= expected:
        wanted.append("a value (a number, dice or a name)")
        expected = expected - _STARTS_A_VALUE
    elif {"*", "+"} <= expected and expected - _JOINS_VALUES:
        expected = expected - (_JOINS_VALUES - ({"to"} if "or" not in expected else set()))
    wanted += [words for kind, words in _KINDS.items() if kind in expected]
    typed = [f"`{each}`" for each in sorted(expected - _KINDS.keys() - {"$END"})]
    wanted += typed if len(typed) <= 8 else ["a statement, such as " + _STATEMENT]
    return listed(wanted + ["the end of the line"] * ("$END" in expected), "or")
