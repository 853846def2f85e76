"""For each rule, the lines with which an overlay says it again as it stands, ready to be changed."""

import re
import textwrap
from collections.abc import Iterator

from rulecard.language.syntax.tokens import quoted
from rulecard.model.dice import rolls_text
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule
from rulecard.model.statements import Perform, RollCases
from rulecard.model.vocabulary import Action, Declaration, Member, Ruling
from rulecard.publish.site.excerpts import Excerpts


def restated(declaration: Declaration, pack: Pack, excerpts: Excerpts) -> list[str]:
    """Blocks of rule text, the rule's own first. There are none if the pack came without its text."""
    if not excerpts.text_at(declaration.at):
        return []
    return [_without_lost_tags(block, pack) for block in _blocks(declaration, pack, excerpts)]


def _blocks(declaration: Declaration, pack: Pack, excerpts: Excerpts) -> Iterator[str]:
    text = excerpts.text_at(declaration.at)
    match declaration:
        case Ruling():
            readings = "".join(f"\n  # {each.name}: {each.words}" for each in declaration.readings)
            yield f"choose {declaration.name}: {declaration.reading}{readings}"
            return
        case Member():
            yield _under(f"amend list {pack.collections[declaration.collection].plural}", text)
        case Rule(kind="row") if declaration.code:  # its cells are as likely to be changed as its key
            yield from _blocks(pack.tables[declaration.table], pack, excerpts)
            return
        case Rule(kind="row") if declaration.copies:
            yield _under(f"amend deck {declaration.table}", text)
        case Rule(kind="tag") if declaration.code:
            bearer = next((each for each in pack.rules.values() if declaration.name in each.tags), None)
            yield from _blocks(pack.tables[bearer.table], pack, excerpts) if bearer else ()
            return
        case Rule(kind="row"):
            if not excerpts.is_indented(declaration.at):  # it has no text: it stands where a row was removed
                again = f"on draw: roll {declaration.table} instead"
                text = f"{rolls_text(declaration.rolls)} {quoted(declaration.title)}\n  {again}"
            yield _under(f"amend table {declaration.table}", text)
        case _:
            yield text
    yield from map(excerpts.text_at, excerpts.amendments(declaration))
    if isinstance(declaration, Rule) and declaration.kind == "option" and declaration.switched_on:
        yield f"switch on {declaration.name}"
    for action in _rolling_actions(declaration, pack):
        yield f"# Its roll is in this action.\n{excerpts.text_at(action.at)}"
        yield from map(excerpts.text_at, excerpts.amendments(action))
    if isinstance(declaration, Rule) and (twin := pack.rules.get(declaration.twin)):
        own, *rest = _blocks(twin, pack, excerpts)
        yield f"# {declaration.title} works as this rule does, so a change here changes both.\n{own}"
        yield from rest


def _rolling_actions(declaration: Declaration, pack: Pack) -> list[Action]:
    """Those that hold a row's table of results, which a reader of its card would look for in the row."""
    lines = declaration.lines if isinstance(declaration, Rule) and declaration.kind == "row" else ()
    done = (
        pack.actions[name] for name in dict.fromkeys(each.action for each in walk(*lines) if isinstance(each, Perform))
    )
    return [action for action in done if any(isinstance(each, RollCases) for each in action.body)]


def _under(heading: str, text: str) -> str:
    return f"{heading}\n{textwrap.indent(text, '  ')}"


def _without_lost_tags(block: str, pack: Pack) -> str:
    """An overlay may have removed a tag since the text was written."""
    removed = {each.name for each in pack.changes if each.kind == "tag" and each.name not in pack.tags}

    def kept(found: re.Match[str]) -> str:
        tags = re.findall(r"\w+", found[1])
        left = [tag for tag in tags if tag.upper() not in removed]
        return found[0] if left == tags else f"[{' '.join(left)}]"

    return re.sub(r"\[([\w ,]+)\]", kept, block) if removed else block
