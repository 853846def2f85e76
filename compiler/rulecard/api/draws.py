"""A draw outside any game, as the Python API and the server give it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rulecard.api.errors import Refused
from rulecard.api.results import Draw, Question, Row, question_of
from rulecard.engine import questions, step
from rulecard.engine.effects import Drawn
from rulecard.engine.run import Inputs
from rulecard.engine.seeded import DiceSource
from rulecard.game.actions import SetFacts
from rulecard.game.draws import draw, finish, rule_paragraphs
from rulecard.game.replies import question_json
from rulecard.model.pack import Pack
from rulecard.wording.entries import entry_of


class Drawer:
    """Keeps what every draw from a pack has in common. Threads can share one."""

    def __init__(self, pack: Pack) -> None:
        self._pack, self._start = pack, step.first_state(pack)
        self._rows: dict[str, Row] = {}

    def draw(self, table: str | None, dice: DiceSource, facts: Mapping[str, Any] | None) -> Draw:
        if table is None and not (table := next(iter(self._pack.tables), "")):
            raise Refused(f"{self._pack.title} has no tables.", "unknown-name")
        with self._assuming(dice) as (inputs, asked):
            state = finish(self._pack, self._start, SetFacts(facts), inputs).state if facts else self._start
            effects = draw(self._pack, state, table, inputs)
        return Draw(
            rows=tuple(self.row(each.cause.rule) for each in effects if isinstance(each, Drawn)),
            effects=tuple(each for each in effects if each.text),
            assumed=tuple(asked),
        )

    def perform(self, action: step.Performs) -> tuple[step.Done, tuple[Question, ...]]:
        """One that rolls no dice, in a new game, and the questions that took their default."""
        with self._assuming(None) as (inputs, asked):
            return finish(self._pack, self._start, action, inputs), tuple(asked)

    @contextmanager
    def _assuming(self, dice: DiceSource | None) -> Iterator[tuple[Inputs, list[Question]]]:
        asked: list[Question] = []

        def ordinary(question: questions.Question) -> Any:
            asked.append(question_of(question_json(question)))
            return question.default

        try:
            yield Inputs((), dice, ordinary), asked
        except questions.Refusal as refusal:
            rule = self._pack.rules.get(refusal.rule)
            raise Refused(refusal.message, refusal.code, refusal.rule, rule.ref if rule else "") from None

    def row(self, name: str) -> Row:
        if name not in self._rows:
            rule = self._pack.rules[name]
            entry = entry_of(self._pack, rule)
            text = " ".join(map(str, rule_paragraphs(entry)))
            self._rows[name] = Row(
                table=rule.table, name=name, ref=rule.ref, title=rule.title, flavour=entry.flavour, text=text
            )
        return self._rows[name]
