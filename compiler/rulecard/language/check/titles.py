"""Finds the name that was meant where a title was typed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rulecard.language.syntax.tokens import as_name
from rulecard.model.diagnostics import Diagnostic, Place, listed
from rulecard.model.rules import Table
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import WrittenPack


def names_by_title(declarations: Iterable[Declaration]) -> dict[str, list[str]]:
    """Each title is spelt as a name would be."""
    found: dict[str, list[str]] = {}
    for declaration in declarations:
        for each in (declaration, *(declaration.rows if isinstance(declaration, Table) else ())):
            if title := getattr(each, "title", ""):
                found.setdefault(as_name(title), []).append(each.name)
    return found


def title_hint(names: Iterable[str]) -> str:
    """Empty if no name has the title."""
    shown = [f"`{name}`" for name in dict.fromkeys(names)][:6]
    return f"That is its title. Its name is {listed(shown, 'or')}." if shown else ""


def with_names(diagnostics: list[Diagnostic], typed: Mapping[Place, str], pack: WrittenPack) -> list[Diagnostic]:
    """The parser can only guess the name behind a title. `typed` has its guesses, which the pack may know better."""
    names = names_by_title(pack.declarations) if typed else {}
    return [replace(each, hint=title_hint(names.get(typed.get(each.at, ""), ())) or each.hint) for each in diagnostics]
