"""Parses one line by the grammar's LALR tables, and turns a failure into words."""

from collections.abc import Callable
from typing import Any

from rulecard.language.syntax.explain import unexpected
from rulecard.language.syntax.lalr import END, Production, Tables
from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import Parsed
from rulecard.language.syntax.slips import Stuck
from rulecard.language.syntax.tokens import Token
from rulecard.model import limits
from rulecard.model.diagnostics import Mistake, Place

_new: Callable[..., Any] = tuple.__new__  # makes a named tuple at half the cost of calling its class
_ONLY = [0]
_TERMINALS = {"word": "NAME", "number": "NUMBER", "dice": "DICE", "string": "STRING", "sign": ""}

_LATER_KEYWORDS = frozenset({"choose", "play", "shuffle", "discard", "stack", "exploding", "rerolling", "counting"})
"""They stand where the first release took a name, so a line that makes sense with such a name still has one."""


class LineParser:
    def __init__(self, tables: Tables) -> None:
        self.keywords = tables["keywords"]
        self._actions, self._gotos, self._contexts = tables["actions"], tables["gotos"], tables["contexts"]
        self.productions = [Production(*each) for each in tables["productions"]]

    def parse(self, line: Line, context: str) -> Parsed:
        # A stray character may only be a sign of an earlier slip, as is the full stop of a sentence.
        if line.mistake and line.mistake.diagnostic.code != "stray-character":
            raise line.mistake
        tokens, later = line.tokens, _later_keywords(line.tokens)
        tree, done, _ = self._read(tokens, context, later)
        if later and not tree:
            tree, done, _ = self._read(tokens, context)
        if line.mistake and done == len(tokens):
            raise line.mistake
        if not tree:
            raise unexpected(Stuck(line, done, context, self.parses), self.expected(tokens[:done], context))
        # A line has at most about as many levels as tokens, so a short one need not be measured.
        if 3 * len(tokens) > limits.NESTING and _depth(tree) > limits.NESTING:
            message = f"This line is nested past the limit of {limits.NESTING} levels."
            raise Mistake("limit", message, line.at, "Give some of its parts names, with `value` or `condition`.")
        return tree

    def parses(self, tokens: list[Token], context: str) -> bool:
        return any(self._read(tokens, context, names)[0] for names in {frozenset(), _later_keywords(tokens)})

    def expected(self, tokens: list[Token], context: str) -> set[str]:
        """What may follow these tokens: keywords and signs as typed, NAME, NUMBER, DICE, STRING or $END."""
        _, done, states = self._read(tokens, context, ends=False)
        if done < len(tokens):
            return set()
        return {each for each in self._actions[states[-1]] if self._takes(each, states, self._contexts[context][1])}

    def _takes(self, terminal: str, states: list[int], last: int) -> bool:
        """An LALR state may reduce on a terminal that turns out not to fit."""
        states = states.copy()
        while (action := self._actions[states[-1]].get(terminal)) is not None:
            if action >= 0:
                return True
            production = self.productions[~action]
            del states[len(states) - production.size :]
            states.append(self._gotos[states[-1]][production.rule])
            if terminal == END and states[-1] == last:
                return True
        return False

    def _read(
        self, tokens: list[Token], context: str, names: frozenset[Place] = frozenset(), ends: bool = True
    ) -> tuple[Parsed | None, int, list[int]]:
        """The tree if there is one, how many tokens fit, and the states that they lead to.

        The words at `names` are taken as names wherever one can stand.
        """
        actions, gotos, productions = self._actions, self._gotos, self.productions
        state, last = self._contexts[context]
        states, count = [state], len(tokens)
        values: list[Any] = []
        starts: list[int] = []  # for each value, the number of its first token
        for done in range(count + ends):
            terminal = END
            if done < count:
                kind, terminal, at = tokens[done]
                choices = actions[state]
                if kind == "string" or terminal not in choices or (at in names and "NAME" in choices):
                    terminal = _TERMINALS[kind]
            while (action := actions[state].get(terminal)) is not None and action < 0:
                rule, size, form, kept, gives_way = productions[~action]
                # Most only hand one value up, as from `product` to `sum`, and leave it where it is.
                if size > 1 or not (gives_way and kept == _ONLY):
                    below = len(values) - size
                    start = starts[below] if size else done
                    parts = _parts(values[below:], kept)
                    if gives_way and len(parts) == 1:
                        values[below:] = parts
                    else:
                        at = _span(tokens[start], tokens[done - 1])
                        values[below:] = [_new(Parsed, (form, parts, at)) if form else parts]
                    starts[below:] = [start]
                    states[below + 1 :] = [state]
                state = states[-1] = gotos[states[-2]][rule]
                if state == last and terminal == END:
                    return values[-1], done, states
            if action is None:
                return None, done, states
            states.append(state := action)
            values.append(tokens[done])
            starts.append(done)
        return None, count, states


def _parts(symbols: list[Any], kept: list[int | None]) -> list[Any]:
    parts: list[Any] = []
    for index in kept:
        if index is None:
            parts.append(None)
        elif type(symbol := symbols[index]) is not list:
            parts.append(symbol)
        elif parts:
            parts += symbol
        else:
            parts = symbol  # not copied, or a long list would take quadratic time
    return parts


def _span(first: Token, last: Token) -> Place:
    if first is last:
        return first.at
    (file, line, column, _), end = first.at, last.at
    place: Place = _new(Place, (file, line, column, end.column + end.width - column if end.line == line else 1))
    return place


def _depth(tree: Parsed) -> int:
    depth, level = -1, [tree]
    while level:
        depth, level = depth + 1, [part for each in level for part in each.parts if type(part) is Parsed]
    return depth


def _later_keywords(tokens: list[Token]) -> frozenset[Place]:
    return frozenset(
        [
            token.at
            for at, token in enumerate(tokens)
            if token.value in _LATER_KEYWORDS or (token.value == "from" and tokens[at - 1].value == "draw")
        ]
    )
