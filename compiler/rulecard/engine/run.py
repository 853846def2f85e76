"""The working copy of the state during one step, with the answers that feed it and the effects that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rulecard.engine.effects import Cause, Effect, Roll, Rolled
from rulecard.engine.questions import Open, Question, Refusal, read_roll
from rulecard.engine.seeded import DiceSource
from rulecard.engine.state import REVEALED, Copy, State
from rulecard.model import limits
from rulecard.model.diagnostics import Place
from rulecard.model.dice import notation
from rulecard.model.expressions import Dice
from rulecard.model.rules import Rule
from rulecard.model.statements import Terms
from rulecard.model.types import Value
from rulecard.wording import english

if TYPE_CHECKING:
    from rulecard.engine.program import Program


@dataclass(frozen=True, slots=True)
class Inputs:
    """Answers, in the order that they were asked for. When they run out, `dice` and `policy` may answer at once."""

    answers: Sequence[Any] = ()
    dice: DiceSource | None = None
    policy: Callable[[Question], Any] | None = None


@dataclass(slots=True)
class Arrival:
    """A row on its way from the dice to being gained."""

    terms: Terms | None
    name: str  # for "ignore …"
    diverted: bool = False


class Unknown(Exception):
    """A list's item lacks a field that a condition needs. The list decides what to ask."""


class Run:
    def __init__(
        self, program: "Program", state: State, inputs: Inputs, player: str = "", narrate: bool = True
    ) -> None:
        self.program, self.pack, self.before = program, program.pack, state
        self.inputs, self.player, self.narrate = inputs, player, narrate
        self.values: dict[str, Value] = dict(state.values)
        self.copies: dict[int, Copy] = {copy.serial: copy for copy in state.copies}
        self.spent, self.periods, self.raised = dict(state.spent), dict(state.periods), set(state.raised)
        self.passing = list(state.passing)
        self.gained, self.dice_rolled = state.gained, state.dice_rolled
        self.wrote = False
        self.answers: list[Any] = []
        self.effects: list[Effect] = []
        self.folded: list[Effect] | None = None  # the changes of the worded action under way
        self.new_values: list[tuple[str, Value]] = []  # written since the last change was told
        self.unclaimed: list[Roll] = []  # rolled, and not yet the cause of any effect
        self.operations = self.chained = self.nested = 0
        self.probing = self.asking = 0
        self.acting: set[int] = set()  # copies whose `once` clause has begun
        self.ending: set[int] = set()
        self.saw_secret = False

    def state(self) -> State:
        return State(
            self.values if self.wrote else self.before.values,
            tuple(self.copies.values()),
            self.spent,
            self.periods,
            frozenset(self.raised),
            tuple(self.passing),
            self.gained,
            self.dice_rolled,
        )

    def write(self, key: str, value: Value) -> None:
        self.values.pop(key, None)  # keeps the keys in order of change, for `latest … first`
        self.values[key] = value
        self.wrote = True

    def forget(self, *keys: str) -> None:
        for key in keys:
            self.values.pop(key, None)
            self.wrote = True

    def forget_under(self, owners: set[str]) -> None:
        """Forget these things or copies, and every field of theirs."""
        self.forget(*[key for key in self.values if key.partition(".")[0] in owners])

    def count(self, operations: int = 1) -> None:
        self.operations += operations
        if self.operations > limits.OPERATIONS:
            raise Refusal("limit", f"The rules went past the limit of {limits.OPERATIONS:,} operations in one step.")

    def answer(self, question: Callable[[], Question]) -> Any:
        """The next answer, unchecked. The question is put into words only if someone must be asked."""
        if len(self.answers) < len(self.inputs.answers):
            answer = self.inputs.answers[len(self.answers)]
        elif self.inputs.policy:
            answer = self.inputs.policy(question())
        else:
            raise Open(question())
        self.answers.append(answer)
        return answer

    def roll(self, dice: Dice, question: Callable[[], Question]) -> int:
        self.count(dice.count)
        if self.inputs.dice and len(self.answers) >= len(self.inputs.answers):
            self.answers.append(answer := list(self.inputs.dice(dice.count, dice.sides, self.dice_rolled)))
        else:
            answer = self.answer(question)
        faces, result = read_roll(dice, answer)
        self.dice_rolled += dice.count
        self.unclaimed.append(Roll(notation(dice), faces, result))
        return result

    def keeper(self, thing: Value) -> str | None:
        """The one player who may see this thing, or None if anyone may."""
        kind = self.pack.things.get(str(self.values.get(thing))) if isinstance(thing, str) else None
        if not kind or not kind.secret_to or self.values.get(f"{thing}.{REVEALED}"):
            return None
        return str(self.values.get(f"{thing}.{kind.secret_to}"))

    def hidden(self, thing: Value, player: str) -> bool:
        return bool(player) and self.keeper(thing) not in (None, player)


class Frame:
    """One clause as it runs."""

    __slots__ = ("actor", "arrival", "at", "copy", "data", "dice", "item", "locals", "purpose", "rule", "run")

    def __init__(
        self, run: Run, rule: Rule | None = None, data: dict[str, Value] | None = None, actor: str = "", copy: int = 0
    ) -> None:
        self.run, self.rule, self.copy = run, rule, copy
        self.data: dict[str, Value] = {} if data is None else data
        self.actor = actor or run.player
        self.locals: dict[str, Value] = {}
        self.arrival: Arrival | None = None
        self.at: Place = rule.at if rule else Place()
        self.dice: tuple[Roll, ...] = ()
        self.item: Callable[[], str] | None = None  # names the item of the innermost loop
        self.purpose = ""  # what its dice are for, as in " on Weather"

    def cause(self, *about: Value) -> Cause:
        """The cause of the next effect, which takes up the dice rolled since the last.

        While a clause has a secret thing in hand, only that thing's keeper may see what the clause does.
        """
        run, rule = self.run, self.rule
        if run.unclaimed:
            self.dice += tuple(run.unclaimed)
            run.unclaimed.clear()
        only_for = None
        if run.program.has_secrets:
            things = (
                each
                for value in (*about, *self.locals.values(), *self.data.values())
                for each in (value if isinstance(value, tuple) else (value,))
            )
            if keepers := {keeper for each in things if (keeper := run.keeper(each))}:
                only_for = tuple(keepers) if len(keepers) == 1 else ()
        names = (rule.name, rule.ref, rule.title) if rule else ("", "", "")
        return Cause(*names, self.at.file, self.at.line, self.dice, only_for)

    def words(self, make: Callable[[], str]) -> str:
        return english.sentence(make()) if self.run.narrate else ""

    def emit(self, effect: Effect, detail: bool = False) -> None:
        """A `detail` is left to the wording of the action under way, if there is one."""
        run = self.run
        (run.folded if detail and run.folded is not None else run.effects).append(effect)

    def tell_of_dice(self, outcome: str = "") -> None:
        """Dice that changed nothing are shown all the same."""
        if rolls := tuple(self.run.unclaimed):
            about = f" for {self.item()}" if self.item and self.run.narrate else ""
            results = [f"{roll.result} on {roll.dice.replace('d', 'D', 1)}" for roll in rolls]
            text = self.words(lambda: f"rolled {english.series(results)}{about}{outcome}")
            self.run.effects.append(Rolled(self.cause()._replace(dice=rolls), text))
