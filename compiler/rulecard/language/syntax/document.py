"""Reads a whole file into a `Document`, going on after every mistake."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from rulecard.language.syntax import rules, vocabulary
from rulecard.language.syntax.examples import read_example, read_script, step
from rulecard.language.syntax.expressions import optional
from rulecard.language.syntax.outline import Line, outline, tab_widths
from rulecard.language.syntax.parsed import NoBody, Parsed, Parses, Reading, joined, leaf, whole_number, word, words
from rulecard.language.syntax.tokens import scan
from rulecard.language.syntax.tree import LANGUAGE, Amend, Document, Edit, Header, Parent, Retire
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place, suggest
from rulecard.model.nodes import Node, children
from rulecard.model.rules import Prose
from rulecard.model.stored import DEEPEST
from rulecard.model.vocabulary import Period, Renamed, Slots
from rulecard.model.written_pack import Part, Printout, Show

_RULE_KINDS = ("rule", "row", "ability", "option")
_REMOVABLE = (
    *_RULE_KINDS,
    "tag",
    "table",
    "part",
    "moment",
    "fact",
    "action",
    "value",
    "condition",
    "ruling",
    "script",
)


def parse(parser: Parses, text: str, file: str) -> Document:
    lines = scan(text, file)
    readings = [_read(parser, outline(lines, width), file) for width in tab_widths(lines)]
    best = min(readings, key=lambda document: len(document.diagnostics))
    sound = [document for document in readings if not document.diagnostics]
    if len(readings) > 1 and any(document.items != best.items for document in sound):
        first_tab = next(line for line in lines if "\t" in line.indent and line.tokens)
        message = "This file is indented with both tabs and spaces, and its meaning depends on how wide a tab is."
        at = Place(file, first_tab.number, 1, len(first_tab.indent))
        best.diagnostics.append(Diagnostic("indentation", message, at, "Indent with spaces only, or with tabs only."))
    return best


def _read(parser: Parses, lines: list[Line], file: str) -> Document:
    reading = Reading(parser, Document(file))

    def read(parsed: Parsed, line: Line) -> None:
        if parsed.form == "pack":
            reading.document.headers.append(_header(reading, parsed, line))
        else:
            reading.document.items += _shallow_items(reading, parsed, line)

    reading.each(lines, "declaration", read)
    # A line that has slipped to the margin cuts its table short. The gap that it leaves is no second mistake.
    faulty = {each.at.line for each in reading.document.diagnostics}
    for line, following in pairwise(lines):
        if following.at.line in faulty and line.tokens and line.tokens[0].value == "table":
            is_sound = reading.parser.parses(following.tokens, "in_table")
            reading.document.doubtful.update(token.value for token in line.tokens[1:2] if is_sound)
    return reading.document


def _shallow_items(reading: Reading, parsed: Parsed, line: Line) -> list[Node]:
    """Indentation, colons and `otherwise` each have a limit, but together they must still fit in pack.json."""
    with suppress(RecursionError):
        items = level = [item for item in _items(reading, parsed, line) if item]
        for _ in range(DEEPEST):
            if not (level := [child for node in level for child in children(node)]):
                return items
    message = f"Taken together, the lines under this one are nested past the limit of {limits.NESTING} levels."
    raise Mistake("limit", message, line.at, "Move the inner lines to a named action.")


def _items(reading: Reading, parsed: Parsed, line: Line) -> Iterable[Node | None]:
    form, parts, _ = parsed
    if read := _BLOCKS.get(form):
        return [read(reading, parsed, line)]
    if form == "fact":
        return [vocabulary.read_field(reading, parts[0], line)]
    if form == "members":
        return vocabulary.read_members(reading, parts[0].value, line)
    leaf(line)
    match form, parts:
        case "period", [name, moment, within]:
            return [Period(name.value, moment.value, word(within), at=name.at)]
        case "scale", _:
            return [vocabulary.read_scale(parsed)]
        case "slots", [name, count]:
            return [Slots(name.value, whole_number(count.value, count.at), at=name.at)]
        case "renamed", [old, new]:
            return [Renamed(old.value, new.value, at=old.at)]
        case "retire", [kind, names]:
            _expect_kind(kind.value, _REMOVABLE, "removed", kind.at)
            return [Retire(_stored_kind(kind.value), _name(kind.value, name.value), at=name.at) for name in names.parts]
    return [step(parsed)]


def _stored_kind(kind: str) -> str:
    return "rule" if kind in _RULE_KINDS else "value" if kind == "condition" else kind


def _name(kind: str, name: str) -> str:
    return name.upper() if kind == "tag" else name


def _expect_kind(kind: str, kinds: tuple[str, ...], verb: str, at: Place) -> None:
    if kind not in kinds:
        hint = suggest(kind, kinds, "To replace anything else, declare it again under the same name.")
        raise Mistake("unexpected-word", f"`{kind}` is not a kind of thing that can be {verb}.", at, hint)


def _header(reading: Reading, parsed: Parsed, line: Line) -> Header:
    name, title, extended = parsed.parts
    prose: list[Prose] = []

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        if detail.form == "prose":
            prose.append(Prose(detail.parts[0].parts[0].value, joined(detail.parts[1:]), at=detail.at))
        elif (version := whole_number(detail.parts[0].value, detail.at)) != LANGUAGE:
            message = (
                f"This pack is written in language {version}, and this version of Rulecard reads language {LANGUAGE}."
            )
            raise Mistake("newer-format", message, detail.at, "Upgrade Rulecard.")

    reading.each(line.children, "in_pack", read)
    parents = [Parent(each.value, each.kind == "string", at=each.at) for each in (extended.parts if extended else ())]
    return Header(name.value, word(title) or rules.default_title(name.value), tuple(parents), tuple(prose), at=name.at)


def _amend(reading: Reading, parsed: Parsed, line: Line) -> Amend:
    kind, name, title, tags, dice = parsed.parts
    _expect_kind(kind.value, ("table", "list", "tag", *_RULE_KINDS), "amended", kind.at)
    if not (line.children or title or tags or dice):
        hint = "Write the changes on the lines below, with spaces before them."
        raise NoBody("unfinished-line", f"This doesn't say how `{name.value}` changes.", name.at, hint)
    if tags and kind.value in ("table", "list"):
        raise Mistake("misplaced-line", f"A {kind.value} has no tags.", tags.at, "Put them on its rows.")
    if dice and kind.value != "table":
        raise Mistake("misplaced-line", "Only a table is rolled on dice.", dice.at, "Write `change 1d6 to 2d6` below.")
    head = (
        _stored_kind(kind.value),
        _name(kind.value, name.value),
        word(title),
        rules.tag_names(tags) if tags else None,
    )
    edits: list[Edit] = []
    if kind.value == "table":
        rows, lines = rules.table_body(reading, name.value, line, edits)
        return Amend(*head, lines, rows, dice=optional(dice), edits=tuple(edits), at=name.at)
    if kind.value == "list":
        return Amend(*head, members=tuple(vocabulary.read_members(reading, name.value, line)), at=name.at)
    lines = rules.rule_lines(reading, line, edits)
    return Amend(*head, lines, edits=tuple(edits), at=name.at)


def _part(reading: Reading, parsed: Parsed, line: Line) -> Part:
    mark, notes = ["", ""], []

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        if detail.form == "mark":
            mark[:] = words(detail)
        else:
            notes.append(joined(detail.parts[1:]))

    reading.each(line.children, "in_part", read)
    name, title = parsed.parts
    return Part(name.value, title.value, mark[0], mark[1], tuple(notes), at=name.at)


def _printout(reading: Reading, parsed: Parsed, line: Line) -> Printout:
    sections: list[Show] = []
    colours = [""]

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        if detail.form == "colour":
            colours.append(detail.parts[0].value)
        else:
            names, fields, heading = detail.parts
            sections.append(Show(words(names), words(fields), word(heading), at=names.at))

    reading.each(line.children, "in_print", read)
    name, stock = parsed.parts
    return Printout(name.value, tuple(sections), "".join(words(stock)), colours[-1], at=name.at)


_BLOCKS = {
    "table": rules.read_table,
    "rule": rules.read_rule,
    "thing": vocabulary.read_thing,
    "moment": vocabulary.read_moment,
    "grid": vocabulary.read_grid,
    "definition": vocabulary.read_definition,
    "action": vocabulary.read_action,
    "ruling": vocabulary.read_ruling,
    "example": read_example,
    "script": read_script,
    "amend": _amend,
    "part": _part,
    "printout": _printout,
}
