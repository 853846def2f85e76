"""Small random packs with pools, loops, things, grids and decks, and their odds by brute force."""

from collections import Counter
from fractions import Fraction
from itertools import product

from rulecard.analysis.walk.outcomes import Outcome
from rulecard.engine.run import Inputs
from rulecard.engine.step import Asked, Refused, step

VOCABULARY = """
thing model, models
  bear abilities
  wounds: number, starts 0
  shaken: yes/no, starts no
  powers: list of ability, starts [brave]
list models
  ann "Ann"
  bob "Bob"
  cid "Cid"
fact score: number, starts 0
fact heat: number, starts 1
fact spare: number, usually 1
fact lit: yes/no, starts no
fact bag: list of number, starts [1, 1, 2]
moment go
  size: number, usually 2
  hits: number, starts 0
  lost: number, starts 0
moment echo
  power: number, usually 1
value again(n: number): n + 1d2
action hurt(victim: model)
  add 1 to wounds of victim
  if wounds of victim > 1 and 1d2 is 1: remove victim from models
table crt on 1d2 by heat
    | 0 or less | 1 | 2+
  1 | A         | B | B
  2 | B         | B | C
  key A "Back"
    on start: add 1 to score
  key B "Stand"
  key C "Rout"
    on start: set lit to yes
table cards on 1d3
  on repeat: roll spoils instead
  1 thaw "Thaw"
    on start: add 1 to heat
  2 purge "Purge"
    once on echo: add 1 to power
  3 "Calm"
table spoils on 1d2
  1 "Tin"
  2 gold "Gold"
    on start if thaw is spent: add 1d2 to score
"""
PURSE = """
table purse on 1d2 + score
  1 or less "1"
    on draw: add 1d2 to heat
  2+ "{heat}"
"""
NUMBERS = ["hits", "lost", "score", "heat"]
MOST_PATHS = 1_500


class TooLong(Exception):
    pass


class Writer:
    """Writes one pack from a `random.Random`."""

    def __init__(self, chance):
        self.pick, self.chance, self.made = chance.choice, chance, 0

    def name(self):
        self.made += 1
        return f"n{self.made}"

    def number(self, names, depth=2):
        def inner():
            return self.number(names, depth - 1)

        def pool():
            item = self.name()
            test = self.pick(["1d3 >= 2", f"1d2 <= {item}", f"1d2 <= {self.pick(names)}", "1d2 is 1 or 1d2 is 1"])
            return f"number of ({item} in numbers(1, lesser(3, {self.pick([*names, '2'])})) where {test})"

        plain = [lambda: "1d2", lambda: self.pick(["0", "1", "2", "spare"]), *[lambda: self.pick(names)] * 2]
        compound = [
            pool,
            pool,
            lambda: f"({inner()} {self.pick('++-*')} {inner()})",
            lambda: f"(4 / (score + {inner()}) rounded up)",
            lambda: f"again({inner()})",
            lambda: "number of models",
            lambda: f"number of ({(m := self.name())} in models where 1d2 > wounds of {m})",
            lambda: "(highest (1d2 + wounds) among models)",
        ]
        return self.pick(plain + compound * (depth > 0))()

    def condition(self, names):
        return self.pick(
            [
                lambda: "1d2 is 1",
                lambda: "lit",
                lambda: f"{self.number(names, 1)} {self.pick(['>', 'is', '<='])} {self.number(names, 0)}",
                lambda: f"any {(m := self.name())} in models where 1d2 is 1 and not shaken of {m}",
            ]
        )()

    def block(self, names, stored, depth, model=None):
        lines, names = [], list(names)
        for _ in range(self.chance.randint(1, 3 if depth == 2 else 2)):
            lines += self.statement(names, stored, depth, model)
        return ["  " + line for line in lines]

    def statement(self, names, stored, depth, model):
        def inside(*more, model=model):
            return self.block([*names, *more], stored, depth - 1, model)

        def let():
            line = f"let {(name := self.name())} be {self.number(names)}"
            names.append(name)
            return [line]

        def over_numbers():
            item, test = self.name(), self.pick(["", "", " where 1d2 is 1"])
            return [f"for each {item} in numbers(1, lesser(2, {self.number(names, 0)})){test}:", *inside(item)]

        def over_models():
            item, how_many = self.name(), self.pick(["each", "each", "each", "1", "2"])
            test = self.pick(["", "", " where 1d2 is 1", f" where 1d2 > wounds of {item}", " where 1d2 > score"])
            manner = "" if how_many == "each" else " at random"
            return [f"for {how_many} {item} in models{test}{manner}:", *inside(model=item)]

        simple = [
            let,
            *[lambda: [f"set {self.pick(stored)} to {self.number(names)}"]] * 2,
            *[lambda: [f"add {self.pick(['1', '1d2', self.number(names, 0)])} to {self.pick(stored)}"]] * 4,
            lambda: [f"set lit to {self.condition(names)}"],
            lambda: [f"roll {self.pick(['crt', 'cards', 'cards'])}"],
            lambda: [
                f"remove {self.pick(['1 chit in bag at random', '2 models at random', 'all models where 1d2 is 1'])}"
            ],
        ]
        if "power" not in stored:
            simple.append(lambda: [f"signal echo(power: {self.number(names, 0)})"])
        if depth < 2:
            simple += [lambda: ["stop"], lambda: [f"refuse if {self.condition(names)}"]]
        if model:
            own = [f"add 1 to wounds of {model}", f"set shaken of {model} to 1d2 is 1", f"remove {model} from models"]
            simple += [lambda: [self.pick([*own, f"hurt({model})"])]] * 14
        compound = [
            lambda: [f"if {self.condition(names)}:", *inside()],
            lambda: [f"if {self.condition(names)}:", *inside(), "otherwise:", *inside()],
            lambda: ["roll 1d3:", "  1:", *("  " + each for each in inside()), "  2-3: add 1 to score"],
            *[over_numbers, over_models] * 2,
        ]
        return self.pick(simple + compound * depth)()

    def pack(self):
        def clause(head, stored, depth):
            return [f"  {head}:", *("  " + line for line in self.block(stored, stored, depth))]

        lines = ["rule opening", *clause("on go", NUMBERS, 2)]
        lines += ["rule closing", *clause("on go", NUMBERS, 1)] * (self.chance.random() < 0.5)
        lines += ["rule echoing", *clause("on echo", ["power", "score"], 0)]
        lines += ["ability brave", self.pick(["  on echo: add 1 to power", "  on go if 1d2 is 1: add 1 to lost"])]
        lines += ["rule watching", "  when score > 1: add 1d2 to heat"] * (self.chance.random() < 0.2)
        return VOCABULARY + "\n".join(lines) + "\n"


