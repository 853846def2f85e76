"""Shapes of clause that a rulebook has a shorter way to say. Each is recognised only where it is exactly that."""

from dataclasses import replace

from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.meaning.behaviour import Lines
from rulecard.model.meaning.order import only_refuses
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.rules import BEFORE_ROLL, LIFECYCLE, WATCH
from rulecard.model.types import YES_NO, list_of

_MUTUAL = ("distance", "adjacent", "together", "same_board")


def is_mutual(pack: Pack, node: e.Function | e.NamedValue) -> bool:
    """Whether it asks about two things in a way that is the same whichever comes first."""
    if len(node.arguments) != 2 or pack.meaning.footprints.of(node).rolls:
        return False
    if isinstance(node, e.Function):
        return node.name in _MUTUAL
    meant = pack.meaning.definitions[node.name]
    match meant.otherwise:
        case e.Comparison("is" | "is not", e.FieldOf(field, e.Local(one)), e.FieldOf(same, e.Local(other))):
            return not meant.cases and field == same and {one, other} == {each.name for each in node.arguments}
    return False


def with_ranges(pack: Pack, condition: e.Expression | None) -> e.Expression | None:
    """ "at least 2 and at most 5" as one test, and "at least" the top of a scale as just that."""
    given = e.operands(condition, "and") if condition else []
    tests: list[e.Expression] = []
    for test in (_at_the_top(pack, each) for each in given):
        match tests[-1:], test:
            case [e.Comparison(">=", one, e.Constant(int()) as low)], e.Comparison(
                "<=", other, e.Constant(int()) as high
            ):
                is_a_range = one == other and not pack.meaning.footprints.of(one).rolls
                tests[-1:] = [e.Between(one, low, high, type=YES_NO)] if is_a_range else [tests[-1], test]
            case _:
                tests.append(test)
    return e.all_of(tests) if tests != list(given) else condition


def _at_the_top(pack: Pack, test: e.Expression) -> e.Expression:
    match test:
        case e.Comparison(">=", left, e.Constant(value)) if scale := pack.scales.get(left.type):
            return replace(test, operator="is") if value == scale.values[-1].name else test
    return test


def as_one_test(pack: Pack, node: e.Logic) -> e.IsIn | None:
    """ "it is red or it is blue" as "it is red or blue"."""
    tests = e.operands(node, "or")
    alike = [
        each
        for each in tests
        if isinstance(each, e.Comparison) and each.operator == "is" and isinstance(each.right, e.Constant)
    ]
    if len(alike) < len(tests) or len({each.left for each in alike}) > 1 or pack.meaning.footprints.of(node).rolls:
        return None
    if not all(isinstance(each.right, e.Constant) and isinstance(each.right.value, str) for each in alike):
        return None  # `nothing` may count as 0, but is never in a list
    listed = e.ListOf(tuple(each.right for each in alike), type=list_of(alike[0].left.type))
    return e.IsIn(alike[0].left, listed, type=YES_NO)


def all_tests(pack: Pack, condition: e.Expression) -> list[e.Expression]:
    """Those that must all hold. `where` takes in the rest of a line, so a search may hold some that aren't its own."""
    found: list[e.Expression] = []
    for test in e.operands(condition, "and"):
        if not (isinstance(test, e.Exists) and test.group.where) or pack.meaning.footprints.of(test).rolls:
            found.append(test)
            continue
        inner = e.operands(test.group.where, "and")
        apart = [each for each in inner if not speaks_of(each, test.group.variable)]
        own = e.all_of([each for each in inner if each not in apart])
        found += [replace(test, group=replace(test.group, where=own)), *apart] if apart else [test]
    return found


def speaks_of(node: Node, variable: str) -> bool:
    return any(isinstance(each, e.Local) and each.variable == variable for each in walk(node))


def is_a_plain_ban(pack: Pack, clause: Clause) -> bool:
    """It only refuses, and not by dice, so that twice is no different from once."""
    return only_refuses(clause) and not (clause.once or pack.meaning.footprints.of(clause).rolls)


def undoes_its_condition(clause: Clause) -> bool:
    """Whether it sets a yes/no that its condition needs to the opposite."""
    needed = e.operands(clause.condition, "and") if clause.condition else []
    changes = (each for each in clause.body if isinstance(each, s.Set) and each.target.type == YES_NO)
    return any(
        (each.target if e.constant(each.value) == (False,) else e.Not(each.target, type=YES_NO)) in needed
        for each in changes
        if e.constant(each.value)
    )


def bail_out(clause: Clause) -> tuple[e.Expression | None, Clause]:
    """The condition on which a clause drops its rule before doing anything, and the clause without that."""
    match clause.body:
        case (s.Branch(condition, (s.Ignore(),), ()), _, *_):
            return condition, replace(clause, body=clause.body[1:])
    return None, clause


def early_bail_out(lines: Lines) -> Clause | None:
    """A clause that ignores a rule when it is drawn, on the very condition on which its only other clause bails out."""
    match lines.clauses:
        case [Clause(moment="gain", body=(s.Ignore(),)) as early, Clause(once=True, condition=None) as late]:
            is_derived = not any(each.says or each.bookkeeping for each in (early, late))
            is_on_moment = late.moment not in (*LIFECYCLE, WATCH, BEFORE_ROLL)
            return (
                early
                if is_derived and is_on_moment and early.condition and early.condition == bail_out(late)[0]
                else None
            )
    return None


def refusal_apart(pack: Pack, clause: Clause) -> list[Clause]:
    """A clause that begins with a refusal as two, so that the refusal can be put as "cannot"."""
    match clause.body:
        case (s.Refuse() as refusal, second, *rest) if not isinstance(second, s.Refuse):
            is_plain = not (clause.once or clause.says or clause.bookkeeping) and clause.moment in pack.moments
            if is_plain and not pack.meaning.footprints.of(clause.condition, refusal).rolls:
                return [replace(clause, body=(refusal,)), replace(clause, body=(second, *rest))]
    return [clause]


def opening_roll(pack: Pack, lines: Lines) -> str:
    """The action that a rule starts with, if it is one table of dice results and the rest are repeats."""
    match [each for each in lines.clauses if each.moment != "repeat"]:
        case [Clause(moment="start", body=(s.Perform(action, ()),), says=(), bookkeeping=False)]:
            is_table = [type(each) for each in pack.meaning.actions[action].body] == [s.RollCases]
            tables = [node for node in walk(*lines.clauses) if isinstance(node, s.RollCases)]
            return action if is_table and not tables else ""
    return ""
