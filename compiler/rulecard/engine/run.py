"""One step under way: its state, the answers that feed it, the effects that it makes, and the code that it runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from rulecard.engine.effects import Cause, Effect, Made, Roll
from rulecard.engine.notes import Choice, PassedOver
from rulecard.engine.questions import Open, Option, Question, Refusal
from rulecard.engine.secrets import items_of
from rulecard.engine.seeded import BATCH, DiceSource, SeededDice, mixed
from rulecard.engine.state import Copy, State
from rulecard.engine.workspace import Workspace
from rulecard.model import limits
from rulecard.model.checked.expressions import Expression
from rulecard.model.checked.rules import Clause
from rulecard.model.checked.sequences import Step
from rulecard.model.diagnostics import Place
from rulecard.model.expressions import Dice
from rulecard.model.meaning.behaviour import Behaviour
from rulecard.model.meaning.order import Rank
from rulecard.model.meaning.resolve import Meaning
from rulecard.model.pack import Pack
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.statements import Terms
from rulecard.model.types import Value

Code = Callable[["Frame"], Any]
"""A compiled expression gives its value. A compiled statement gives None to go on, or the extent that it leaves."""


@dataclass(slots=True)
class Handler:
    """A clause, compiled."""

    rule: Rule
    clause: Clause
    number: int  # among the rule's clauses
    rank: Rank
    size: int  # in operations
    applies: Code | None  # the rule's own condition
    condition: Code | None
    body: Code


Queue = Sequence[tuple[Handler, int]]
"""Clauses in the order that they act, each with the serial of its copy, or 0 for a standing rule."""


class Condition(NamedTuple):
    """One that a row starts or ends on. Most go by facts alone, and then need no frame while those are known."""

    code: Code
    of_facts: Callable[[Mapping[str, Value]], Any] | None  # it raises `KeyError` at a fact that is not known


@dataclass(slots=True)
class CompiledRule:
    behaviour: Behaviour
    starts_when: Condition | None
    lasts_until: Condition | None
    handlers: Mapping[str, Sequence[Handler]]  # by trigger
    sharing_history: tuple[str, ...]
    met_on_arrival: frozenset[str]  # the steps on its way in at which it, or a standing rule, has a clause
    cause: Cause  # of what happens to the rule itself
    subject: PassedOver  # as `ignore this` names it


class Program(Protocol):
    """A pack's code, which `program.py` compiles as it is asked for."""

    pack: Pack
    meaning: Meaning
    has_secrets: bool
    guards_secrets: bool
    ordered_fields: frozenset[str]
    always_awaited: frozenset[str]

    def expression(self, node: Expression) -> Code: ...

    def rule(self, name: str) -> CompiledRule: ...

    def standing(self, trigger: str) -> Queue: ...

    def step(self, step: Step, script: str) -> Code: ...

    def table_dice(self, name: str) -> Code: ...

    def row(self, table: str, roll: int, column: int | None = None) -> Rule: ...

    def happen(self, moment: str) -> Callable[["Run", dict[str, Value], str], dict[str, Value]]: ...

    def answer(
        self, run: "Run", trigger: str, queue: Queue, data: dict[str, Value], actor: str, arrival: "Arrival | None"
    ) -> None: ...


class Reader:
    """Makes values of answers. This one takes them as they are; one for answers from outside checks them."""

    def value(self, run: "Run", kind: str, answer: Any) -> Value:
        value: Value = answer
        return value

    def choice(self, run: "Run", options: Sequence[Option], about: Callable[[], Choice], answer: Any) -> int:
        """The position of the option that is taken."""
        return [each.value for each in options].index(answer)


@record
class Inputs:
    """Answers, in the order that they were asked for. When they run out, `dice` and `policy` may answer at once."""

    answers: Sequence[Any] = ()
    dice: DiceSource | None = None
    policy: Callable[[Question], Any] | None = None
    reader: Reader | None = None


