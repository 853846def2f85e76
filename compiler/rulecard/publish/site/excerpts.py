"""The rule text and the examples that belong with each rule."""

import textwrap
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from rulecard.game.examples import Result, run_examples
from rulecard.language.syntax.outline import outline, tab_widths
from rulecard.language.syntax.tokens import scan, split_lines
from rulecard.model.diagnostics import Place
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Declaration
from rulecard.model.written_pack import kind_of

MOST_EXAMPLES = 4


class Excerpt(NamedTuple):
    where: str
    text: str


class Worked(NamedTuple):
    title: str
    text: str
    story: list[str]  # what is asked and what happens


class Excerpts:
    def __init__(self, pack: Pack, texts: Mapping[str, str]) -> None:
        self.pack, self.lines = pack, {file: split_lines(text) for file, text in texts.items()}
        self.ends = {(file, first): last for file, text in texts.items() for first, last in _blocks(text, file)}
        self.changes: dict[tuple[str, str], list[Place]] = {}
        for change in pack.changes:
            self.changes.setdefault((change.kind, change.name), []).append(change.at)

    @cached_property
    def results(self) -> dict[str, list[tuple[bool, int, Result]]]:
        pack, found = self.pack, dict[str, list[tuple[bool, int, Result]]]()
        for result in (each for each in run_examples(pack) if each.outcome == "passed"):
            named = {getattr(node, key, "") for node in walk(result.example) for key in _NAMING}
            for name in (result.rules | named) & (pack.rules.keys() | pack.rulings.keys()):
                title = (pack.rules.get(name) or pack.rulings[name]).title
                is_about = name in named or title.lower() in result.example.title.lower()
                found.setdefault(name, []).append((not is_about, len(result.rules), result))
        return found

    def source(self, declaration: Declaration) -> list[Excerpt]:
        """Its own lines, then those of the overlays that changed it, then those of the rule that it works as."""
        twin = self.pack.rules.get(getattr(declaration, "twin", ""))
        places = [declaration.at, *self.amendments(declaration), *([twin.at] if twin else [])]
        found = {Excerpt(f"{at.file}, line {at.line}", self.text_at(at)): None for at in places}
        return [each for each in found if each.text]

    def amendments(self, declaration: Declaration) -> list[Place]:
        """Where overlays have changed it since it was last declared."""
        places = self.changes.get((kind_of(declaration), declaration.name), [])
        declared = [number for number, at in enumerate(places, 1) if at[:2] == declaration.at[:2]]
        return places[max(declared, default=0) :]

    def is_indented(self, at: Place) -> bool:
        return self.lines[at.file][at.line - 1][:1].isspace()

    def examples(self, name: str) -> list[Worked]:
        """Those that name the rule, or else those in which the fewest others act."""
        ranked = sorted(self.results.get(name, ()), key=lambda each: each[:2])[:MOST_EXAMPLES]
        return [self._worked(result) for *_, result in ranked]

    def _worked(self, result: Result) -> Worked:
        own = {step.at for step in result.example.steps}
        story = [line for at, lines in result.steps if at in own for line in lines]
        return Worked(result.example.title, self.text_at(result.example.at), story)

    def text_at(self, at: Place) -> str:
        """The declaration or row that starts here, or ""."""
        last = self.ends.get((at.file, at.line), 0)
        return textwrap.dedent("\n".join(self.lines[at.file][at.line - 1 : last])) if last else ""


_NAMING = ("name", "rule", "option", "ruling")


def _blocks(text: str, file: str) -> list[tuple[int, int]]:
    """The first and last line of each declaration and row."""
    scanned = scan(text, file)
    heads = [each for top in outline(scanned, tab_widths(scanned)[0]) for each in (top, *top.children)]
    return [(head.at.line, max(line.tokens[-1].at.line for line in head.family())) for head in heads]
