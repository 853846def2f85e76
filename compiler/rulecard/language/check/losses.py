"""Warns where the clauses of an amendment replace more, or less, than their author is likely to mean."""

from collections.abc import Iterator

from rulecard.language.check.amend import replaces
from rulecard.language.check.changes import Readings, as_chosen
from rulecard.language.syntax.tree import Amend, RemoveClause
from rulecard.model import statements as s
from rulecard.model.diagnostics import Diagnostic
from rulecard.model.nodes import walk
from rulecard.model.rules import Clause
from rulecard.model.vocabulary import Declaration


def unmeant_replacements(old: Declaration, amend: Amend, readings: Readings) -> Iterator[Diagnostic]:
    if new := [each for each in walk(*amend.lines) if isinstance(each, Clause)]:
        yield from _lost_clauses([each for each in as_chosen(old, readings) if isinstance(each, Clause)], new, amend)
        yield from _half_changed([each for each in walk(old) if isinstance(each, Clause)], new, amend)


def _lost_clauses(clauses: list[Clause], new: list[Clause], amend: Amend) -> Iterator[Diagnostic]:
    """A new clause that is a changed copy of one old clause also takes the place of any others on its moment."""
    removals = [each for each in amend.edits if isinstance(each, RemoveClause)]
    done = set().union(*map(_deeds, new))
    for clause in new:
        replaced = [
            each for each in clauses if replaces(clause, each) and not any(replaces(one, each) for one in removals)
        ]
        lost = [each for each in replaced if done.isdisjoint(_deeds(each))]
        are_fewer = sum(each.moment == clause.moment for each in new) < len(replaced)
        if are_fewer and 0 < len(lost) < len(replaced):
            message = f"`{amend.name}` has {len(replaced)} such clauses, and this takes the place of them all."
            where = f"{clause.moment} during {clause.stage}" if clause.stage else clause.moment
            hint = f"Copy each one that should stay. If the rest are meant to go, add the line `remove on {where}`."
            yield Diagnostic("lost-clause", message, clause.at, hint, "warning", ((lost[0].at, "this one is lost"),))
            return


def _half_changed(clauses: list[Clause], new: list[Clause], amend: Amend) -> Iterator[Diagnostic]:
    """A clause that only did an action is replaced, while another clause goes on doing that action."""
    kept = [each for each in clauses if not any(replaces(one, each) for one in new)]
    for clause, replaced in ((one, each) for one in new for each in clauses if replaces(one, each)):
        match replaced.body:
            case (s.Perform(action, ()),) if action not in _deeds(clause):
                if other := next((each for each in kept if action in _deeds(each)), None):
                    message = f"`{amend.name}` still does `{action}` in another clause, which this leaves as it is."
                    hint = f"To change both, put these lines under `amend action {action}` instead."
                    yield Diagnostic(
                        "easily-misread", message, clause.at, hint, "warning", ((other.at, "that clause"),)
                    )


def _deeds(clause: Clause) -> set[object]:
    """What it changes or brings about, however and whenever."""
    found: set[object] = set()
    for node in walk(*clause.body):
        match node:
            case s.Set(target) | s.Adjust(_, target) | s.Discard(target):
                found.add(target)
            case s.Perform(name) | s.Signal(name):
                found.add(name)
            case s.Refuse() | s.Reveal() | s.Remove() | s.RollTable() | s.Draw() | s.Say() | s.Control():
                found.add(type(node))
    return found
