"""Builds statement nodes from a parsed line and the lines under it."""

from dataclasses import replace
from typing import Any, TypeVar

from rulecard.language.syntax.expressions import arguments, expression, group, optional, spans
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import NoBody, Parsed, Reading, joined, leaf, new_name, word
from rulecard.model import limits
from rulecard.model import statements as s
from rulecard.model.diagnostics import Mistake, Place
from rulecard.model.expressions import Name, Truth
from rulecard.model.rules import Under
from rulecard.model.sequences import Fork

B = TypeVar("B", s.Branch, Under, Fork)

VERBS = frozenset(
    {"set", "add", "raise", "lower", "remove", "let", "if", "otherwise", "for", "offer", "roll", "draw", "signal"}
    | {"refuse", "reveal", "tell", "flavour", "ignore", "end", "stop", "says", "hold", "prefer"}
)
"""Words that start a statement, so that no action can be named by them."""
_MANNERS: dict[str, Any] = {
    "at_random": "random",
    "chosen": "choice",
    "lowest_first": "lowest",
    "highest_first": "highest",
    "latest_first": "latest",
}


def body(reading: Reading, inline: Parsed | None, line: Line) -> tuple[s.Statement, ...]:
    """What follows a colon: the rest of the line, or else the lines under it."""
    if inline:
        return (statement(reading, inline, line),)
    if not line.children:
        hint = "Write what happens after the colon, or on indented lines below."
        raise NoBody("unfinished-line", "Nothing follows this colon.", line.tokens[-1].at, hint)
    statements: list[s.Statement] = []
    reading.each(line.children, "in_block", lambda parsed, child: append_statement(reading, statements, parsed, child))
    return tuple(statements)


def worded_body(reading: Reading, line: Line, context: str) -> tuple[tuple[s.Statement, ...], list[Parsed], bool]:
    """The statements under a line, its lines that start with `says` or `change`, and whether all were sound."""
    statements: list[s.Statement] = []
    words: list[Parsed] = []

    def read(parsed: Parsed, child: Line) -> None:
        if parsed.form in ("says", "says_nothing", "in_full", "change"):
            leaf(child)
            words.append(parsed)
        else:
            append_statement(reading, statements, parsed, child)

    is_sound = reading.each(line.children, context, read)
    return tuple(statements), words, is_sound


def append_statement(reading: Reading, statements: list[s.Statement], parsed: Parsed, line: Line) -> None:
    if parsed.form != "otherwise":
        statements.append(statement(reading, parsed, line))
        return
    condition, inline = parsed.parts
    rest = body(reading, inline, line)
    if condition:
        rest = (s.Branch(expression(condition), rest, at=parsed.at),)
    if statements and isinstance(statements[-1], s.Branch):
        statements[-1] = with_otherwise(statements[-1], rest, parsed.at)
    elif statements and isinstance(statements[-1], s.Offer) and not statements[-1].otherwise:
        statements[-1] = replace(statements[-1], otherwise=rest)
    elif "if" not in reading.document.doubtful:
        raise lone_otherwise(parsed.at)


def with_otherwise(branch: B, rest: Any, at: Place, depth: int = 0) -> B:
    """The chain of `if` and `otherwise if`, with `rest` at its end."""
    if not branch.otherwise:
        return replace(branch, otherwise=rest)
    inner: Any = branch.otherwise[0]
    if len(branch.otherwise) > 1 or type(inner) is not type(branch) or inner.at.column != branch.at.column:
        raise lone_otherwise(at)
    if depth >= limits.NESTING:
        raise Mistake("limit", f"This is past the limit of {limits.NESTING} `otherwise` lines.", at, "Use a table.")
    chain: Any = (with_otherwise(inner, rest, at, depth + 1),)
    return replace(branch, otherwise=chain)


def lone_otherwise(at: Place) -> Mistake:
    return Mistake(
        "misplaced-line",
        "This `otherwise` follows no `if`.",
        at,
        "Line it up under the `if` or the `offer` that it answers.",
    )