_TRUSTING = Reader()
_NO_COPIES = frozenset[int]()
_NOWHERE = Place()
_new_cause: Callable[..., Cause] = tuple.__new__  # Cause(…), at half the cost


class Came(NamedTuple):
    """A row that has come up, and its title with any rolls in it made."""

    row: Rule
    title: str


@dataclass(slots=True)
class Arrival:
    """A row on its way from the dice to being gained."""

    terms: Terms | None
    subject: PassedOver  # what `ignore this` would ignore
    diverted: bool = False
    instead: "Came | None" = None  # what came up in its place


class Unknown(Exception):
    """A list's item lacks a field that a condition needs. The list decides what to ask."""


class Run(Workspace):
    # Python reads slots much faster than the attributes of an object that has this many.
    __slots__ = (
        *("acting", "answers", "asking", "awaited", "batch", "chained", "details", "effects", "ending"),
        *("in_step", "inputs", "meaning", "narrate", "nested", "new_things", "operations", "pack", "player", "probing"),
        *("program", "requested", "saw_secret", "seed", "unclaimed"),
    )

    def __init__(self, program: Program, state: State, inputs: Inputs, player: str = "", narrate: bool = True) -> None:
        """Without `narrate`, effects carry no notes, which is faster."""
        Workspace.__init__(self, state, program.ordered_fields)
        self.program = program
        self.pack, self.meaning = program.pack, program.meaning
        self.inputs = inputs
        self.player = player
        self.narrate = narrate
        self.awaited = program.always_awaited  # the triggers that some rule may answer
        for copy in state.copies:
            self.keep(copy)
        self.answers: list[Any] = []
        self.effects: list[Effect] = []
        self.unclaimed: list[Roll] = []  # rolled, and not yet the cause of any effect
        self.saw_secret = False
        self.requested = False  # the outermost moment is the very one that the request signals
        self.in_step = False  # of the sequence of play
        self.operations = self.chained = self.nested = self.probing = self.asking = 0
        self.details: list[Effect] | None = None  # the changes of the worded action under way
        self.new_things: tuple[Made, ...] = ()  # made since the last change was told
        self.acting = self.ending = _NO_COPIES  # those whose `once` clause has begun, and those that are ending
        dice = inputs.dice
        # If the dice are seeded, and no answers come before them.
        self.seed = dice.seed if dice and isinstance(dice, SeededDice) and not inputs.answers else None
        self.batch: list[int] = []  # the seed's bits for the dice to come, the next one last; `dice_rolled` counts them

    @property
    def reader(self) -> Reader:
        return self.inputs.reader or _TRUSTING

    def keep(self, copy: Copy) -> None:
        self.copies[copy.serial] = copy
        if not (triggers := self.meaning.behaviour(copy.rule).triggers) <= self.awaited:
            self.awaited |= triggers
        self.dirty = True

    def fill_batch(self, seed: int) -> None:
        self.count(BATCH)
        position = self.dice_so_far
        self.batch, self.dice_rolled = list(mixed(seed, position)), position + BATCH
        self.batch.reverse()

    def faces(self, dice: Dice, question: Callable[[], Question]) -> Any:
        """The next answer, unchecked, which the game's own dice give if it has them."""
        source = self.inputs.dice if len(self.answers) >= len(self.inputs.answers) else None
        if source:
            self.answers.append(list(source(dice.count, dice.sides, self.dice_so_far)))
        answer = self.answers[-1] if source else self.answer(question)
        in_batch = min(dice.count, len(self.batch))
        del self.batch[len(self.batch) - in_batch :]
        self.dice_rolled += dice.count - in_batch
        return answer

    @property
    def dice_so_far(self) -> int:
        return self.dice_rolled - len(self.batch)

    def state(self) -> State:
        state = Workspace.state(self)
        state.dice_rolled -= len(self.batch)
        return state

    def cause_of(self, rule: CompiledRule) -> Cause:
        """Of the next effect, if no clause makes it. It takes up the dice rolled since the last."""
        if not self.unclaimed:
            return rule.cause
        dice, self.unclaimed = tuple(self.unclaimed), []
        return _new_cause(Cause, (*rule.cause[:5], dice, None))

    def statuses(self, rule: Value) -> set[str]:
        """Those of every copy that shares this rule's history."""
        names = self.meaning.sharing_history(rule)
        found: set[str] = set() if self.spent.keys().isdisjoint(names) else {"spent"}
        for copy in self.copies.values():
            if copy.rule in names:
                found.add(copy.status)
        return found

    def count(self, operations: int = 1) -> None:
        self.operations += operations
        if self.operations > limits.OPERATIONS:
            raise Refusal("limit", f"The rules went past the limit of {limits.OPERATIONS:,} operations in one step.")

    def answer(self, question: Callable[[], Question]) -> Any:
        """The next answer, unchecked. The question is made only if someone must be asked."""
        if len(self.answers) < len(self.inputs.answers):
            answer = self.inputs.answers[len(self.answers)]
        elif self.inputs.policy:
            answer = self.inputs.policy(question())
        else:
            raise Open(question())
        self.answers.append(answer)
        return answer

    def keeper(self, thing: Value) -> str | None:
        """The one player who may see this thing, or None if anyone may."""
        found = self.things.get(thing) if isinstance(thing, str) else None
        if not found or found.revealed or not (field := self.pack.things[found.kind].secret_to):
            return None
        return str(found.fields.get(field))

    def hidden(self, thing: Value, player: str) -> bool:
        return bool(player) and self.keeper(thing) not in (None, player)


