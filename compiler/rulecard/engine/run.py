"""The working copy of the state during one step, with the answers that feed it and the effects that it makes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rulecard.engine.effects import Cause, Effect, Roll, Rolled
from rulecard.engine.questions import Open, Question, Refusal
from rulecard.engine.seeded import BATCH, DiceSource, SeededDice
from rulecard.engine.state import REVEALED, Copy, State
from rulecard.model import limits
from rulecard.model.diagnostics import Place
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.statements import Terms
from rulecard.model.types import Value
from rulecard.wording import english

if TYPE_CHECKING:
    from rulecard.engine.program import Program


@record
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
    """It shares what it starts with, and copies each part on the first change, so that starting costs little."""

    wrote = saw_secret = False
    requested = False  # the outermost moment is the very one that the request signals
    stirred = True  # something has changed since the watching rules last looked
    operations = chained = nested = probing = asking = 0
    seed: int | None = None  # if the dice are seeded, and no answers come before them
    batch: tuple[int, ...] = ()  # the seed's bits for the dice that follow the first `batch_from`
    batch_from = -BATCH
    folded: list[Effect] | None = None  # the changes of the worded action under way
    new_values: tuple[tuple[str, Value], ...] = ()  # written since the last change was told
    acting: frozenset[int] = frozenset()  # copies whose `once` clause has begun
    ending: frozenset[int] = frozenset()

    def __init__(
        self, program: "Program", state: State, inputs: Inputs, player: str = "", narrate: bool = True
    ) -> None:
        self.program = program
        self.pack = program.pack
        self.inputs = inputs
        self.player = player
        self.narrate = narrate
        self.values = state.values
        self.awaited = program.always_awaited  # the moments that some rule may answer
        self.copies: dict[int, Copy] = {}
        for copy in state.copies:
            self.keep(copy)
        self.spent = state.spent
        self.periods = state.periods
        self.raised = state.raised
        self.passing = state.passing
        self.gained = state.gained
        self.dice_rolled = state.dice_rolled
        self.answers: list[Any] = []
        self.effects: list[Effect] = []
        self.unclaimed: list[Roll] = []  # rolled, and not yet the cause of any effect
        if isinstance(inputs.dice, SeededDice) and not inputs.answers:
            self.seed = inputs.dice.seed

    def state(self) -> State:
        copies = tuple(self.copies.values())
        self.wrote = False
        return State(
            self.values, copies, self.spent, self.periods, self.raised, self.passing, self.gained, self.dice_rolled
        )

    def _own_values(self) -> dict[str, Value]:
        if not self.wrote:
            self.values, self.wrote = dict(self.values), True
        self.stirred = True
        return self.values  # type: ignore[return-value]

    def write(self, key: str, value: Value) -> None:
        values = self._own_values()
        values.pop(key, None)  # keeps the keys in order of change, for `latest … first`
        values[key] = value

    def forget(self, *keys: str) -> None:
        values = self._own_values()
        for key in keys:
            values.pop(key, None)

    def keep(self, copy: Copy) -> None:
        self.copies[copy.serial] = copy
        self.awaited |= self.program.ready(copy.rule).awaits
        self.stirred = True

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

    arrival: Arrival | None = None
    at = Place()
    dice: tuple[Roll, ...] = ()
    item: Callable[[], str] | None = None  # names the item of the innermost loop
    purpose = ""  # what its dice are for, as in " on Weather"
    silent = False  # it stands for the player, whose own rolls are no effects

    def __init__(
        self, run: Run, rule: Rule | None = None, data: dict[str, Value] | None = None, actor: str = "", copy: int = 0
    ) -> None:
        self.run = run
        self.rule = rule
        self.copy = copy
        self.data: dict[str, Value] = {} if data is None else data
        self.actor = actor or run.player
        self.locals: dict[str, Value] = {}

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
        if not rule:
            return Cause("", "", "", self.at.file, self.at.line, self.dice, only_for)
        at = self.at if self.at.line else rule.at
        return Cause(rule.name, rule.ref, rule.title, at.file, at.line, self.dice, only_for)

    def words(self, make: Callable[[], str]) -> str:
        return english.sentence(make()) if self.run.narrate else ""

    def emit(self, effect: Effect, detail: bool = False) -> None:
        """A `detail` is left to the wording of the action under way, if there is one."""
        run = self.run
        (run.folded if detail and run.folded is not None else run.effects).append(effect)

    def tell_of_dice(self, outcome: str = "") -> None:
        """Dice that changed nothing are shown all the same."""
        if self.run.unclaimed:
            rolls = tuple(self.run.unclaimed)
            about = f" for {self.item()}" if self.item and self.run.narrate else ""
            results = (f"{roll.result} on {roll.dice.replace('d', 'D', 1)}" for roll in rolls)
            text = self.words(lambda: f"rolled {english.series(list(results))}{about}{outcome}")
            self.run.effects.append(Rolled(self.cause()._replace(dice=rolls), text))
