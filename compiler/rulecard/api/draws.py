"""A draw outside any game, as the Python API and the server give it."""

from collections.abc import Mapping
from typing import Any

from rulecard.api.errors import Refused
from rulecard.api.results import Draw, Row, question_of
from rulecard.engine import step
from rulecard.engine.effects import Drawn
from rulecard.engine.questions import Question, Refusal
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
        asked: list[Question] = []

        def ordinary(question: Question) -> Any:
            asked.append(question)
            return question.default

        inputs = Inputs((), dice, ordinary)
        try:
            state = finish(self._pack, self._start, SetFacts(facts), inputs).state if facts else self._start
            effects = draw(self._pack, state, table, inputs)
        except Refusal as refusal:
            rule = self._pack.rules.get(refusal.rule)
            raise Refused(refusal.message, refusal.code, refusal.rule, rule.ref if rule else "") from None
        return Draw(
            rows=tuple(self._row(each.cause.rule) for each in effects if isinstance(each, Drawn)),
            effects=tuple(each for each in effects if each.text),
            assumed=tuple(question_of(question_json(each)) for each in asked),
        )

    def _row(self, name: str) -> Row:
        if name not in self._rows:
            rule = self._pack.rules[name]
            entry = entry_of(self._pack, rule)
            text = " ".join(map(str, rule_paragraphs(entry)))
            self._rows[name] = Row(
                table=rule.table, name=name, ref=rule.ref, title=rule.title, flavour=entry.flavour, text=text
            )
        return self._rows[name]