class Frame:
    """One clause as it runs."""

    __slots__ = ("actor", "arrival", "at", "copy", "data", "dice", "item", "locals", "rule", "run", "silent", "table")

    def __init__(
        self, run: Run, rule: Rule | None = None, data: dict[str, Value] | None = None, actor: str = "", copy: int = 0
    ) -> None:
        self.run = run
        self.rule = rule
        self.copy = copy
        self.data: dict[str, Value] = {} if data is None else data
        self.actor = actor or run.player
        self.locals: dict[str, Value] = {}
        self.arrival: Arrival | None = None
        self.at = _NOWHERE
        self.dice: tuple[Roll, ...] = ()
        self.item: tuple[Value, str] | None = None  # that of the innermost loop, with its type
        self.table = ""  # that its dice are rolled on
        self.silent = False  # it stands for the player, whose own rolls are no effects

    @property
    def rule_name(self) -> str:
        return self.rule.name if self.rule else ""

    def cause(self, *about: Value) -> Cause:
        """The cause of the next effect, which takes up the dice rolled since the last."""
        run, rule, dice = self.run, self.rule, self.dice
        only_for = self.audience(*about) if run.program.has_secrets else None
        if run.unclaimed:
            dice += tuple(run.unclaimed)
            run.unclaimed.clear()
            if only_for is None or not run.program.guards_secrets:  # secret dice are not handed on to later effects
                self.dice = dice
        if not rule:
            return _new_cause(Cause, ("", "", "", self.at.file, self.at.line, dice, only_for))
        at = self.at if self.at.line else rule.at
        return _new_cause(Cause, (rule.name, rule.ref, rule.title, at.file, at.line, dice, only_for))

    def audience(self, *about: Value) -> tuple[str, ...] | None:
        """While a clause has a secret thing in hand, only its keeper may see what the clause does. None is everyone."""
        things = (each for value in (*about, *self.locals.values(), *self.data.values()) for each in items_of(value))
        keepers = {keeper for each in things if (keeper := self.run.keeper(each))}
        return None if not keepers else tuple(keepers) if len(keepers) == 1 else ()

    def emit(self, effect: Effect, detail: bool = False) -> None:
        """A `detail` is left to the wording of the action under way, if there is one."""
        run = self.run
        (run.details if detail and run.details is not None else run.effects).append(effect)
