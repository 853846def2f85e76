"""Builds what an overlay's `amend` and `remove` lines ask for."""

from dataclasses import replace

from rulecard.language.syntax import rules, vocabulary
from rulecard.language.syntax.decks import deck_body
from rulecard.language.syntax.expressions import optional
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import NoBody, Parsed, Reading, leaf, word
from rulecard.language.syntax.sequences import read_step_edits
from rulecard.language.syntax.statements import worded_body
from rulecard.language.syntax.tree import Amend, Edit, Retire
from rulecard.model.diagnostics import Mistake, Place, suggest
from rulecard.model.vocabulary import Case, Field, Says

_RULE_KINDS = ("rule", "row", "card", "ability", "option")
_PART_KINDS = ("value", "condition", "action")
_AMENDABLE = ("table", "deck", "list", "tag", *_RULE_KINDS, *_PART_KINDS, "scale", "thing", "moment", "sequence")
_REMOVABLE = (
    *_RULE_KINDS,
    "tag",
    "table",
    "deck",
    "part",
    "moment",
    "fact",
    "action",
    "value",
    "condition",
    "ruling",
    "script",
    "sequence",
)


def _key(kind: str, name: str) -> tuple[str, str]:
    stored = "rule" if kind in _RULE_KINDS else {"condition": "value", "deck": "table"}.get(kind, kind)
    return stored, name.upper() if kind == "tag" else name


def _expect_kind(kind: str, kinds: tuple[str, ...], verb: str, at: Place) -> None:
    if kind not in kinds:
        hint = suggest(kind, kinds, "To replace anything else, declare it again under the same name.")
        raise Mistake("unexpected-word", f"`{kind}` is not a kind of thing that can be {verb}.", at, hint)


def read_removals(parsed: Parsed) -> list[Retire]:
    kind, names = parsed.parts
    _expect_kind(kind.value, _REMOVABLE, "removed", kind.at)
    return [Retire(*_key(kind.value, name.value), at=name.at) for name in names.parts]


def read_amended_scale(reading: Reading, parsed: Parsed, line: Line) -> Amend:
    kind, name, values = parsed.parts
    if kind.value != "scale":
        hint = "Take out the colon, and write the changes on indented lines below."
        raise Mistake("unexpected-word", "Only a scale is amended on one line.", values.at, hint)
    leaf(line)
    return Amend("scale", name.value, "", None, terms=vocabulary.read_terms(values), at=name.at)


def read_amendment(reading: Reading, parsed: Parsed, line: Line) -> Amend:
    kind, name, title, tags, dice = parsed.parts
    _expect_kind(kind.value, _AMENDABLE, "amended", kind.at)
    if kind.value == "scale":
        hint = f'Write them after a colon, as in `amend scale {name.value}: new_value "Its words"`.'
        raise NoBody("unfinished-line", "This doesn't name the values to add.", name.at, hint)
    if not (line.children or title or tags or dice):
        hint = "Write the changes on the lines below, with spaces before them."
        raise NoBody("unfinished-line", f"This doesn't say how `{name.value}` changes.", name.at, hint)
    if tags and kind.value not in ("tag", *_RULE_KINDS):
        raise Mistake("misplaced-line", f"A {kind.value} has no tags.", tags.at, "Put them on its rows.")
    if dice and kind.value != "table":
        raise Mistake("misplaced-line", "Only a table is rolled on dice.", dice.at, "Write `change 1d6 to 2d6` below.")
    head = (*_key(kind.value, name.value), word(title), rules.tag_names(tags) if tags else None)
    edits: list[Edit] = []
    if kind.value == "table":
        rows, lines, grid, modifiers = rules.table_body(reading, name.value, line, edits)
        return Amend(
            *head, lines, rows, dice=optional(dice), edits=tuple(edits), grid=grid, modifiers=modifiers, at=name.at
        )
    if kind.value == "deck":
        cards, lines, deck = deck_body(reading, name.value, line, edits)
        return Amend(*head, lines, cards, edits=tuple(edits), deck=deck, at=name.at)
    if kind.value == "sequence":
        return Amend(*head, edits=read_step_edits(reading, line), at=name.at)
    if kind.value == "list":
        return Amend(*head, members=tuple(vocabulary.read_members(reading, name.value, line)), at=name.at)
    if kind.value in ("thing", "moment"):
        return Amend(*head, fields=_fields(reading, line, f"in_{kind.value}"), at=name.at)
    if kind.value == "action":
        return _amended_action(reading, line, Amend(*head, at=name.at))
    if kind.value in _PART_KINDS:
        cases, says, in_full = _part_lines(reading, line, edits)
        return Amend(*head, edits=tuple(edits), cases=cases, says=says, in_full=in_full, at=name.at)
    lines = rules.rule_lines(reading, line, edits)
    return Amend(*head, lines, edits=tuple(edits), at=name.at)


def _amended_action(reading: Reading, line: Line, amend: Amend) -> Amend:
    body, others, _ = worded_body(reading, line, "in_amended_action")
    if silent := next((each for each in others if each.form == "says_nothing"), None):
        hint = "Declare the whole action again under the same name."
        raise Mistake("misplaced-line", "An amendment can't take an action out of print.", silent.at, hint)
    return replace(
        amend,
        body=body,
        edits=tuple(rules.read_edit(each) for each in others if each.form == "change"),
        says=next((vocabulary.read_says(each) for each in reversed(others) if each.form == "says"), None),
        in_full=tuple(vocabulary.paragraph(each) for each in others if each.form == "in_full"),
    )


def _fields(reading: Reading, line: Line, context: str) -> tuple[Field, ...]:
    fields: list[Field] = []

    def read(parsed: Parsed, child: Line) -> None:
        if parsed.form != "field":
            hint = "To change anything else, declare the whole again under the same name."
            raise Mistake("misplaced-line", "An amendment can only add or replace its fields.", parsed.at, hint)
        fields.append(vocabulary.read_field(reading, parsed, child))

    reading.each(line.children, context, read)
    return tuple(fields)


def _part_lines(
    reading: Reading, line: Line, edits: list[Edit]
) -> tuple[tuple[Case, ...], Says | None, tuple[Says, ...]]:
    cases: list[Case] = []
    says: list[Says | None] = [None]
    in_full: list[Says] = []

    def read(parsed: Parsed, child: Line) -> None:
        leaf(child)
        if parsed.form == "change":
            edits.append(rules.read_edit(parsed))
        elif parsed.form == "says":
            says.append(vocabulary.read_says(parsed))
        elif parsed.form == "in_full":
            in_full.append(vocabulary.paragraph(parsed))
        else:
            cases.append(vocabulary.read_case(parsed))

    reading.each(line.children, "in_amended_part", read)
    return tuple(cases), says[-1], tuple(in_full)
