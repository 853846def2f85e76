"""Why something happened: its dice, its clause, its source line and the rulings behind it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from rulecard.game.journal.entries import Told, dice_words
from rulecard.game.telling import Line
from rulecard.language.syntax.tokens import split_lines
from rulecard.model.checked.rules import Clause
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule
from rulecard.model.uses import used_declarations
from rulecard.wording.entries import entry_of, tag_title
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.plain import plain_lines, under
from rulecard.wording.rules import clause_text
from rulecard.wording.view import view_of


@dataclass(frozen=True)
class Why:
    """The answers to `why`: the rule, clause, dice and rulings behind an effect."""

    pack: Pack
    sources: Mapping[str, str]

    def effects(self, effects: Iterable[Told]) -> Iterator[Line]:
        for name, group in groupby(effects, lambda told: told["rule"]):
            rule, said = self.pack.rules.get(name), set[Line]()
            for told in group:
                yield Line("heading", told["text"].partition(". ")[0].removesuffix(".") + ".")
                for line in self._grounds(rule, told):
                    if line not in said:
                        yield line
                    said.add(line)
            if rule:
                yield from self._rulings(rule)

    def rule(self, rule: Rule) -> Iterator[Line]:
        entry = entry_of(self.pack, rule)
        yield Line("heading", Lexicon(self.pack).rule(rule.name))
        yield from (Line("flavour", text) for text in (entry.flavour,) if text)
        terms = (each for term in entry.terms for each in under(f"{term.title}:", term.paragraphs))
        yield from (Line("plain", text) for text in plain_lines([*entry.paragraphs, *terms]))
        yield from (
            Line("note", text) for text in plain_lines(under("Exact wording:", entry.exact) if entry.exact else ())
        )
        yield from (Line("note", text) for text in entry.notes)
        yield from (Line("note", f"{tag}: {tag_title(self.pack, tag)}.") for tag in entry.tags)
        yield from self._source(rule.at.file, rule.at.line)
        yield from self._rulings(rule)

    def _grounds(self, rule: Rule | None, told: Told) -> Iterator[Line]:
        if told["dice"]:
            yield Line("plain", f"Dice: {dice_words(told['dice'])}")
        if rule and (clause := self._clause(rule, told["file"], told["line"])):
            words = clause_text(view_of(self.pack, exact=True), self.pack.meaning.behaviour(rule.name), clause)
            yield from (Line("plain", text) for text in plain_lines(under(f"Clause of {rule.title}:", words)))
        yield from self._source(told["file"], told["line"])

    def _clause(self, rule: Rule, file: str, line: int) -> Clause | None:
        """The clause that has this line in it or, failing that, in a named action that it performs."""

        def has_line(*nodes: Node) -> bool:
            return any(each.at[:2] == (file, line) for each in walk(*nodes))

        def actions(clause: Clause) -> list[Node]:
            return [
                self.pack.meaning.actions[name]
                for kind, name in used_declarations(self.pack, clause)
                if kind == "action"
            ]

        clauses = self.pack.meaning.behaviour(rule.name).clauses
        found = [each for each in clauses if has_line(each)] or [each for each in clauses if has_line(*actions(each))]
        return found[0] if found else None

    def _source(self, file: str, line: int) -> Iterator[Line]:
        text = "".join(split_lines(self.sources.get(file, ""))[line - 1 : line]).strip()
        if line:
            yield Line("note", f"{file}:{line}: {text}" if text else f"{file}:{line}")

    def _rulings(self, rule: Rule) -> Iterator[Line]:
        shared = (self.pack.tables[rule.table],) if rule.table else ()
        used = (each for node in (rule, *shared) for each in used_declarations(self.pack, node))
        for name in dict.fromkeys(name for kind, name in used if kind == "ruling"):
            if self.pack.is_stale(ruling := self.pack.rulings[name]):
                continue
            reading = next(each.words for each in ruling.readings if each.name == ruling.reading)
            reason = ruling.reason if ruling.reading == ruling.default else "This is a house rule."
            yield Line("plain", f"Ruling: {ruling.title}{'' if ruling.title.endswith('?') else ':'} {reading} {reason}")
