"""Builds tables, rules and amendments from a parsed line and the lines under it."""

from dataclasses import replace
from typing import NamedTuple

from rulecard.language.syntax import tree
from rulecard.language.syntax.expressions import dice, expression, optional, spans
from rulecard.language.syntax.footnotes import footnote_name, mark_of
from rulecard.language.syntax.grids import GridReader, row_name
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed, Reading, joined, leaf, new_name, whole_number, word, words
from rulecard.language.syntax.statements import body, lone_otherwise, with_otherwise, worded_body
from rulecard.language.syntax.vocabulary import paragraph, read_field
from rulecard.model import rules as r
from rulecard.model.charts import CrossIndex, Modifier, ModifierFrom
from rulecard.model.diagnostics import Diagnostic, Mistake
from rulecard.model.dice import is_plain
from rulecard.model.expressions import Dice, Expression, Number


def default_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def tag_names(parsed: Parsed | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.upper() for name in words(parsed)))


class TableBody(NamedTuple):
    rows: tuple[r.Rule, ...]
    lines: tuple[r.RuleLine, ...]
    grid: CrossIndex | None
    modifiers: tuple[Modifier | ModifierFrom, ...]


def read_table(reading: Reading, parsed: Parsed, line: Line) -> r.Table:
    name, title, rolled, by = parsed.parts
    found = table_body(reading, name.value, line, by=optional(by))
    if by and not found.grid and name.value not in reading.document.doubtful:
        hint = "Write the columns' headings on the next line, as in `| 1-2 | 3+` or `| clear | woods`."
        raise Mistake("bad-grid", "This table has no columns to pick from.", by.at, hint)
    return r.Table(new_name(name), word(title) or default_title(name.value), expression(rolled), *found, at=name.at)


def table_body(
    reading: Reading, table: str, line: Line, edits: list[tree.Edit] | None = None, by: Expression | None = None
) -> TableBody:
    rows: list[r.Rule] = []
    lines: list[r.RuleLine] = []
    modifiers: list[Modifier | ModifierFrom] = []
    grid = GridReader(table)

    def read(parsed: Parsed, child: Line) -> None:
        match parsed.form, parsed.parts:
            case "row", [rolls, name, title, mark, tags]:
                covered = spans(rolls)
                own_name, own = new_name(name) if name else r.unnamed_row(table, covered), rule_lines(reading, child)
                borne = (*tag_names(tags), *([footnote_name(table, mark_of(mark))] if mark else []))
                rows.append(r.Rule(own_name, "row", title.value, own, borne, covered, at=rolls.at))
            case "footnote", [mark, *strings]:
                own, code = rule_lines(reading, child), mark_of(mark)
                footnote = r.Rule(footnote_name(table, code), "tag", joined(strings), own, code=code, at=mark.at)
                reading.document.items.append(footnote)
            case "key", [key, name, title, tags]:
                code, own = key.value.upper(), rule_lines(reading, child)
                if twin := next((row for row in rows if row.code == code), None):
                    raise Mistake(
                        "duplicate-name", f"The key already has `{code}`.", key.at, "Keep one.", (twin.at, "here")
                    )
                own_name = new_name(name) if name else row_name(table, code)
                rows.append(r.Rule(own_name, "row", title.value, own, tag_names(tags), code=code, at=key.at))
            case "headings" | "band", _:
                leaf(child)
                (grid.read_band if parsed.form == "band" else grid.read_headings)(parsed)
            case "modifier" | "shift", [amount, condition]:
                leaf(child)
                modifiers.append(
                    Modifier(expression(amount), optional(condition), parsed.form == "shift", at=parsed.at)
                )
            case "modifier_from", [moment]:
                leaf(child)
                modifiers.append(ModifierFrom(moment.value, at=moment.at))
            case form, _ if rows and form != "remove_rows" and child.tokens[0].value not in ("note", "text"):
                hint = "For the row above, indent it further. For every row, move it above the first one."
                raise Mistake("indentation", "This line is level with the rows, so it is in none.", child.at, hint)
            case _:
                append_line(reading, lines, parsed, child, edits)

    if not reading.each(line.children, "in_table", read):
        reading.document.doubtful.add(table)
    return TableBody((*rows, *grid.plain_rows(rows)), tuple(lines), grid.grid(by), tuple(modifiers))


def read_rule(reading: Reading, parsed: Parsed, line: Line) -> r.Rule:
    kind_word, name, title, tags, includes = parsed.parts
    kind = kind_word.parts[0].value
    return r.Rule(
        name.value.upper() if kind == "tag" else new_name(name),
        kind,
        word(title) or default_title(name.value),
        rule_lines(reading, line),
        tag_names(tags),
        includes=words(includes),
        at=name.at,
    )


def rule_lines(reading: Reading, line: Line, edits: list[tree.Edit] | None = None) -> tuple[r.RuleLine, ...]:
    """An amendment gives `edits`, to gather the lines that only it can have."""
    lines: list[r.RuleLine] = []
    reading.each(line.children, "in_rule", lambda parsed, child: append_line(reading, lines, parsed, child, edits))
    return tuple(lines)


