"""Reads a whole file into a `Document`, going on after every mistake."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from rulecard.language.syntax import amendments, rules, vocabulary
from rulecard.language.syntax.comments import note_half_commented
from rulecard.language.syntax.decks import read_deck
from rulecard.language.syntax.examples import read_example, read_script, step
from rulecard.language.syntax.outline import Line, outline, tab_widths
from rulecard.language.syntax.parsed import Parsed, Parses, Reading, joined, leaf, whole_number, word, words
from rulecard.language.syntax.sequences import read_sequence
from rulecard.language.syntax.tokens import scan
from rulecard.language.syntax.tree import LANGUAGE, Document, Header, Parent
from rulecard.model import limits
from rulecard.model.diagnostics import Diagnostic, Mistake, Place
from rulecard.model.nodes import Node, children
from rulecard.model.rules import Prose
from rulecard.model.seals.marks import MARK
from rulecard.model.stored import DEEPEST
from rulecard.model.vocabulary import Period, Renamed, Slots
from rulecard.model.written_pack import Part, Printout, Seal, Show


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
    note_half_commented(parser, lines, best)
    return best


def _read(parser: Parses, lines: list[Line], file: str) -> Document:
    reading = Reading(parser, Document(file))

    def read(parsed: Parsed, line: Line) -> None:
        if parsed.form == "pack":
            reading.document.headers.append(_header(reading, parsed, line))
        else:
            reading.document.items.extend(_shallow_items(reading, parsed, line))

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
            if not (level := children(*level)):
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
    if form == "sealed":
        return _seals(reading, line)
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
        case "retire", _:
            return amendments.read_removals(parsed)
    return [step(parsed)]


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


def _seals(reading: Reading, line: Line) -> list[Seal]:
    seals: list[Seal] = []

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        kind, name, marks = detail.parts
        if not all(map(MARK.fullmatch, marks.value.split())):
            hint = "Take the line out, and seal the words again with `rulecard proof --accept`."
            raise Mistake("unexpected-word", "This is not the mark of a seal.", marks.at, hint)
        owner = name.value.upper() if kind.value == "tag" else name.value
        seals.append(Seal(kind.value, owner, tuple(marks.value.split()), at=name.at))

    reading.each(line.children, "in_sealed", read)
    return seals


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
    "deck": read_deck,
    "rule": rules.read_rule,
    "thing": vocabulary.read_thing,
    "moment": vocabulary.read_moment,
    "grid": vocabulary.read_grid,
    "definition": vocabulary.read_definition,
    "action": vocabulary.read_action,
    "ruling": vocabulary.read_ruling,
    "example": read_example,
    "script": read_script,
    "sequence": read_sequence,
    "amend": amendments.read_amendment,
    "amend_scale": amendments.read_amended_scale,
    "part": _part,
    "printout": _printout,
}
