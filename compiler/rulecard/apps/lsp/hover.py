"""What a rule will say in print and how likely it is, as Markdown."""

from rulecard.analysis.diff import chance_text
from rulecard.analysis.odds import chances_by_name
from rulecard.apps.lsp.navigation import symbol_at
from rulecard.apps.lsp.project import OpenFile
from rulecard.apps.lsp.symbols import RULES, Symbol
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule, Table
from rulecard.model.seals.review import Reviewed, review
from rulecard.wording.entries import entry_of
from rulecard.wording.escapes import escape_markdown as md
from rulecard.wording.plain import markdown_of
from rulecard.wording.proof import Proof, proofs

_MOST_ROWS = 40


def hover_text(file: OpenFile, line: int, column: int) -> str:
    """What to show on hover, in Markdown. A name is explained; anywhere else in a rule, the rule is."""
    symbol, pack = symbol_at(file, line, column), file.loaded.pack
    if pack and not symbol and (worded := _worded_at(file, line)):
        return _proof(proofs(pack, worded)[0])
    symbol = symbol or _enclosing(file, line)
    if symbol is None:
        return ""
    if symbol.kind not in (*RULES, "tag", "table"):
        kind = f"{symbol.kind} of {symbol.owner}" if symbol.owner else symbol.kind
        heading = f"**{md(symbol.name)}**: {md(f'{kind}, {symbol.type}' if symbol.type else kind)}"
        return "\n\n".join(filter(None, [heading, md(symbol.title)]))
    if pack is None:
        return f"**{md(symbol.title)}**\n\nIts printed text and odds show once the pack has no errors."
    if symbol.kind == "table" and symbol.name in pack.tables:
        return _table(pack.tables[symbol.name])
    rule = pack.tags.get(symbol.name.upper()) if symbol.kind == "tag" else pack.rules.get(symbol.name)
    return _rule(pack, rule) if rule else f"**{md(symbol.title)}**\n\nAn overlay has taken this away."


def _worded_at(file: OpenFile, line: int) -> list[Reviewed]:
    """The author's wordings that start on this line."""
    reviewed = review(file.loaded.pack) if file.loaded.pack else []
    return [each for each in reviewed if each.wording.at[:2] == (file.name, line) and each.wording.role != "title"]


def unsealed_at(file: OpenFile, line: int) -> bool:
    """Whether this line has words that want a seal, or makes inherited ones stale."""
    warned = (each.at[:2] for each in file.loaded.diagnostics if each.code == "stale-words")
    return (file.name, line) in warned or any(each.state != "sealed" for each in _worded_at(file, line))


def _proof(proof: Proof) -> str:
    state = "stale" if proof.reviewed.is_stale else proof.reviewed.state
    heading = f"**{md(proof.heading)}** ({state}). The exact wording:"
    return "\n\n".join([heading, *(markdown_of(each, md) for each in proof.exact)])


def _enclosing(file: OpenFile, number: int) -> Symbol | None:
    for line in reversed(file.lines_around(number)):
        tree = file.reading.trees.get(line.at)
        if tree and tree.form in ("row", "rule", "table", "amend"):
            at = tree.parts[0 if tree.form in ("row", "table") else 1].at
            if tree.form == "amend":
                return symbol_at(file, at.line, at.column)
            return next((each for each in file.symbols if each.at == at), None)
    return None


def _rule(pack: Pack, rule: Rule) -> str:
    entry = entry_of(pack, rule)
    blocks = [f"**{md(f'{entry.roll} {entry.title}')}** {md(' '.join(entry.tags))}".rstrip()]
    blocks += [markdown_of(paragraph, md) for paragraph in entry.paragraphs]
    blocks += [f"*{md(text)}*" for text in (*entry.notes, entry.flavour) if text]
    if rule.table and (chance := chances_by_name(table := pack.tables[rule.table]).get(rule.name)) is not None:
        blocks.append(f"Chance on {md(dice_text(table.dice))}: {chance_text(chance)}")
    return "\n\n".join(blocks)


def _table(table: Table) -> str:
    chances = chances_by_name(table)
    lines = [
        f"**{md(table.title)}**, {'a deck' if table.deck else f'on {md(dice_text(table.dice))}'}",
        "",
        "| Copies | Card | Chance |" if table.deck else "| Roll | Result | Chance |",
        "|--:|---|---|",
    ]
    for row in table.rows[:_MOST_ROWS]:
        chance = chance_text(chances[row.name]) if chances else ""
        key = f"×{row.copies}" if row.copies else rolls_text(row.rolls) or row.code
        lines.append(f"| {md(key)} | {md(row.title)} | {chance} |")
    if len(table.rows) > _MOST_ROWS:
        lines += ["", f"… and {len(table.rows) - _MOST_ROWS:,} more."]
    return "\n".join(lines)