def statement(reading: Reading, parsed: Parsed, line: Line) -> s.Statement:
    form, parts, at = parsed
    match form, parts:
        case "says" | "says_nothing", _:
            hint = "Put it directly under the rule, the clause or the action that it words."
            raise Mistake("misplaced-line", "`says` can't stand among these lines.", at, hint)
        case "branch", [condition, inline]:
            return s.Branch(expression(condition), body(reading, inline, line), at=at)
        case "loop", [chosen, inline]:
            return s.Loop(_selection(chosen), body(reading, inline, line), at=at)
        case "offer", [player, inline]:
            return s.Offer(body(reading, inline, line), optional(player), at=at)
        case "decide", [player]:
            return s.Decide(_alternatives(reading, line), optional(player), at=at)
        case "signal_then", [request, inline]:
            return s.Signal(request.parts[0].value, arguments(request.parts[1]), body(reading, inline, line), at=at)
        case "roll_cases", [dice]:
            return s.RollCases(expression(dice), _cases(reading, line), at=at)
        case "roll_table", [table, instead]:
            if not isinstance(name := expression(table), Name):
                hint = "Add a colon, then the results on indented lines, as in `1-3: …`."
                raise Mistake("unfinished-line", "This roll has no results.", at, hint)
            return s.RollTable(name.name, bool(instead), _terms(reading, line), at=at)
        case "draw", [rule, instead]:
            return s.Draw(expression(rule), bool(instead), _terms(reading, line), at=at)
    leaf(line)
    return simple_statement(parsed)


def simple_statement(parsed: Parsed) -> s.Statement:
    form, parts, at = parsed
    match form, parts:
        case "set", [target, value]:
            return s.Set(expression(target), expression(value), at=at)
        case "add", [amount, target]:
            return s.Adjust("add", expression(target), expression(amount), at=at)
        case "adjust", [direction, target, amount]:
            return s.Adjust(direction.parts[0].value, expression(target), expression(amount), at=at)
        case "remove", [chosen]:
            return s.Remove(_selection(chosen), at=at)
        case "discard", [item, source]:
            return s.Discard(expression(item), optional(source), at=at)
        case "let", [name, value]:
            return s.Let(new_name(name), expression(value), at=at)
        case "signal", [request]:
            return s.Signal(request.parts[0].value, arguments(request.parts[1]), at=at)
        case "perform", [request]:
            return s.Perform(request.parts[0].value, arguments(request.parts[1]), at=at)
        case "refuse", [condition]:
            return s.Refuse(expression(condition) if condition else Truth(True, at=at), at=at)
        case "move_card", [verb, what]:
            return s.MoveCard(verb.parts[0].value, expression(what), at=at)
        case "reveal", [thing]:
            return s.Reveal(expression(thing), at=at)
        case "say", [speech, *strings]:
            return s.Say(speech.parts[0].value, joined(strings), at=at)
    return s.Control(parts[0].value, at=at)


def _selection(parsed: Parsed) -> s.Selection:
    amount, items, manner, later = parsed.parts
    detail = manner.parts[0] if manner and manner.parts else None
    name, source, where = items.parts
    if where and later:
        raise Mistake("unexpected-word", "This pick has `where` twice.", later.at, "Join the conditions with `and`.")
    return s.Selection(
        group(name, source, where or later, items.at),
        None if amount.form == "everything" else expression(amount.parts[0]),
        _MANNERS[manner.form] if manner else "",
        chooser=optional(detail) if isinstance(detail, Parsed) else None,
        field="" if isinstance(detail, Parsed) else word(detail),
        at=parsed.at,
    )


def _cases(reading: Reading, line: Line) -> tuple[s.RollCase, ...]:
    cases: list[s.RollCase] = []

    def read(parsed: Parsed, child: Line) -> None:
        rolls, inline = parsed.parts
        cases.append(s.RollCase(spans(rolls), body(reading, inline, child), at=parsed.at))

    if not reading.each(line.children, "in_cases", read):
        reading.document.doubtful.add("roll")
    return tuple(cases)


def _alternatives(reading: Reading, line: Line) -> tuple[s.Alternative, ...]:
    found: list[s.Alternative] = []

    def read(parsed: Parsed, child: Line) -> None:
        label, condition, inline = parsed.parts
        found.append(s.Alternative(label.value.strip(), body(reading, inline, child), optional(condition), at=label.at))

    if not reading.each(line.children, "in_choice", read):
        reading.document.doubtful.add("choose")
    return tuple(found)


def _terms(reading: Reading, line: Line) -> s.Terms | None:
    found: dict[str, Any] = {}

    def read(parsed: Parsed, child: Line) -> None:
        leaf(child)
        found[parsed.form] = parsed.parts[0].value if parsed.parts else True

    reading.each(line.children, "term", read)
    return s.Terms(**found, at=line.children[0].at) if found else None
