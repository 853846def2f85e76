"""Answers every question but the dice, and keeps a list of what it took for granted."""

from dataclasses import dataclass, field
from typing import Any

from rulecard.engine.questions import Open, Option, Question
from rulecard.model.pack import Pack
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon


@dataclass
class Assumptions:
    """The answers that are given in a player's stead, and a list of them.

    A fact takes its usual value. A choice takes the first of `preferred` that is on offer, or else its default.
    """

    pack: Pack
    holds: bool = True
    preferred: tuple[str, ...] = ()
    made: dict[str, None] = field(default_factory=dict)  # sentences, in the order met
    facts: dict[str, Any] = field(default_factory=dict)
    offered: set[str] = field(default_factory=set)  # those of `preferred` that some choice had

    def answer(self, question: Question) -> Any:
        """A policy for `step`, which leaves dice open."""
        if question.kind == "dice":
            raise Open(question)
        if question.kind == "hold":
            return self.holds
        chosen = self._preferred(question) if question.kind == "choice" else None
        return chosen.value if chosen else question.default

    def noting(self, question: Question) -> Any:
        """The same policy, for a step that narrates."""
        answer = self.answer(question)
        self.made[self._sentence(question, answer)] = None
        if question.kind == "fact":
            self.facts[question.name] = answer
        return answer

    def took(self, name: str, value: Any) -> bool:
        return name in self.facts and self.facts[name] == value

    def _preferred(self, question: Question) -> Option | None:
        for word in self.preferred:
            for option in question.options:
                if word.lower() in (str(option.value).lower(), option.label.lower(), option.ref):
                    self.offered.add(word)
                    return option
        return None

    def _sentence(self, question: Question, answer: Any) -> str:
        if question.kind == "hold":
            return f"Whatever can be held is {'held' if answer else 'let go'}."
        words = next((each.label for each in question.options if each.value == answer), None)
        words = words or Lexicon(self.pack).value(answer, question.type)
        if question.kind == "fact" and isinstance(answer, bool) and (fact := self.pack.facts.get(question.name)):
            return english.sentence(Subject(fact).statement(answer))
        return f"{question.text} Taken as: {words}."
