"""Builds facts, things, moments and named parts from a parsed line and the lines under it."""

from dataclasses import replace
from typing import Any

from rulecard.language.syntax.expressions import argument, arguments, expression, optional
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed, Reading, joined, leaf, new_name, signed, whole_number, word, words
from rulecard.language.syntax.statements import VERBS, worded_body
from rulecard.language.syntax.tree import Retire
from rulecard.model import vocabulary as v
from rulecard.model.diagnostics import Mistake
from rulecard.model.expressions import Argument
from rulecard.model.statements import Span
from rulecard.model.types import NUMBER, YES_NO, list_of


def read_says(parsed: Parsed | None) -> v.Says | None:
    if parsed is None:
        return None
    *_, text, opposite = parsed.parts
    return v.Says(joined(text.parts), joined(opposite.parts) if opposite else "", at=text.at)


def paragraph(parsed: Parsed) -> v.Says:
    """The words of a `says` that stand by themselves, and so have no opposite."""
    text, *opposite = parsed.parts
    if any(opposite):
        hint = "Write another `says` line for another paragraph."
        raise Mistake("unexpected-word", "These words have no opposite, so `/` doesn't fit.", opposite[0].at, hint)
    return v.Says(joined(text.parts), at=text.at)


def _type(parsed: Parsed) -> str:
    if parsed.form == "bounded":
        hint = "Write `number` here."
        raise Mistake("wrong-type", "Only a fact or a field that holds one number can have ends.", parsed.at, hint)
    if parsed.form == "list_type":
        return list_of(_type(parsed.parts[0]))
    return YES_NO if parsed.form == "yes_no" else word(parsed.parts[0])


