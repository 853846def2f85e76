"""Compiles statements into Python."""

from bisect import bisect_right
from collections.abc import Callable
from math import inf
from typing import Any, NoReturn, assert_never

from rulecard.engine import decks, drawing, lifecycle, moments
from rulecard.engine.changes import compile_change
from rulecard.engine.effects import Chosen, Flavour, Instruction, Performed, Revealed
from rulecard.engine.expressions import Expressions, with_names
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
from rulecard.engine.picking import Picker, choose, takes_all
from rulecard.engine.questions import Option, Refusal
from rulecard.engine.run import Came, Code, Frame
from rulecard.engine.source import DEEPEST, Lines, Source, indented
from rulecard.engine.watching import settle
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.nodes import walk
from rulecard.model.placeholders import names_in
from rulecard.model.rules import WATCH
from rulecard.model.statements import Terms
from rulecard.model.vocabulary import Action

_YES_OR_NO = (Option(True, ""), Option(False, ""))
_LONGEST = 50  # statements in one function, so that compiling takes time and memory in line with their number


class Statements:
    def __init__(self, compiler: Expressions, scripted: bool = False) -> None:
        """In a script, each statement stands for a player's request, so watching rules react after it."""
        self.compiler, self.pack, self.scripted = compiler, compiler.pack, scripted
        self._actions: dict[str, tuple[Code, int]] = {}  # each with its size
        self._moments: dict[tuple[str, frozenset[str]], moments.Happen] = {}

    def moment(self, name: str, given: frozenset[str] = frozenset()) -> moments.Happen:
        if (name, given) not in self._moments:
            self._moments[name, given] = moments.compile_moment(self.pack, name, self.compiler.compile, given)
        return self._moments[name, given]

    def block(self, statements: s.Block) -> Code:
        py = Source(is_silent=self.scripted)
        return py.function(self.write_block(py, statements))

    def statement(self, node: s.Statement) -> Code:
        py = Source()
        return py.function(self.write(py, node))

    def write_block(self, py: Source, statements: s.Block) -> Lines:
        """Exact odds put their own in place of this, and of `_bring`."""
        if py.depth >= DEEPEST:
            return py.run(self.block(statements))
        if len(statements) > _LONGEST:
            parts = (statements[start : start + _LONGEST] for start in range(0, len(statements), _LONGEST))
            return [line for each in parts for line in py.run(self.block(each))]
        lines: Lines = []
        py.depth += 1
        for node in statements:
            if not self.scripted:
                lines += [f"frame.at = {py.name(node.at)}", *self.write(py, node)]
            elif isinstance(node, s.Change | s.RollTable | s.Draw | s.Shuffle | s.MoveCard):
                lines += ["run.chained = 0", *self.write(py, node), f"{py.name(settle)}(run)"]
            else:  # a script makes no effects, so the line in hand need not be noted
                lines += self.write(py, node)
        py.depth -= 1
        return lines

    def write(self, py: Source, node: s.Statement) -> Lines:
        """The lines return the extent that the statement leaves, if it leaves any."""
        compiler = self.compiler
        match node:
            case s.Set() | s.Adjust() | s.Append() | s.Discard() | s.Remove():
                return [py.call(compile_change(compiler, node))]
            case s.Let(name, value):
                return [f"frame.locals[{py.name(name)}] = {compiler.write(py, value)}"]
            case s.Branch():
                lines = [f"if {compiler.write(py, node.condition)}:", *indented(self.write_block(py, node.then))]
                return [*lines, "else:", *indented(self.write_block(py, node.otherwise))] if node.otherwise else lines
            case s.Loop():
                return self._in_a_script(py, node) if self.scripted else py.run(self._loop(node))
            case s.Offer():
                return py.run(self._offer(node))
            case s.Decide():
                return py.run(self._decide(node))
            case s.RollCases():
                return self._roll_cases(py, node)
            case s.RollTable() | s.Draw():
                return py.run(self._bring(node))
            case s.Shuffle(deck):
                return [py.call(decks.shuffle, py.name(deck))]
            case s.MoveCard(_, whither):
                return [py.call(decks.move, compiler.write(py, node.card), py.name(whither))]
            case s.Signal():
                return self._signal(py, node)
            case s.Perform():
                return self._perform(py, node)
            case s.Refuse(condition):
                return [f"if {compiler.write(py, condition)}: {py.call(_refuse, py.name(condition))}"]
            case s.Reveal(thing):
                return [py.call(_reveal, py.name(thing.type), compiler.write(py, thing))]
            case s.Say():
                return [py.call(_say, py.name(node), compiler.arguments(py, node.placeholders))]
            case s.Ignore() | s.End():
                return [py.call(lifecycle.ignore if isinstance(node, s.Ignore) else lifecycle.end), "return 'clause'"]
            case s.Stop(leaves):
                return [f"return {py.name(leaves)}"]
            case s.NothingHappens():
                return [py.call(show_dice, "True")]
            case _:
                assert_never(node)

    def _bring(self, node: s.RollTable | s.Draw) -> Code:
        if isinstance(node, s.RollTable):
            table = node.table
            return lambda frame: bring_row(
                frame, node, lambda terms: drawing.roll_table(frame.run, table, terms, frame.actor)
            )
        row = self.compiler.compile(node.rule)
        return lambda frame: bring_row(
            frame, node, lambda terms: drawing.draw(frame.run, row(frame), terms, frame.actor)
        )

    def _in_a_script(self, py: Source, node: s.Loop) -> Lines:
        """A loop of which nothing is told."""
        group = node.selection.group
        if takes_all(node.selection):
            source = self.compiler.write(py, group.source)
        else:
            picker = Picker(self.compiler.compile, node.selection)
            source = py.call(picker.picked, py.name(_only_marks_the_item(node.body, group.variable)))
        items, outer, item = py.temporary(), py.temporary(), py.temporary()
        body, leaving = self._inner(py, node.body, "loop")
        body += ["if unwind: break"] if leaving else []
        if any(isinstance(each, s.Let) or getattr(each, "variable", "") == group.variable for each in walk(*node.body)):
            named = f"frame.locals = {{**{outer}, {py.name(group.variable)}: {item}}}"
            loop = [f"{outer} = frame.locals", f"for {item} in {items}:", *indented([named, *body])]
            loop.append(f"frame.locals = {outer}")
        else:
            loop = [f"for {item} in {items}:", *indented(body)]
        cost = py.count(f"len({items}) * {py.name(size_of(node.body))}")
        return [f"if {items} := {source}:", *indented([*cost, *loop, *leaving])]

    def _inner(self, py: Source, block: s.Block, stops: str = "", code: Code | None = None) -> tuple[Lines, Lines]:
        """Lines that run a block, and those that pass on any extent that it leaves, but for the one that it `stops`.

        A script's block that can't be left is written out in place, while the function has room.
        """
        if self.scripted and py.has_room and not any(isinstance(each, s.Stop) for each in walk(*block)):
            return self.write_block(py, block), []
        run = f"unwind = {py.call(code or self.block(block))}"
        return [run], [f"if unwind and unwind != {py.name(stops)}: return unwind"]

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

        return loop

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

    def _roll_cases(self, py: Source, node: s.RollCases) -> Lines:
        dice = self.compiler.in_ranges(py, node.dice, [span.low for case in node.cases for span in case.rolls])
        by_low = {
            -inf if span.low is None else span.low: body
            for case in node.cases
            for body in [self.block(case.body)]
            for span in case.rolls
        }
        lows = sorted(by_low)
        case = f"{py.name(bisect_right)}({py.name(lows)}, {dice} or 0) - 1"
        return [f"if unwind := {py.name([by_low[low] for low in lows])}[{case}](frame): return unwind"]

    def _signal(self, py: Source, node: s.Signal) -> Lines:
        name, named = py.name(node.moment), frozenset(each.name for each in node.arguments)
        usual = moments.fields_if_idle(self.pack, node.moment, None if node.then else named)
        is_told = not (self.scripted or node.then) and self.pack.meaning.is_left_to_the_player(node.moment)
        lines = [f"data = {self.compiler.arguments(py, node.arguments)}"]
        for each in self.pack.moments[node.moment].fields:
            if each.counted_by and each.name in named and each.counted_by not in named:
                lines.append(f"data[{py.name(each.counted_by)}] = len(data[{py.name(each.name)}] or ())")
        lines += [py.call(_tell, py.name(node), "data")] if is_told else []
        lines += [] if self.scripted else [f"if run.unclaimed: {py.call(show_dice)}"]
        happen = f"data = {py.name(self.moment(node.moment, named))}(run, data, frame.actor)"
        lines.append(happen if usual is None else f"if {name} in run.awaited: {happen}")
        if usual and node.then and usual.keys() - named:
            lines.append(f"else: data = {py.name(usual)} | data")
        if self.scripted:
            lines += [
                "if run.dirty:",
                " run.chained = 0",
                f" if {py.name(WATCH)} in run.awaited: {py.name(settle)}(run)",
            ]
            lines.append(" run.dirty = False")
        if node.then:
            return [*lines, *self._then(py, node.then)]
        may_skip = usual is not None and not is_told and all(self.compiler.fixed(each.value) for each in node.arguments)
        return [f"if {name} in run.awaited:", *indented(lines)] if may_skip else lines

    def _then(self, py: Source, block: s.Block) -> Lines:
        """What follows a signal reads its fields, and keeps its own names to itself."""
        fields, names = py.temporary(), py.temporary()
        lines, leaving = self._inner(py, block)
        if any(isinstance(each, s.Let) for each in walk(*block)):
            lines = [f"{names}, frame.locals = frame.locals, {{**frame.locals}}", *lines, f"frame.locals = {names}"]
        return [f"{fields}, frame.data = frame.data, data", *lines, f"frame.data = {fields}", *leaving]

    def _perform(self, py: Source, node: s.Perform) -> Lines:
        action, statements = self.pack.actions[node.action], self.pack.meaning.actions[node.action].body
        if action.name not in self._actions:
            self._actions[action.name] = self.block(statements), size_of(statements)
        (code, size), outer = self._actions[action.name], py.temporary()
        given = self.compiler.arguments(py, node.arguments)
        body, leaving = self._inner(py, statements, "action", code)
        if action.says and not self.scripted:
            body = [f"unwind = {py.call(_in_words, py.name(action), py.name(code), outer)}"]
        count = py.count(py.name(size), checks=bool(leaving))  # a body that is written out is bounded by the function
        if self.scripted and not (node.arguments or any(isinstance(each, s.Let) for each in walk(*statements))):
            return [*count, *body, *leaving]
        names = [f"{outer}, frame.locals = frame.locals, {given}"] if self.scripted else with_names(py, outer, given)
        return [*count, *names, *body, f"frame.locals = {outer}", *leaving]


