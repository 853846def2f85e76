"""Small charts, decks and sequences, of which many differ in one point, and what each does in play."""

from collections import defaultdict
from itertools import product

from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, Done, first_state, step
from rulecard.game.actions import Next, RollOn, SetFacts
from rulecard.language.loading import load_text
from trials.printed import chart_text

_FACTS = """\
fact gold: number, starts 0 says "your gold"
fact food: TRACK, starts 1 says "your food"
fact wet: yes/no, starts no says "it is raining"
fact dark: yes/no, starts no says "night has fallen"
"""
_STARTS = [
    {"wet": wet, "dark": dark, "gold": gold} for wet, dark, gold in product((False, True), (False, True), (0, 1))
]
_TESTS = ["wet", "not wet", "wet or dark", "not (wet or dark)", "not wet or dark", "food >= 2"]
_AMOUNTS = ["+1", "-1", "gold", "-gold", "-gold + 1", "-(gold + 1)", "1 - gold"]


def _chart(pick):
    def modifier():
        return f"  {pick(['modifier', 'shift'])} {pick(_AMOUNTS)}{pick(['', *(f' if {each}' for each in _TESTS)])}\n"

    def line(roll):
        cells = pick(["A | B | B", "A | B | <", "A* | B | <", "A | B* | <", "A | B* | B", "B | - | A"])
        return f"  {roll} | {cells}\n"

    return (
        f'table t "T" on 1d2 by {pick(["gold", "gold - food", "food - gold", "1d3 - 1"])}\n'
        + "".join(modifier() for _ in range(pick([0, 1, 1, 2])))
        + f"  | 0 or less | 1 | 2+\n{line(1)}  2 | B | A* | A\n"
        + '  key A "Arrow"\n    on start: add 1 to food\n  key B "Bolt"\n  footnote * "Aside."\n'
        + f"    on start{pick(['', ' if wet'])}: {pick(['add 1 to food', 'set food to food * 2'])}\n"
    )


def _deck(pick):
    deed = pick(["nothing happens", "shuffle t", "remove this from t", "stack this", "discard b", "stack b"])
    return (
        f'deck t "T"\n{pick(["", "  never reshuffled" + chr(10)])}'
        f'  {pick("12")} x a "Arrow"\n    on start:\n      add 1 to food\n      {deed}\n  1 x b "Bolt"\n'
    )


def _sequence(pick):
    names = iter("abcdefghijklmnopqrstuvwxyz")

    def phases(depth, count):
        return ["  " + line for _ in range(count) for line in phase(depth)]

    def phase(depth):
        test = pick(["wet", "not wet", "food >= 2", "food < 2"])
        kind = pick(["step", "step", "end", *["if", "otherwise", "until", "while"] * depth])
        if kind == "step":
            name = next(names)
            return [f'step {name} "Step {name}": add 1 to food']
        if kind == "end":
            return [f'end "Won"{pick(["", f" if {test}", f" when {test}"])}']
        inner = phases(depth - 1, pick([1, 1, 2]))
        if kind == "otherwise":
            return [f"if {test}:", *inner, "otherwise:", *phases(depth - 1, 1)]
        return [f"{'if' if kind == 'if' else f'repeat {kind}'} {test}:", *inner]

    return "\n".join(["sequence s", *phases(pick([1, 1, 2]), pick([1, 2, 2, 3])), ""])


WRITERS = {"chart": _chart, "deck": _deck, "sequence": _sequence}


def twins(random, kind, count):
    """Texts in families, each of which repeats its first member's picks but for one."""
    while True:
        picks = [random.random() for _ in range(200)]
        for changed in range(count):
            own = iter(random.random() if at == changed else each for at, each in enumerate(picks))

            def pick(options, own=own):
                return options[int(next(own) * len(options))]

            yield _FACTS.replace("TRACK", pick(["number", "0 to 3"])) + WRITERS[kind](pick)


def misread(texts):
    """How many of the texts could be printed, and the pairs that print alike and play differently."""
    by_print = defaultdict(list)
    for text in texts:
        if pack := load_text(text).pack:
            by_print[chart_text(pack)].append((text, pack))
    groups = ([(text, _play(pack)) for text, pack in each] for each in by_print.values() if len(each) > 1)
    pairs = [(first, text) for (first, usual), *others in groups for text, play in others if play != usual]
    return sum(map(len, by_print.values())), pairs


def _play(pack):
    actions = [Next()] * 6 if pack.sequence else [RollOn("t")] * (4 if pack.tables["t"].deck else 1)
    return [_walk(pack, first_state(pack), [SetFacts(facts), *actions], ()) for facts in _STARTS]


def _walk(pack, state, actions, answers):
    """What is drawn, which steps are taken and what the facts come to, for every face of every die."""
    if not actions:
        return ()
    result = step(pack, state, actions[0], Inputs(answers), narrate=False)
    if isinstance(result, Asked):
        return [_walk(pack, state, actions, (*answers, face + 1)) for face in range(result.question.dice.sides)]
    if not isinstance(result, Done):
        return "refused"
    drawn = [pack.rules[each.cause.rule].title for each in result.effects if each.kind == "drawn"]
    return drawn, result.state.progress, dict(result.state.facts), _walk(pack, result.state, actions[1:], ())
