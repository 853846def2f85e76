"""Compiles statements into closures."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, assert_never

from rulecard.engine import decks, drawing, lifecycle, moments
from rulecard.engine.changes import compile_change
from rulecard.engine.effects import Chosen, Flavour, Instruction, Performed, Revealed
from rulecard.engine.expressions import Expressions
from rulecard.engine.notes import (
    ActionDone,
    CourseTaken,
    CourseWanted,
    Forbidden,
    LoopLeft,
    MomentLeft,
    Named,
    Offered,
    Said,
    SecretShown,
)
from rulecard.engine.noting import glance, show_dice, shown
from rulecard.engine.picking import Picker, choose
from rulecard.engine.questions import Option, Refusal
from rulecard.engine.run import Came, Code, Frame
from rulecard.engine.watching import settle
from rulecard.model import limits
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.nodes import walk
from rulecard.model.placeholders import names_in
from rulecard.model.statements import Terms

_YES_OR_NO = (Option(True, ""), Option(False, ""))


class Statements:
    def __init__(self, compiler: Expressions, scripted: bool = False) -> None:
        """In a script, each statement stands for a player's request, so watching rules react after it."""
        self.compiler, self.pack, self.scripted = compiler, compiler.pack, scripted
        self._actions: dict[str, Code] = {}
        self._moments: dict[str, moments.Happen] = {}

    def moment(self, name: str) -> moments.Happen:
        if name not in self._moments:
            self._moments[name] = moments.compile_moment(self.pack, name, self.compiler.compile)
        return self._moments[name]

    def block(self, statements: s.Block) -> Code:
        steps = [(each.at, self._request(each) if self.scripted else self._statement(each)) for each in statements]
        if not steps:
            return lambda _: None
        if self.scripted:  # a script makes no effects, so the line in hand need not be noted
            return _in_turn([step for _, step in steps])

        def run_block(frame: Frame) -> Any:
            for frame.at, step in steps:
                if unwind := step(frame):
                    return unwind
            return None

        return run_block

    def _request(self, node: s.Statement) -> Code:
        code = self._statement(node)
        if not isinstance(node, s.Change | s.RollTable | s.Draw | s.Shuffle | s.MoveCard):
            return code

        def request(frame: Frame) -> None:
            frame.run.chained = 0
            code(frame)
            settle(frame.run)

        return request

    def _statement(self, node: s.Statement) -> Code:
        compiler = self.compiler
        match node:
            case s.Set() | s.Adjust() | s.Append() | s.Discard() | s.Remove():
                return compile_change(compiler, node)
            case s.Let(name, value):
                code = compiler.compile(value)
                return lambda frame: frame.locals.__setitem__(name, code(frame))
            case s.Branch():
                condition, then, otherwise = (
                    compiler.compile(node.condition),
                    self.block(node.then),
                    self.block(node.otherwise),
                )
                if not node.otherwise:
                    return lambda frame: then(frame) if condition(frame) else None
                return lambda frame: then(frame) if condition(frame) else otherwise(frame)
            case s.Loop():
                return self._loop(node)
            case s.Offer():
                return self._offer(node)
            case s.Decide():
                return self._decide(node)
            case s.RollCases():
                return self._roll_cases(node)
            case s.RollTable(table):
                return lambda frame: bring_row(
                    frame, node, lambda terms: drawing.roll_table(frame.run, table, terms, frame.actor)
                )
            case s.Draw():
                row = compiler.compile(node.rule)
                return lambda frame: bring_row(
                    frame, node, lambda terms: drawing.draw(frame.run, row(frame), terms, frame.actor)
                )
            case s.Shuffle(deck):
                return lambda frame: decks.shuffle(frame, deck)
            case s.MoveCard(_, whither):
                card = compiler.compile(node.card)
                return lambda frame: decks.move(frame, card(frame), whither)
            case s.Signal():
                return self._signal(node)
            case s.Perform():
                return self._perform(node)
            case s.Refuse():
                return partial(_refuse, node.condition, compiler.compile(node.condition))
            case s.Reveal():
                return partial(_reveal, node.thing.type, compiler.compile(node.thing))
            case s.Say():
                return partial(_say, node, compiler.arguments(node.placeholders))
            case s.Ignore() | s.End():
                finish = lifecycle.ignore if isinstance(node, s.Ignore) else lifecycle.end
                return lambda frame: finish(frame) or "clause"
            case s.Stop(leaves):
                return lambda _: leaves
            case s.NothingHappens():
                return partial(show_dice, nothing_happens=True)
            case _:
                assert_never(node)

    def _loop(self, node: s.Loop) -> Code:
        picker, body = Picker(self.compiler.compile, node.selection), self.block(node.body)
        variable, kind = node.selection.group.variable, picker.kind
        size = size_of(node.body)
        can_be_told = _only_marks_the_item(node.body, variable)

        def tell(frame: Frame, amount: int) -> None:
            note = LoopLeft(node, amount, glance(frame, [node])) if frame.run.narrate else None
            frame.emit(Instruction(frame.cause(), "", note=note), detail=True)

        def loop(frame: Frame) -> str | None:
            run = frame.run
            items, positions, unsure, only_counted = picker.pick(frame, True, can_be_told)
            if not (positions or unsure):
                return None
            run.count(len(positions) * size)
            if unsure or (only_counted and positions):
                tell(frame, unsure or len(positions))
            outer = frame.locals, frame.item, frame.dice, run.details
            if only_counted:
                run.details = []
            unwind = None
            for position in positions:
                frame.locals = {**outer[0], variable: items[position]}
                if not (frame.silent or run.keeper(items[position])):
                    frame.item = items[position], kind
                unwind = body(frame)
                if run.unclaimed:
                    show_dice(frame)
                frame.item = outer[1]
                frame.dice = outer[2] if len(positions) > 1 else frame.dice
                if unwind:
                    break
            frame.locals, frame.item, _, run.details = outer
            return None if unwind == "loop" else unwind

        def plain_loop(frame: Frame) -> str | None:
            """Over a whole list, in a script: nothing is picked, and nothing is told."""
            if not (items := picker.items.source(frame)):
                return None
            frame.run.count(len(items) * size)
            outer, unwind = frame.locals, None
            for item in items:
                frame.locals = {**outer, variable: item}
                if unwind := body(frame):
                    break
            frame.locals = outer
            return None if unwind == "loop" else unwind

        return plain_loop if self.scripted and picker.takes_all else loop

    def _offer(self, node: s.Offer) -> Code:
        player, body = self.compiler.compile(node.to) if node.to else None, self.block(node.body)

        otherwise = self.block(node.otherwise)

        def offer(frame: Frame) -> object:
            def note() -> Offered:
                table = frame.arrival.subject.name if frame.arrival and frame.arrival.subject.what == "roll" else ""
                return Offered(node.body, glance(frame, (*node.body, *node.otherwise)), node.otherwise, table)

            chooser = (player(frame) if player else None) or frame.actor
            return otherwise(frame) if choose(frame, note, _YES_OR_NO, chooser) else body(frame)

        return offer

    def _decide(self, node: s.Decide) -> Code:
        player = self.compiler.compile(node.chooser) if node.chooser else None
        tests = [
            (each, self.compiler.compile(each.condition) if each.condition else None) for each in node.alternatives
        ]
        bodies = {each.label: self.block(each.body) for each in node.alternatives}

        def decide(frame: Frame) -> object:
            if not (open_ones := tuple(each for each, holds in tests if holds is None or holds(frame))):
                return None
            taken, is_free = open_ones[0], len(open_ones) > 1
            if is_free:
                chooser = (player(frame) if player else None) or frame.actor
                options = tuple(Option(each.label, "") for each in open_ones)
                taken = open_ones[choose(frame, lambda: CourseWanted(open_ones, glance(frame, ())), options, chooser)]
            frame.emit(Chosen(frame.cause(), "", taken.label, note=CourseTaken(is_free) if frame.run.narrate else None))
            return bodies[taken.label](frame)

        return decide

    def _roll_cases(self, node: s.RollCases) -> Code:
        dice = self.compiler.in_ranges(node.dice, [span.low for case in node.cases for span in case.rolls])
        by_low = {
            -inf if span.low is None else span.low: body
            for case in node.cases
            for body in [self.block(case.body)]
            for span in case.rolls
        }
        lows = sorted(by_low)
        bodies = [by_low[low] for low in lows]

        def roll_cases(frame: Frame) -> object:
            result = dice(frame) or 0
            return bodies[bisect_right(lows, result) - 1](frame)

        return roll_cases

    def _signal(self, node: s.Signal) -> Code:
        given, then = self.compiler.arguments(node.arguments), self.block(node.then) if node.then else None
        happen, scripted = self.moment(node.moment), self.scripted
        name, all_fixed = node.moment, all(self.compiler.fixed(each.value) for each in node.arguments)
        usual = moments.fields_if_idle(self.pack, name)
        is_told = not (scripted or then) and self.pack.meaning.is_left_to_the_player(name)
        may_skip = then is None and all_fixed and usual is not None and not is_told
        named = {each.name for each in node.arguments}
        lists = (each for each in self.pack.moments[name].fields if each.counted_by and each.name in named)
        counts = [(each.counted_by, each.name) for each in lists if each.counted_by not in named]

        def signal(frame: Frame) -> object:
            run = frame.run
            if may_skip and name not in run.awaited:
                return None
            data = given(frame)
            for count, listed in counts:
                data = data | {count: len(items) if isinstance(items := data[listed], tuple) else 0}
            if is_told and frame.rule and run.details is None:
                note = MomentLeft(node, glance(frame, [node])) if run.narrate else None
                frame.emit(Instruction(frame.cause(*data.values()), "", note=note))
            if run.unclaimed:
                show_dice(frame)
            data = happen(run, data, frame.actor) if usual is None or name in run.awaited else usual | data
            if scripted and run.dirty:
                run.chained = 0
                settle(run)
            if then is None:
                return None
            outer = frame.data, frame.locals
            frame.data, frame.locals = data, {**frame.locals}
            unwind = then(frame)
            frame.data, frame.locals = outer
            return unwind

        return signal

    def _perform(self, node: s.Perform) -> Code:
        action, statements = self.pack.actions[node.action], self.pack.meaning.actions[node.action].body
        if action.name not in self._actions:
            self._actions[action.name] = self.block(statements)
        body, given, size = self._actions[action.name], self.compiler.arguments(node.arguments), size_of(statements)
        kinds = {each.name: each.type for each in action.parameters}
        placeholders = names_in(action.says.text) if action.says else []

        def perform(frame: Frame) -> str | None:
            frame.run.count(size)
            outer, inner = frame.locals, given(frame)
            if e.THIS in outer:
                inner[e.THIS] = outer[e.THIS]
            if action.says and frame.run.details is None and not frame.silent:
                unwind = perform_in_words(frame, inner)
            else:
                frame.locals = inner
                unwind = body(frame)
            frame.locals = outer
            return None if unwind == "action" else unwind

        def perform_in_words(frame: Frame, values: dict[str, t.Value]) -> Any:
            run = frame.run
            note = None
            if run.narrate:
                named = tuple((name, Named(shown(run, values[name]), kind)) for name, kind in kinds.items())
                note = ActionDone(named, glance(frame, (), placeholders))
            cause, position = frame.cause(*values.values()), len(run.effects)
            # A titled action is printed in full, so its changes are told one by one.
            run.details = None if action.title else []
            frame.locals = values
            unwind = body(frame)
            if run.details != []:  # one that changed nothing itself leaves the telling to the rules
                run.effects.insert(position, Performed(cause, "", action.name, tuple(run.details or ()), note=note))
            run.details = None
            return unwind

        def perform_in_script(frame: Frame) -> str | None:
            run, outer = frame.run, frame.locals
            run.operations += size
            if run.operations > limits.OPERATIONS:
                run.count(0)
            frame.locals = given(frame) if kinds else {}
            unwind = body(frame)
            frame.locals = outer
            return None if unwind == "action" else unwind

        return perform_in_script if self.scripted else perform