def _in_words(frame: Frame, action: Action, body: Code, outer: dict[str, t.Value]) -> Any:
    """An action with words of its own is told in them, unless it is part of another such."""
    run, values, note = frame.run, frame.locals, None
    if run.details is not None or frame.silent:
        return body(frame)
    if run.narrate:
        named = tuple((each.name, Named(shown(run, values[each.name]), each.type)) for each in action.parameters)
        note = ActionDone(named, glance(frame, (), names_in(action.says.text) if action.says else []))
    cause, position = frame.cause(*outer.values()), len(run.effects)
    # A titled action is printed in full, so its changes are told one by one.
    run.details = None if action.title else []
    unwind = body(frame)
    if run.details != []:  # one that changed nothing itself leaves the telling to the rules
        run.effects.insert(position, Performed(cause, "", action.name, tuple(run.details or ()), note=note))
    run.details = None
    return unwind


def _tell(frame: Frame, node: s.Signal, data: dict[str, t.Value]) -> None:
    run = frame.run
    if frame.rule and run.details is None:
        note = MomentLeft(node, glance(frame, [node])) if run.narrate else None
        frame.emit(Instruction(frame.cause(*data.values()), "", note=note))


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
    has_own = isinstance(node, s.RollTable) and node.table in frame.run.meaning.tables_that_set_waiting
    frame.arrival.instead = bring(node.terms or (None if has_own else frame.arrival.terms))
    return "clause"


def _refuse(frame: Frame, condition: e.Expression) -> NoReturn:
    raise Refusal("refused", "", frame.rule_name, Forbidden(condition, glance(frame, [condition])))


def _reveal(frame: Frame, kind: str, secret: str) -> None:
    run = frame.run
    if run.keeper(secret):
        run.put_thing(secret, run.things[secret]._replace(revealed=True))
        run.saw_secret = True
        note = SecretShown(Named(shown(run, secret), kind)) if run.narrate else None
        frame.emit(Revealed(frame.cause(), "", secret, note=note))


def _say(frame: Frame, node: s.Say, values: dict[str, t.Value]) -> None:
    run, note = frame.run, None
    if run.narrate:
        named = ((each.name, Named(shown(run, values[each.name]), each.value.type)) for each in node.placeholders)
        note = Said(node.text, tuple(named))
    frame.emit((Instruction if node.verb == "tell" else Flavour)(frame.cause(*values.values()), "", note=note))