def append_line(
    reading: Reading, lines: list[r.RuleLine], parsed: Parsed, line: Line, edits: list[tree.Edit] | None
) -> None:
    form, parts, at = parsed
    match form, parts:
        case "clause", [once, trigger, inline]:
            clause = _clause(reading, bool(once), trigger, inline, line)
            lines.append(replace(clause, once_each=True) if once and len(once.parts) > 1 else clause)
        case "under", [condition]:
            lines.append(r.Under(expression(condition), _lines_under_ruling(reading, line, edits), at=at))
        case "otherwise_under", [condition]:
            rest = _lines_under_ruling(reading, line, edits)
            if condition:
                rest = (r.Under(expression(condition), rest, at=at),)
            if lines and isinstance(lines[-1], r.Under):
                lines[-1] = with_otherwise(lines[-1], rest, at)
            elif "if" not in reading.document.doubtful:
                raise lone_otherwise(at)
        case "remembers", [field]:
            lines.append(r.Remembers(read_field(reading, field, line), at=at))
        case "change" | "remove_words" | "remove_clause" | "remove_rows", _:
            leaf(line)
            if edits is None:
                hint = "Put it directly under `amend rule NAME` or `amend table NAME`."
                reading.document.diagnostics.append(
                    Diagnostic("misplaced-line", "This line belongs in an amendment.", at, hint)
                )
            else:
                edits.append(read_edit(parsed))
        case _:
            leaf(line)
            lines.append(_simple_line(parsed))


def _lines_under_ruling(reading: Reading, line: Line, edits: list[tree.Edit] | None) -> tuple[r.RuleLine, ...]:
    misplaced: list[tree.Edit] = []
    lines = rule_lines(reading, line, None if edits is None else misplaced)
    if misplaced:
        hint = "Put it directly under `amend`."
        raise Mistake("misplaced-line", "This line can't depend on a ruling.", misplaced[0].at, hint)
    return lines


def read_edit(parsed: Parsed) -> tree.Edit:
    form, parts, at = parsed
    if form == "change":
        up_to = parts[2] and Number(whole_number(parts[2].value, parts[2].at), at=parts[2].at)
        return tree.ChangeLiteral(_literal(parts[0]), _literal(parts[1]), up_to, at=at)
    if form == "remove_words":
        return tree.RemoveWords(parts[0].parts[0].value, at=at)
    if form == "remove_clause":
        return tree.RemoveClause(parts[0].value, word(parts[1]), at=at)
    return tree.RemoveRows(spans(parts[0]), at=at)


def _clause(reading: Reading, once: bool, trigger: Parsed, inline: Parsed | None, line: Line) -> r.Clause:
    statements, wording, _ = (
        worded_body(reading, line, "in_block") if line.children and not inline else (None, [], True)
    )
    clause = r.Clause(
        r.WATCH,
        body(reading, inline, line) if statements is None else statements,
        once=once,
        says=tuple(paragraph(each) for each in wording if each.form == "says"),
        bookkeeping=any(each.form == "says_nothing" for each in wording),
    )
    if trigger.form == "watch":
        return replace(clause, condition=expression(trigger.parts[0]), at=trigger.at)
    moment, table, role, stage, condition = trigger.parts
    return replace(
        clause,
        moment=moment.value,
        condition=optional(condition),
        table=word(table),
        role=word(role),
        stage=word(stage),
        at=moment.at,
    )


def _literal(parsed: Parsed) -> Number | Dice:
    last = parsed.parts[-1]
    sign = -1 if word(parsed.parts[0]) == "-" else 1
    if last.kind == "dice" and not is_plain(dice(last)):
        raise Mistake(
            "unexpected-word", "`change` can't alter which dice are kept or counted.", last.at, "Write out the clause."
        )
    return dice(last) if last.kind == "dice" else Number(sign * whole_number(last.value, last.at), at=parsed.at)


def _simple_line(parsed: Parsed) -> r.RuleLine:
    form, parts, at = parsed
    match form, parts:
        case "prose", [kind, *strings]:
            return r.Prose(kind.parts[0].value, joined(strings), at=at)
        case "starts_when", [condition]:
            return r.Starts("when", expression(condition), at=at)
        case "starts_needed", _:
            return r.Starts("when needed", at=at)
        case "starts_at_once", _:
            return r.Starts("at once", at=at)
        case "starts_next", [period]:
            return r.Starts("next", period=period.value, at=period.at)
        case "lasts_until", [condition]:
            return r.Lasts("until", expression(condition), at=at)
        case "lasts_period", [period, more]:
            return r.Lasts("period", period=period.value, more=whole_number(word(more), at), at=period.at)
        case "lasts_forever", _:
            return r.Lasts("forever", at=at)
        case "waits", [period]:
            return r.Waits(period.value, at=period.at)
        case "hold", [slots]:
            return r.Hold(slots.value, at=slots.at)
        case "works_as", [twin]:
            return r.WorksAs(twin.value, at=twin.at)
        case "applies", [condition]:
            return r.Applies(expression(condition), at=at)
        case "diagram", [example, shading]:
            return r.Diagram(example.value, word(shading), at=example.at)
        case "says", _:
            return r.Prose("says", paragraph(parsed).text, at=at)
        case "says_nothing", _:
            return r.Prose("bookkeeping", "", at=at)
        case "acts", [how, others]:
            return r.Acts(how.parts[0].value, words(others), at=others.at)
        case "excludes", [tags]:
            return r.Excludes(tag_names(tags), at=tags.at)
    return r.Hold(at=at)
