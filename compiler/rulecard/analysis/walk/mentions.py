"""Which facts and fields a piece of the rules may touch, through all that it uses, signals and draws.

Names are compared without their owners, which can only make a walk keep too much.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Applies, Clause, Lasts, Remembers, Starts, Under, Variable
from rulecard.model.library import FUNCTIONS
from rulecard.model.nodes import Node, children
from rulecard.model.pack import Pack
from rulecard.model.rules import ARRIVAL, WATCH
from rulecard.model.written_pack import DRAW

_TABLES = "tables", ""
AT_ANY_TIME = "always", ""


@dataclass
class Mentions:
    names: set[str] = field(default_factory=set)  # in any way but the next two
    sums: set[e.Fact | e.MomentField] = field(default_factory=set)  # numbers that are added to
    of_item: set[str] = field(default_factory=set)  # fields of the item in hand, and collections that it leaves
    writes: set[str] = field(default_factory=set)
    locals: set[str] = field(default_factory=set)  # in the piece itself, and not in what it uses
    fields: set[tuple[str, str]] = field(default_factory=set)  # of things, each after its kind
    parts: set[tuple[str, str]] = field(default_factory=set)
    rolls: bool = False  # dice, a pick at random or a table; or it signals, which may lead to them
    sees_the_game: bool = False
    statuses: bool = False  # it asks what has become of a rule

    @cached_property
    def all(self) -> frozenset[str]:
        return frozenset([*self.names, *self.of_item, *(each.name for each in self.sums)])


def removal(plural: str) -> str:
    """Stands among names for the taking of a thing out of play."""
    return f"-{plural}"


class Mentioner:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._parts: dict[tuple[str, str], Mentions] = {}
        self._found: dict[Hashable, tuple[tuple[Node, ...], Mentions]] = {}

    @cached_property
    def variables(self) -> list[Variable]:
        meaning = self._pack.meaning
        owners: list[d.Thing | d.Moment] = [*meaning.things.values(), *meaning.moments.values()]
        return [*meaning.facts.values(), *(each for owner in owners for each in owner.variables)]

    @cached_property
    def everything(self) -> frozenset[str]:
        plurals = self._pack.collections
        names = [each.name for each in self.variables] + [each.name for each in DRAW.fields]
        return frozenset([*names, *plurals, *map(removal, plurals)])

    @cached_property
    def always(self) -> frozenset[str]:
        """What may be touched between any two clauses: by rules that watch, start or end, or by the engine itself."""
        return self._closed(Mentions(parts={AT_ANY_TIME})).all

    def of(self, *nodes: Node | None, item: str = "") -> Mentions:
        """`item` is the variable of the loop that these are the body of."""
        key = item, *map(id, nodes)
        if key not in self._found:
            given = tuple(filter(None, nodes))
            self._found[key] = given, self._closed(self._direct(given, item))
        return self._found[key][1]

    def _closed(self, found: Mentions) -> Mentions:
        todo = list(found.parts)
        while todo:
            more = self._part(todo.pop())
            todo += more.parts - found.parts
            for name in ("names", "sums", "writes", "fields", "parts"):
                getattr(found, name).update(getattr(more, name))
            found.rolls |= more.rolls
            found.sees_the_game |= more.sees_the_game
            found.statuses |= more.statuses
        return found

    def _direct(self, nodes: Iterable[Node], item: str = "") -> Mentions:
        found, todo = Mentions(), list(nodes)

        def is_item(node: Node) -> bool:
            return isinstance(node, e.Local) and node.variable == item

        while todo:
            node = todo.pop()
            inner: Iterable[Node] = children(node)
            if isinstance(node, s.Change):
                found.writes.add(node.target.name)
            match node:
                case e.Constant() | e.Arithmetic() | e.Comparison() | e.Logic():
                    pass
                case s.Adjust(e.Fact() | e.MomentField() as target, amount) if t.is_number(target.type):
                    found.sums.add(target)
                    inner = iter([amount])
                case s.Discard(e.Collection(plural), thing) if is_item(thing):
                    found.of_item |= {plural, removal(plural)}
                    inner = iter([thing])
                case s.Discard() | s.Remove() if isinstance(node.target, e.Collection):
                    found.names.add(removal(node.target.name))
                case e.Local():
                    found.locals.add(node.variable)
                case e.FieldOf(name, owner):
                    (found.of_item if is_item(owner) else found.names).add(name)
                    found.fields.add((owner.type, name))
                case e.Throw() | e.Pool() | s.Selection(manner="random"):
                    found.rolls = True
                case e.NamedValue(name):
                    found.parts.add(("value", name))
                case s.Perform(name):
                    found.parts.add(("action", name))
                case s.Signal(name) | d.ModifierFrom(name):
                    found.parts |= {("moment", name), AT_ANY_TIME}
                    found.rolls = True
                case s.RollTable() | s.Draw() | e.Result():
                    found.parts |= {_TABLES, AT_ANY_TIME}
                    found.rolls = True
                case s.End():
                    found.parts.add(AT_ANY_TIME)
                case e.Function(name):
                    found.sees_the_game |= FUNCTIONS[name].needs_grid
                case Clause() if id(node) in self._of_abilities and self._pack.bearers:
                    found.names.add(self._pack.bearers.plural)
                case e.Status():
                    found.statuses = True
                case e.NewThing():
                    found.names.add(self._pack.things[node.type].plural)
                case e.Fact(name) | e.MomentField(name) | e.Memory(name) | e.Collection(name):
                    found.names.add(name)
            found.sees_the_game |= isinstance(node, _SEEING) and not isinstance(node, e.Local)
            found.sees_the_game |= isinstance(node, e.Local) and node.variable == e.THIS
            todo += inner
        return found

    def _part(self, key: tuple[str, str]) -> Mentions:
        if key not in self._parts:
            (kind, name), meaning = key, self._pack.meaning
            if kind in ("value", "action"):
                found = self._direct([meaning.definitions[name] if kind == "value" else meaning.actions[name]])
            elif kind == "moment":
                moment = meaning.moments[name]
                found = self._direct([moment, *(each for each in self._clauses if each.moment == name)])
                found.names |= self.everything if meaning.periods_started_by(name) else moment.fields.keys()
                found.writes |= found.names
            elif key == _TABLES:
                tables = [each for each in self._pack.checked if isinstance(each, d.Table)]
                found = self._direct(
                    [*tables, *(each for each in self._clauses if each.table or each.moment in ARRIVAL)]
                )
            else:
                found = self._direct(self._at_any_time())
                found.names.update(self._used_by_the_engine())
            self._parts[key] = found
        return self._parts[key]

    @cached_property
    def lines(self) -> list[Node]:
        """Every line of a rule, a tag or a table, under any ruling."""
        found: list[Node] = []
        todo = [
            line for each in self._pack.checked if isinstance(each, d.Rule | d.Tag | d.Table) for line in each.lines
        ]
        while todo:
            found.append(line := todo.pop())
            todo += (*line.then, *line.otherwise) if isinstance(line, Under) else ()
        return found

    @cached_property
    def _clauses(self) -> list[Clause]:
        return [each for each in self.lines if isinstance(each, Clause)]

    @cached_property
    def _of_abilities(self) -> set[int]:
        """Their clauses, which act only for the bearers that are in play."""
        abilities = (rule.name for rule in self._pack.rules.values() if rule.kind == "ability")
        return {id(clause) for name in abilities for clause in self._pack.meaning.behaviour(name).clauses}

    def _at_any_time(self) -> Iterator[Node]:
        yield from (each for each in self._clauses if each.moment in (WATCH, "start", "end"))
        yield from (each for each in self.lines if isinstance(each, Starts | Lasts | Applies | Remembers))
        yield from (*self.variables, *self._pack.meaning.grid)
        yield from (each.only_if for each in self._pack.meaning.moments.values() if each.only_if)

    def _used_by_the_engine(self) -> Iterator[str]:
        yield from read_by_the_engine(self._pack)
        yield from self._pack.meaning.ordered_fields
        for each in self.variables:
            yield from each.field.placeholders
            yield from (each.name, each.field.counted_by) if each.field.counted_by else ()


_SEEING = e.Named | e.Status | e.NewThing | e.Result


def read_by_the_engine(pack: Pack) -> Iterator[str]:
    for thing in pack.things.values():
        yield thing.secret_to
        yield from (field.name for field in thing.fields if field.type in (t.SPACE, t.list_of(t.ABILITY)))