def _in_turn(steps: list[Code]) -> Code:
    match steps:
        case [only]:
            return only
        case [first, second]:
            return lambda frame: first(frame) or second(frame)
        case [first, second, third]:
            return lambda frame: first(frame) or second(frame) or third(frame)

    def in_turn(frame: Frame) -> Any:
        for step in steps:
            if unwind := step(frame):
                return unwind
        return None

    return in_turn


def size_of(body: s.Block) -> int:
    """The most operations that one pass takes, apart from what its loops, actions and moments count themselves."""
    return sum(isinstance(each, s.Statement) for each in walk(*body))


def _only_marks_the_item(body: s.Block, variable: str) -> bool:
    """Whether the player can be told the whole loop in one sentence, and the game lose nothing by it."""

    def of_item(target: e.Expression) -> bool:
        owner = target.owner if isinstance(target, e.FieldOf) else target
        return isinstance(owner, e.Local) and owner.variable == variable

    marks = all(isinstance(each, s.Set | s.Adjust | s.Append) and of_item(each.target) for each in body)
    return marks and not any(isinstance(node, e.Rolling) for node in walk(*body))


def bring_row(frame: Frame, node: s.RollTable | s.Draw, bring: Callable[[Terms | None], Came | None]) -> str | None:
    show_dice(frame)
    if not (node.instead and frame.arrival):
        bring(node.terms)
        return None
    frame.arrival.diverted = True
    # Terms are passed on, unless the next table has its own say on waiting.
    has_own = isinstance(node, s.RollTable) and node.table in frame.run.pack.meaning.tables_that_set_waiting
    frame.arrival.instead = bring(node.terms or (None if has_own else frame.arrival.terms))
    return "clause"


def _refuse(condition: e.Expression, holds: Code, frame: Frame) -> None:
    if holds(frame):
        raise Refusal("refused", "", frame.rule_name, Forbidden(condition, glance(frame, [condition])))


def _reveal(kind: str, thing: Code, frame: Frame) -> None:
    run, secret = frame.run, thing(frame)
    if run.keeper(secret):
        run.put_thing(secret, run.things[secret]._replace(revealed=True))
        run.saw_secret = True
        note = SecretShown(Named(shown(run, secret), kind)) if run.narrate else None
        frame.emit(Revealed(frame.cause(), "", secret, note=note))


def _say(node: s.Say, given: Callable[[Frame], dict[str, t.Value]], frame: Frame) -> None:
    run, values, note = frame.run, given(frame), None
    if run.narrate:
        named = ((each.name, Named(shown(run, values[each.name]), each.value.type)) for each in node.placeholders)
        note = Said(node.text, tuple(named))
    frame.emit((Instruction if node.verb == "tell" else Flavour)(frame.cause(*values.values()), "", note=note))
