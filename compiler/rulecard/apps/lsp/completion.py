"""What can be typed next. The keywords come from the parser's own tables, so they follow the grammar."""

from typing import NamedTuple

from rulecard.apps.lsp.project import OpenFile
from rulecard.apps.lsp.symbols import fitting
from rulecard.language.data import bundled_packs
from rulecard.language.grammar import line_parser
from rulecard.language.parsed_lines import read
from rulecard.language.syntax.tokens import Token, split_lines
from rulecard.model.rules import LIFECYCLE
from rulecard.model.types import BUILT_IN

_STAND_IN = "x"  # typed at the cursor, so that even an empty line has a word and a place in the outline
_AMENDED = ("table", "rule", "tag", "ability", "option", "list")


class Offer(NamedTuple):
    """A word that may complete what is being typed."""

    text: str
    kind: str  # "keyword", or a symbol's kind
    detail: str = ""


def offers(file: OpenFile, number: int, column: int) -> list[Offer]:
    lines = split_lines(file.text)[:number]
    lines[-1] = lines[-1][: column - 1] + _STAND_IN
    at_margin = not lines[-1][0].isspace()
    start = number if at_margin else max((top.at.line for top in file.reading.lines if top.at.line < number), default=1)
    typed = read("\n".join(lines[start - 1 :]), file.name)
    last = typed.text_lines[-1]
    if last.comment or last.mistake or last.tokens[-1].kind != "word":
        return []
    around = [typed.lines[-1]]
    while around[-1].children:
        around.append(around[-1].children[-1])
    before, context = around[-1].tokens[:-1], typed.contexts.get(around[-1].at)
    expected = line_parser().expected(before, context) if context else {"NAME"}
    found = [Offer(word, "keyword") for word in sorted(expected) if word.isalpha() and word.islower()]
    if "NAME" in expected and (names := _built_in_names(file, before, context or "")) is not None:
        found = names + found
    elif "NAME" in expected:
        symbols = fitting(file.symbols, before, around)
        if context in ("in_block", "in_action", "in_script") and not before:
            symbols = [each for each in symbols if each.kind == "action"]
        names = [
            Offer(each.name.upper() if each.kind == "tag" else each.name, each.kind, each.title) for each in symbols
        ]
        is_trigger = bool(before) and before[-1].value == "on" and context in ("in_rule", "in_table")
        found = names + [Offer(name, "moment", "built in") for name in LIFECYCLE if is_trigger] + found
    return list({each.text: each for each in reversed(found)}.values())[::-1]


def _built_in_names(file: OpenFile, before: list[Token], context: str) -> list[Offer] | None:
    """Where no declared name belongs: a new name is being made up, or one of the language's own is wanted."""
    words = [token.value for token in before]
    if words[-1:] == ["extends"]:
        return [Offer(name, "pack") for name in bundled_packs()]
    if context == "declaration" and words in (["amend"], ["remove"]):
        return [Offer(kind, "keyword") for kind in _AMENDED if (kind, *words) != ("list", "remove")]
    is_field = context in ("in_thing", "in_moment") or words[:1] in (["fact"], ["remembers"])
    if is_field and words[-1:] == [":"]:
        declared = [Offer(each.name, each.kind) for each in file.symbols if each.kind in ("scale", "thing")]
        return [Offer(name, "keyword") for name in BUILT_IN] + declared
    declares = context == "declaration" and len(words) == 1 and words != ["choose"]
    names_a_row = context == "in_table" and bool(before) and before[0].kind != "word" and "[" not in words
    return [] if declares or names_a_row or (is_field and not words) else None
