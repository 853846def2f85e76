"""Compiles statements into closures. A closure gives None to go on, or how far to unwind."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from rulecard.engine.changes import Changes
from rulecard.engine.effects import Flavour, Instruction, Performed, Revealed
from rulecard.engine.expressions import Code, Expressions
from rulecard.engine.narration import phrases_in, reason
from rulecard.engine.picking import Picker, choose
from rulecard.engine.questions import Option, Refusal
from rulecard.engine.run import Frame
from rulecard.engine.state import REVEALED
from rulecard.engine.values import words_for
from rulecard.model import expressions as e
from rulecard.model import limits
from rulecard.model import statements as s
from rulecard.model import types as t
from rulecard.model.behaviour import settled
from rulecard.model.nodes import walk
from rulecard.model.placeholders import fill
from rulecard.model.records import record
from rulecard.model.rules import Waits
from rulecard.wording.instructions import Instructions
from rulecard.wording.phrases import default_wording

if TYPE_CHECKING:
    from rulecard.engine.program import Program

STOP = "stop"  # leaves the innermost loop or action, or else the clause
DONE = "done"  # leaves the clause


@record
class Statements:
    program: "Program"
    compiler: Expressions
    scripted: bool = False  # each statement stands for a player's request, so watching rules react after it

    def block(self, statements: tuple[s.Statement, ...]) -> Code:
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
        code, settle = self._statement(node), self.program.moments.settle
        if not isinstance(node, s.Set | s.Adjust | s.Remove | s.Discard | s.RollTable | s.Draw):
            return code

        def request(frame: Frame) -> None:
            frame.run.chained = 0
            code(frame)
            settle(frame.run)

        return request

    def _statement(self, node: s.Statement) -> Code:
        compiler, changes, rules = self.compiler, Changes(self.compiler), self.program.lifecycle
        match node:
            case s.Set():
                return changes.set(node)
            case s.Adjust():
                return changes.adjust(node)
            case s.Remove():
                return changes.remove(node)
            case s.Discard():
                return changes.discard(node)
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
            case s.RollCases():
                return self._roll_cases(node)
            case s.RollTable(table):
                return lambda frame: _bring(
                    frame, node, lambda terms: rules.roll_table(frame.run, table, terms, frame.actor)
                )
            case s.Draw():
                row = compiler.compile(node.rule)
                return lambda frame: _bring(
                    frame, node, lambda terms: rules.draw(frame.run, row(frame), terms, frame.actor)
                )
            case s.Signal():
                return self._signal(node)
            case s.Perform():
                return self._perform(node)
            case s.Refuse():
                return partial(_refuse, node.condition, compiler.compile(node.condition))
            case s.Reveal():
                return partial(_reveal, node.thing.type, compiler.compile(node.thing))
            case s.Say():
                return partial(
                    _say, node, {name.name: (compiler.compile(name), name.type) for name in node.placeholders}
                )
            case s.Control("ignore" | "end" as verb):
                return lambda frame: (rules.ignore if verb == "ignore" else rules.end)(frame) or DONE
            case s.Control("stop"):
                return lambda _: STOP
        return lambda frame: frame.tell_of_dice(": nothing happens")

    def _loop(self, node: s.Loop) -> Code:
        picker, body = Picker(self.compiler, node.selection), self.block(node.body)
        variable, kind = node.selection.group.variable, picker.kind
        size = size_of(node.body)
        can_be_told = _only_marks_the_item(node.body, variable)

        def tell(frame: Frame, amount: int) -> None:
            count = str(amount) if node.selection.amount else ""
            text = frame.words(lambda: Instructions(phrases_in(frame)).loop(node, count))
            frame.emit(Instruction(frame.cause(), text), detail=True)

        def loop(frame: Frame) -> str | None:
            run = frame.run
            items, positions, unsure, anonymous = picker.pick(frame, True, can_be_told)
            if not (positions or unsure):
                return None
            run.count(len(positions) * size)
            if unsure or (anonymous and positions):
                tell(frame, unsure or len(positions))
            outer = frame.locals, frame.item, frame.dice, run.folded
            if anonymous:
                run.folded = []
            unwind = None
            for position in positions:
                frame.locals = {**outer[0], variable: items[position]}
                if not (frame.silent or run.keeper(items[position])):
                    frame.item = partial(words_for, run, items[position], kind)
                unwind = body(frame)
                if run.unclaimed:
                    frame.tell_of_dice()
                frame.item = outer[1]
                frame.dice = outer[2] if len(positions) > 1 else frame.dice
                if unwind:
                    break
            frame.locals, frame.item, _, run.folded = outer
            return DONE if unwind == DONE else None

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
            return DONE if unwind == DONE else None

        return plain_loop if self.scripted and picker.takes_all else loop

    def _offer(self, node: s.Offer) -> Code:
        player, body = self.compiler.compile(node.to or e.Nothing()), self.block(node.body)

        def offer(frame: Frame) -> object:
            words = Instructions(phrases_in(frame)).inline(node.body) if frame.run.narrate else ""
            declined = choose(
                frame, f"{words}?", (Option(True, "yes"), Option(False, "no")), player(frame) or frame.actor
            )
            return None if declined else body(frame)

        return offer

    def _roll_cases(self, node: s.RollCases) -> Code:
        dice = self.compiler.told_apart(node.dice, [span.low for case in node.cases for span in case.rolls])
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
        happen, settle = self.program.moment(node.moment), self.program.moments.settle if self.scripted else None
        name, all_fixed = node.moment, all(self.compiler.fixed(each.value) for each in node.arguments)
        usual = self.program.moments.if_idle(name)
        may_skip = then is None and all_fixed and usual is not None

        def signal(frame: Frame) -> object:
            run = frame.run
            if may_skip and name not in run.awaited:
                return None
            data = given(frame)
            if run.unclaimed:
                frame.tell_of_dice()
            data = happen(run, data, frame.actor) if usual is None or name in run.awaited else usual | data
            if settle and run.stirred:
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

    def action(self, name: str) -> Code:
        return self.block(settled(self.program.pack, self.program.pack.actions[name]).body)

    def _perform(self, node: s.Perform) -> Code:
        pack = self.program.pack
        action, body = pack.actions[node.action], self.program.action(node.action, self.scripted)
        given = self.compiler.arguments(node.arguments)
        template = action.says.text if action.says else default_wording(action)
        kinds = {each.name: each.type for each in action.parameters}

        size = size_of(action.body)

        def perform(frame: Frame) -> str | None:
            frame.run.count(size)
            outer, inner = frame.locals, given(frame)
            if "this" in outer:
                inner["this"] = outer["this"]
            if action.says and frame.run.folded is None and not frame.silent:
                unwind = perform_in_words(frame, inner)
            else:
                frame.locals = inner
                unwind = body(frame)
            frame.locals = outer
            return DONE if unwind == DONE else None

        def perform_in_words(frame: Frame, values: dict[str, t.Value]) -> object:
            run = frame.run
            words = {name: words_for(run, values[name], kind) for name, kind in kinds.items() if run.narrate}
            text = frame.words(lambda: phrases_in(frame).says(action, template, words))
            cause, position = frame.cause(*values.values()), len(run.effects)
            # A titled action is printed in full, so its changes are told one by one.
            run.folded = None if action.title else []
            frame.locals = values
            unwind = body(frame)
            if run.folded != []:  # one that changed nothing itself leaves the telling to the rules
                run.effects.insert(position, Performed(cause, text, action.name, tuple(run.folded or ())))
            run.folded = None
            return unwind

        def perform_in_script(frame: Frame) -> str | None:
            run, outer = frame.run, frame.locals
            run.operations += size
            if run.operations > limits.OPERATIONS:
                run.count(0)
            frame.locals = given(frame) if kinds else {}
            unwind = body(frame)
            frame.locals = outer
            return DONE if unwind == DONE else None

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


def size_of(body: tuple[s.Statement, ...]) -> int:
    """The most operations that one pass takes, apart from what its loops, actions and moments count themselves."""
    return sum(isinstance(each, s.Statement) for each in walk(*body))


def _only_marks_the_item(body: tuple[s.Statement, ...], variable: str) -> bool:
    """Whether the player can be told the whole loop in one sentence, and the game lose nothing by it."""

    def of_item(target: e.Expression) -> bool:
        owner = target.owner if isinstance(target, e.FieldOf) else target
        return isinstance(owner, e.Name) and owner.owner == variable

    marks = all(isinstance(each, s.Set | s.Adjust) and of_item(each.target) for each in body)
    reads = (
        each.value if isinstance(each, s.Set) else each.amount for each in body if isinstance(each, s.Set | s.Adjust)
    )
    return marks and not any(isinstance(node, e.Dice) for node in walk(*reads))


def _bring(frame: Frame, node: s.RollTable | s.Draw, bring: Callable[[s.Terms | None], None]) -> str | None:
    frame.tell_of_dice()
    if not (node.instead and frame.arrival):
        bring(node.terms)
        return None
    frame.arrival.diverted = True
    # Terms are passed on, unless the next table has its own say on waiting.
    table = frame.run.pack.tables[node.table] if isinstance(node, s.RollTable) else None
    has_own = table and any(isinstance(line, Waits) for line in walk(*table.lines))
    bring(node.terms or (None if has_own else frame.arrival.terms))
    return DONE


def _refuse(condition: e.Expression, holds: Code, frame: Frame) -> None:
    if holds(frame):
        title = f"{frame.rule.title}: not" if frame.rule else "Not"
        raise Refusal(
            "refused", f"{title} allowed, because {reason(frame, condition)}.", frame.rule.name if frame.rule else ""
        )


def _reveal(kind: str, thing: Code, frame: Frame) -> None:
    run, secret = frame.run, thing(frame)
    if run.keeper(secret):
        run.write(f"{secret}.{REVEALED}", True)
        run.saw_secret = True
        frame.emit(Revealed(frame.cause(), frame.words(lambda: f"{words_for(run, secret, kind)} is revealed"), secret))


def _say(node: s.Say, placeholders: dict[str, tuple[Code, str]], frame: Frame) -> None:
    values: dict[str, t.Value] = {name: code(frame) for name, (code, _) in placeholders.items()}
    text = frame.words(lambda: fill(node.text, lambda name: words_for(frame.run, values[name], placeholders[name][1])))
    frame.emit((Instruction if node.verb == "tell" else Flavour)(frame.cause(*values.values()), text))
