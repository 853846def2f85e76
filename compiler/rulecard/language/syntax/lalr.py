"""Has Lark turn the grammar into LALR tables, as plain data that `parser.py` reads without Lark."""

from typing import Any, NamedTuple, TypedDict

from rulecard.language.syntax.explain import CONTEXTS

END = "$END"


class Production(NamedTuple):
    """One way to read a rule of the grammar, and what to make of its `size` symbols."""

    rule: str
    size: int
    form: str  # none if its parts only join those of the rule around it, as those of `x*` do
    kept: list[int | None]  # which symbols are its parts. None stands for an `[x]` that is left out
    gives_way: bool  # to its part, if it has only one


class Tables(TypedDict):
    """A terminal is a keyword or sign as it is typed, NAME, NUMBER, DICE, STRING or END."""

    actions: list[dict[str, int]]  # by state and terminal: the state to shift to, or `~n` to reduce by production n
    gotos: list[dict[str, int]]  # by state and rule
    productions: list[Production]
    contexts: dict[str, tuple[int, int]]  # the first state and the last
    keywords: list[str]


def make_tables(grammar: str, strict: bool = False) -> Tables:
    """With `strict`, any conflict in the grammar is an error."""
    import lark
    from lark.parsers.lalr_analysis import Shift

    made: Any = lark.Lark(grammar, parser="lalr", lexer="basic", start=list(CONTEXTS), strict=strict)
    table = made.parser.parser._parse_table
    typed = {str(each.name): str(each.pattern.value) for each in made.terminals}
    productions = {rule: number for number, rule in enumerate(made.rules)}
    rules = {rule.origin.name for rule in productions}
    # Lark numbers its states differently each time. These go in the order that they are met, so builds repeat.
    states = [table.start_states[context] for context in CONTEXTS]
    numbers = {state: number for number, state in enumerate(states)}
    actions, gotos = [], []
    for state in states:
        row = {}
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift and target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            row[str(symbol)] = numbers[target] if action is Shift else ~productions[target]
        actions.append({typed.get(symbol, symbol): move for symbol, move in row.items() if symbol not in rules})
        gotos.append({symbol: move for symbol, move in row.items() if symbol in rules})
    return Tables(
        actions=actions,
        gotos=gotos,
        productions=[_production(rule) for rule in productions],
        contexts={each: (numbers[table.start_states[each]], numbers[table.end_states[each]]) for each in CONTEXTS},
        keywords=sorted(typed.values()),
    )


def _production(rule: Any) -> Production:
    name, options, symbols = str(rule.origin.name), rule.options, enumerate(rule.expansion)
    kept: list[int | None] = []
    for is_left_out in options.empty_indices or [False] * len(rule.expansion):
        if is_left_out:
            kept.append(None)
            continue
        index, symbol = next(symbols)
        if options.keep_all_tokens or not (symbol.is_term and symbol.filter_out):
            kept.append(index)
    form = "" if name.startswith("_") else str(rule.alias or name)
    return Production(name, len(rule.expansion), form, kept, bool(options.expand1 and not rule.alias))