def _traits(traits: list[Parsed]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for form, parts, _ in traits:
        if form in ("usually", "starts_as"):
            found[form.removesuffix("_as")] = expression(parts[0])
        elif form.startswith("lasts"):
            found["lasts"] = parts[0].value if parts else v.FOREVER
        else:
            found[form] = parts[0].value if parts else True
    return found


def read_field(reading: Reading, parsed: Parsed, line: Line) -> v.Field:
    name, kind, *traits, says = parsed.parts
    found = {"says": read_says(says), "phrases": (), **_traits(traits)}

    def read(wording: Parsed, child: Line) -> None:
        leaf(child)
        if wording.form in ("phrase", "standing_phrase"):
            verb, says = wording.parts[0], read_says(wording._replace(parts=wording.parts[:3]))
            assert says
            is_standing = wording.form == "standing_phrase"
            condition = optional(wording.parts[3]) if is_standing else None
            if verb.value not in ("set", "raise", "lower", *(() if is_standing else ("show", "refuse"))):
                hint = "Write `to set say`, `to raise say`, `to lower say`, `to show say` or `to refuse say`."
                raise Mistake("unexpected-word", f"`{verb.value}` doesn't fit here.", verb.at, hint)
            found["phrases"] += (v.Phrase(verb.value, says, is_standing, condition, at=wording.at),)
        else:
            found[wording.form] = read_says(wording) if wording.form == "says" else wording.parts[0].value

    reading.each(line.children, "in_field", read)
    if kind.form == "bounded":
        return v.Field(new_name(name), NUMBER, **found, bounds=Span(*map(signed, kind.parts), at=kind.at), at=name.at)
    return v.Field(new_name(name), _type(kind), **found, at=name.at)


def read_terms(values: Parsed) -> tuple[v.Term, ...]:
    return tuple(v.Term(new_name(each.parts[0]), word(each.parts[1]), at=each.at) for each in values.parts)


def read_scale(parsed: Parsed) -> v.Scale:
    name, noun, values = parsed.parts
    return v.Scale(new_name(name), read_terms(values), values.form == "ordered_values", word(noun), at=name.at)


def read_thing(reading: Reading, parsed: Parsed, line: Line) -> v.Thing:
    name, plural, says = parsed.parts
    found: dict[str, Any] = {"says": read_says(says), "fields": ()}

    def read(detail: Parsed, child: Line) -> None:
        if detail.form == "field":
            found["fields"] += (read_field(reading, detail, child),)
            return
        leaf(child)
        if not detail.parts:
            found[detail.form] = True
        elif detail.form == "pronoun" and detail.parts[0].value not in ("it", "he", "she"):
            hint = 'Write `pronoun "he"`, `"she"` or `"it"`.'
            raise Mistake("unexpected-word", "Rules can't be worded with this pronoun.", detail.parts[0].at, hint)
        elif detail.form == "turn":
            found["turn"] = expression(detail.parts[0])
        else:
            found[detail.form] = read_says(detail) if detail.form == "says" else detail.parts[0].value

    reading.each(line.children, "in_thing", read)
    return v.Thing(new_name(name), new_name(plural), **found, at=name.at)


def read_members(reading: Reading, collection: str, line: Line) -> list[v.Member | Retire]:
    members: list[v.Member | Retire] = []

    def read(parsed: Parsed, child: Line) -> None:
        if parsed.form == "remove_members":
            leaf(child)
            members.extend(Retire("member", name.value, at=name.at) for name in parsed.parts[0].parts)
            return
        name, title, values = parsed.parts
        members.append(v.Member(new_name(name), collection, title.value, arguments(values), at=name.at))
        reading.each(child.children, "in_member", read_detail)

    def read_detail(parsed: Parsed, child: Line) -> None:
        leaf(child)
        member = members[-1]
        assert isinstance(member, v.Member)
        if parsed.form == "arguments":
            members[-1] = replace(member, values=member.values + arguments(parsed))
        elif words(parsed.parts[0]) == ("picture",):
            members[-1] = replace(member, picture=joined(parsed.parts[1:]))
        else:
            members[-1] = replace(member, flavour=f"{member.flavour} {joined(parsed.parts[1:])}".strip())

    reading.each(line.children, "in_list", read)
    return members


def read_moment(reading: Reading, parsed: Parsed, line: Line) -> v.Moment:
    name, says = parsed.parts
    found: dict[str, Any] = {"says": read_says(says), "fields": ()}

    def read(detail: Parsed, child: Line) -> None:
        form, parts, _ = detail
        if form == "field":
            found["fields"] += (read_field(reading, detail, child),)
            return
        leaf(child)
        if form == "states":
            found["fields"] += (v.Field(parts[0].value, "", **_traits(parts[1:]), at=parts[0].at),)
        elif form == "occasion":
            occasion = v.Occasion(paragraph(parts[0]).text, expression(parts[1]), at=detail.at)
            found["occasions"] = (*found.get("occasions", ()), occasion)
        elif form == "stages":
            found["stages"] = tuple(v.Term(each.parts[0].value, word(each.parts[1]), at=each.at) for each in parts)
            found["usual_stage"] = next((stage.parts[0].value for stage in parts if stage.form == "usual_stage"), "")
        elif form in ("only_if", "actor"):
            found[form] = expression(parts[0])
        else:
            found[form] = read_says(detail) if form == "says" else parts[0].value if parts else True

    reading.each(line.children, "in_moment", read)
    return v.Moment(name.value, **found, at=name.at)


def read_grid(reading: Reading, parsed: Parsed, line: Line) -> v.Grid:
    columns, rows = (whole_number(token.value, token.at) for token in parsed.parts)
    settings: list[Argument] = []

    def read(setting: Parsed, child: Line) -> None:
        leaf(child)
        settings.append(argument(setting))

    reading.each(line.children, "in_grid", read)
    return v.Grid("grid", columns, rows, tuple(settings), at=parsed.at)


def _parameters(parsed: Parsed | None) -> tuple[v.Field, ...]:
    pairs = [each.parts for each in parsed.parts] if parsed else []
    return tuple(v.Field(new_name(name), _type(kind), at=name.at) for name, kind in pairs)


def read_definition(reading: Reading, parsed: Parsed, line: Line) -> v.Definition | None:
    kind, name, parameters, title, during, *rest = parsed.parts
    inline = rest[0] if rest else None
    cases = [v.Case(expression(inline), at=inline.at)] if inline else []
    in_full: list[v.Says] = []
    wording: list[v.Says | None] = [None]

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        if detail.form == "says":
            wording.append(read_says(detail))
        elif detail.form == "in_full":
            in_full.append(paragraph(detail))
        else:
            cases.append(read_case(detail))

    if not reading.each(line.children, "in_definition", read):
        reading.document.doubtful.add(name.value)
        return None
    return v.Definition(
        new_name(name),
        kind.parts[0].value,
        tuple(cases),
        _parameters(parameters),
        word(title),
        wording[-1],
        word(during),
        tuple(in_full),
        at=name.at,
    )


def read_case(parsed: Parsed) -> v.Case:
    return v.Case(expression(parsed.parts[0]), optional(parsed.parts[1]), at=parsed.at)


def read_action(reading: Reading, parsed: Parsed, line: Line) -> v.Action:
    name, parameters, title, during = parsed.parts
    statements, wording, is_sound = worded_body(reading, line, "in_action")
    if not is_sound:
        reading.document.doubtful.add(name.value)
    return v.Action(
        new_name(name, VERBS),
        statements,
        _parameters(parameters),
        word(title),
        next((read_says(each) for each in reversed(wording) if each.form == "says"), None),
        word(during),
        tuple(paragraph(each) for each in wording if each.form == "in_full"),
        any(each.form == "says_nothing" for each in wording),
        at=name.at,
    )


def read_ruling(reading: Reading, parsed: Parsed, line: Line) -> v.Ruling | None:
    name, title = parsed.parts
    readings: list[v.Term] = []
    found = {"default": "", "reason": ""}

    def read(detail: Parsed, child: Line) -> None:
        leaf(child)
        if detail.form == "because":
            found["reason"] = joined(detail.parts)
            return
        readings.append(v.Term(new_name(detail.parts[0]), joined(detail.parts[1:]), at=detail.parts[0].at))
        if detail.form == "usual_reading":
            if found["default"]:
                raise Mistake("bad-ruling", "This ruling has two usual readings.", detail.at, "Keep `usually` on one.")
            found["default"] = readings[-1].name

    if not reading.each(line.children, "in_ruling", read):
        reading.document.doubtful.add(name.value)
        return None
    return v.Ruling(new_name(name), title.value, tuple(readings), found["default"], found["reason"], at=name.at)
