"""Changes single lines of a declaration, as `amend` asks."""

from dataclasses import replace
from functools import reduce

from rulecard.language.check.changes import Readings, with_changes
from rulecard.language.check.retyping import with_old_words
from rulecard.language.check.sequences import with_step
from rulecard.language.syntax.tree import Amend, PutStep, RemoveClause, RemoveWords
from rulecard.model.diagnostics import Mistake, suggest
from rulecard.model.nodes import Node, rewrite_all, walk
from rulecard.model.rules import Acts, Clause, Prose, Remembers, Rule, RuleLine, Under, WorksAs
from rulecard.model.sequences import SequenceOfPlay
from rulecard.model.vocabulary import Action, Declaration, Definition, Moment, Scale, Term, Thing


def amended(old: Declaration, amend: Amend, readings: Readings) -> Declaration:
    """For all but tables and lists."""
    match old:
        case Rule():
            lines, tags = amended_lines(old.lines, amend, readings), old.tags if amend.tags is None else amend.tags
            template = "" if amend.title else old.template
            return replace(old, title=amend.title or old.title, template=template, tags=tags, lines=lines)
        case SequenceOfPlay():
            [sequence] = with_changes((replace(old, title=amend.title or old.title),), amend, readings)
            return reduce(with_step, (each for each in amend.edits if isinstance(each, PutStep)), sequence)
        case Scale():
            return replace(old, values=_amended_terms(old.values, amend.terms))
        case Thing() | Moment():
            return replace(old, fields=tuple({each.name: each for each in (*old.fields, *amend.fields)}.values()))
    assert isinstance(old, Definition | Action)
    [part] = with_changes((old,), amend, readings)
    part = replace(
        part, title=amend.title or old.title, says=amend.says or part.says, in_full=amend.in_full or part.in_full
    )
    if isinstance(part, Action):
        if amend.body:  # the old words were for the old statements
            return replace(part, body=amend.body, says=amend.says, in_full=amend.in_full, bookkeeping=False)
        return part
    if not amend.cases:
        return part
    # New cases are tried first. One with no `if` takes the place of the last.
    *special, usual = amend.cases
    if usual.condition:
        return replace(part, cases=(*amend.cases, *part.cases))
    return replace(part, cases=(*special, *part.cases[:-1], usual))


def _amended_terms(old: tuple[Term, ...], new: tuple[Term, ...]) -> tuple[Term, ...]:
    """A new value goes after the one that it is written after, or else before the next old one, or else last."""
    terms, names = list(old), [each.name for each in old]
    place = next((names.index(each.name) for each in new if each.name in names), len(names))
    for term in new:
        if term.name in names:
            place = names.index(term.name)
            terms[place] = replace(terms[place], words=term.words or terms[place].words)
        else:
            terms.insert(place, term)
            names.insert(place, term.name)
        place += 1
    return tuple(terms)


def amended_lines(lines: tuple[RuleLine, ...], amend: Amend, readings: Readings) -> tuple[RuleLine, ...]:
    """Each new line takes the place of the old lines of its kind: a clause, of those on the same moment."""
    name, lines = amend.name, with_changes(lines, amend, readings, _borrowed(lines))
    kinds = {each.kind for each in amend.edits if isinstance(each, RemoveWords)}
    unworded = [Prose("says", "")] if "says" in kinds else []
    unworded += [Prose("note", ""), Prose("text", "")] if "note" in kinds else []
    removals = [each for each in amend.edits if isinstance(each, RemoveClause)]
    clauses = [each for each in walk(*lines) if isinstance(each, Clause)]
    for removal in removals:
        if not any(replaces(removal, clause) for clause in clauses):
            moments = dict.fromkeys(clause.moment for clause in clauses if clause.moment)
            hint = suggest(removal.moment, moments, _borrowed(lines)) or "Take this line out."
            raise Mistake("unknown-name", f"`{name}` has no such clause on `{removal.moment}`.", removal.at, hint)
    replacing = [*removals, *unworded, *(each for each in walk(*amend.lines) if isinstance(each, RuleLine))]
    new = tuple(
        with_old_words(_in_old_stage(line, clauses), [each for each in clauses if replaces(line, each)])
        for line in amend.lines
    )
    found: list[RuleLine] = []
    for line in lines:  # a new clause is printed where the old one was
        heirs = [each for each in new if isinstance(each, Clause) and replaces(each, line)]
        new = tuple(each for each in new if not any(each is heir for heir in heirs))
        found += (
            *heirs,
            *rewrite_all((line,), lambda node: () if any(replaces(each, node) for each in replacing) else node),
        )
    return (*found, *new)


def _borrowed(lines: tuple[RuleLine, ...]) -> str:
    twin = next((line.rule for line in lines if isinstance(line, WorksAs)), "")
    return f"It works as `{twin}`, so write `amend rule {twin}`." if twin else ""


def replaces(new: RuleLine | RemoveClause, old: Node) -> bool:
    match new, old:
        case Clause() | RemoveClause(), Clause():
            assert isinstance(new, Clause | RemoveClause) and isinstance(old, Clause)
            return new.moment == old.moment and new.stage in ("", old.stage)
        case Prose(kind), Prose(other):
            return kind == other or {kind, other} == {"says", "bookkeeping"}
        case Acts(_, rules), Acts(_, others):
            return rules == others
        case Remembers(field), Remembers(other_field):
            return field.name == other_field.name
    return type(new) is type(old) and not isinstance(new, Under)


def _in_old_stage(line: RuleLine, clauses: list[Clause]) -> RuleLine:
    """A clause that names no stage keeps the place in the order that the old one had."""
    if isinstance(line, Clause) and not line.stage:
        return replace(line, stage=next((old.stage for old in clauses if old.moment == line.moment), ""))
    return line