class PoolWriter(Writer):
    """Also writes pools whose size or target is worked out, and tables that are rolled for their results."""

    def number(self, names, depth=2):
        name = self.pick(names)
        pools = [f"(lesser(2, {name}))d2 counting 2+", f"2d2 counting >= {name}", "(1d2)d2 rerolling 1"]
        if self.chance.random() < 0.3:
            return f"({self.pick([*pools, 'result of purse', f'result of purse + {name}'])})"
        return super().number(names, depth)

    def pack(self):
        return super().pack() + PURSE


def every_ending(pack, state, action):
    """Face by face, with the engine that plays the game. Raises `TooLong`."""
    todo = [((), Fraction(1))]
    for _ in range(MOST_PATHS):
        answers, chance = todo.pop()
        ending = step(pack, state, action, Inputs(answers), narrate=False)
        if not isinstance(ending, Asked):
            yield ending, chance
        elif dice := ending.question.dice:
            throws = list(product(range(1, dice.sides + 1), repeat=dice.count))
            todo += [((*answers, faces), chance / len(throws)) for faces in throws]
        else:
            todo.append(((*answers, ending.question.default), chance))
        if not todo:
            return
    raise TooLong


def by_brute_force(pack, state, signal):
    """The chance of each change, field and removal, and of a refusal."""
    chances = Counter()
    for ending, chance in every_ending(pack, state, signal):
        if isinstance(ending, Refused):
            chances[Outcome("refused")] += chance
            continue
        after = ending.state
        found = [Outcome("field", *each) for each in ending.data.items()]
        found += [
            Outcome("changed", name, value)
            for name, value in after.facts.items()
            if state.facts.get(name, value) != value
        ]
        for name in state.collections["models"]:
            if name not in after.collections["models"]:
                found.append(Outcome("removed", name))
                continue
            changed = after.things[name].fields.items() - state.things[name].fields.items()
            found += [Outcome("changed", f"{name}.{field}", value) for field, value in changed]
        found += [Outcome("drawn", each.cause.rule, each.status) for each in ending.effects if is_over(each)]
        found += [Outcome("drawn", copy.rule, copy.status) for copy in after.copies]
        chances.update(dict.fromkeys(found, chance))
    return chances


def is_over(effect):
    return effect.kind == "status" and effect.status in ("spent", "lapsed")
