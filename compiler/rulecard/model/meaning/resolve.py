"""The meaning of a pack: its checked declarations under its rulings, with every order made explicit."""

from collections.abc import Iterable
from functools import cached_property
from typing import TypeVar, assert_never

from rulecard.model import types as t
from rulecard.model.checked import declarations as d
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Clause, Line, Remembers, SettledLine, Variable
from rulecard.model.checked.sequences import Sequence, Step
from rulecard.model.checked.statements import Say
from rulecard.model.meaning import order, starting
from rulecard.model.meaning.behaviour import Behaviour, behaviour_of, borrowed
from rulecard.model.meaning.footprints import Cell, Footprints
from rulecard.model.meaning.rulings import settled, settled_lines
from rulecard.model.meaning.single_uses import used_flag
from rulecard.model.nodes import walk
from rulecard.model.rules import Waits
from rulecard.model.vocabulary import Field
from rulecard.model.written_pack import DRAW, ROLL, WrittenPack

D = TypeVar("D", Variable, d.Thing, d.Member, d.Moment, d.Grid, d.Definition, d.Action, d.Script, d.Table, Sequence)

EDITION = 3
"""Which corrections the meaning has. A saved game goes on under the edition that its rules were stored with.

In edition 1, starting values are worked out in the order written; a row's `applies if` replaces its tag's; `nothing`
is not equal to 0, no or an empty list; and a clause that names no stage always takes the usual one. Dice and lists
may give a secret away, and what lasts goes on naming a thing that is gone. Up to edition 2, a rule that signals a
moment which no rule carries out does not tell the player to; nor is he told of a value that a moment's thing has
already; a cap may come before what it should cap; and no rule hears of the start of a new game's sequence of play.
"""
_BUILT_IN = {
    moment.name: d.Moment(moment.name, tuple(Variable(each.name, each.type, field=each) for each in moment.fields))
    for moment in (DRAW, ROLL)
}


class Meaning:
    """Each part is resolved when it is first asked for, so that a large pack starts quickly."""

    def __init__(self, pack: WrittenPack, checked: tuple[d.Declaration, ...], edition: int) -> None:
        self._pack, self._checked, self._edition, self._corrected = pack, checked, edition, edition > 1
        self.nothing_is_empty = self._corrected
        self._behaviours: dict[str, Behaviour] = {}
        self._declared: dict[str, list[order.Placed]] = {}
        self._row_reads: dict[str, dict[int, set[Cell]]] = {}
        self._in_order: dict[str, list[order.Placed]] = {}

    def _all(self, kind: type[D]) -> dict[str, D]:
        return {each.name: settled(self._pack.rulings, each) for each in self._checked if isinstance(each, kind)}

    # ---- The game's words

    @cached_property
    def facts(self) -> dict[str, Variable]:
        return self._all(Variable)

    @cached_property
    def things(self) -> dict[str, d.Thing]:
        return self._all(d.Thing)

    @cached_property
    def members(self) -> dict[str, d.Member]:
        return self._all(d.Member)

    @cached_property
    def moments(self) -> dict[str, d.Moment]:
        """The pack's own, and the built-in ones that have a field."""
        return self._all(d.Moment) | _BUILT_IN

    @cached_property
    def grid(self) -> tuple[e.Binding, ...]:
        return tuple(setting for each in self._all(d.Grid).values() for setting in each.settings)

    @cached_property
    def definitions(self) -> dict[str, d.Definition]:
        return self._all(d.Definition)

    @cached_property
    def field_tests(self) -> dict[str, list[tuple[str, e.MomentField]]]:
        """By field, the conditions that only ask it of a moment's thing, each with that thing. They word it there."""
        found: dict[str, list[tuple[str, e.MomentField]]] = {}
        for name, meant in self.definitions.items():
            part, test = self._pack.definitions[name], meant.otherwise
            is_plain = part.says and not (part.parameters or meant.cases) and meant.type == t.YES_NO
            if is_plain and isinstance(test, e.FieldOf) and isinstance(test.owner, e.MomentField):
                found.setdefault(test.name, []).append((name, test.owner))
        return found

    @cached_property
    def actions(self) -> dict[str, d.Action]:
        return self._all(d.Action)

    @cached_property
    def scripts(self) -> dict[str, d.Script]:
        return self._all(d.Script)

    @cached_property
    def sequence(self) -> Sequence | None:
        return next(iter(self._all(Sequence).values()), None)

    @cached_property
    def step_positions(self) -> dict[str, int]:
        """Where each step stands among the lines of the sequence."""
        lines = enumerate(self.sequence.lines if self.sequence else ())
        return {line.name: at for at, line in lines if isinstance(line, Step)}

    def variable(self, node: e.Stored) -> Variable:
        """The declaration of what an expression reads, or a statement changes."""
        match node:
            case e.Fact():
                return self.facts[node.name]
            case e.MomentField():
                return self.moments[node.moment].fields[node.name]
            case e.Memory():
                return self._memory.get((node.rule, node.name)) or used_flag(node.name)
            case e.FieldOf():
                return self.things[node.owner.type].fields[node.name]
            case e.Collection():
                return Variable(node.name, node.type, field=Field(node.name, node.type))
            case _:
                assert_never(node)

    @cached_property
    def _memory(self) -> dict[tuple[str, str], Variable]:
        found: dict[tuple[str, str], Variable] = {}
        for name, lines in self._lines.items():
            for line in lines:
                if isinstance(line, Remembers):
                    owner = self._pack.rules[name].twin or name
                    found.setdefault((owner, line.variable.name), settled(self._pack.rulings, line.variable))
        return found

    @cached_property
    def ordered_fields(self) -> frozenset[str]:
        return frozenset(each.name for each in self._checked if isinstance(each, d.OrderedField))

    @cached_property
    def starts(self) -> dict[starting.Start, e.Expression]:
        """Every starting value, in the order that they are worked out. Raises `Circle`."""
        words = starting.Vocabulary(self._pack, self.facts, self.things, self.members, self.definitions, self.grid)
        return starting.in_order(words) if self._corrected else starting.as_written(words)

    @cached_property
    def starts_of_made(self) -> dict[str, list[tuple[str, e.Expression]]]:
        """Those of a thing that play makes, by its kind."""
        found: dict[str, list[tuple[str, e.Expression]]] = {kind: [] for kind in self.things}
        for start, value in self.starts.items():
            if start.thing == starting.MADE:
                found[start.kind].append((start.name, value))
        return found

    def is_left_to_the_player(self, moment: str) -> bool:
        """Whether a rule that signals this moment must tell the player, since no rule of the pack carries it out."""
        declared = self._pack.moments[moment]
        does_more = self.periods_started_by(moment) or not all(each.type for each in declared.fields)
        acts = (cell.part != "moment" for each in self._as_declared(moment) for cell in each.footprint.writes)
        return self._edition > 2 and not (declared.only_by_rule or does_more or any(acts))

    def periods_started_by(self, moment: str) -> list[str]:
        """A period's start is also the start of each period within it."""
        periods = self._pack.periods.values()
        started = [period.name for period in periods if period.moment == moment]
        for name in started:
            started += [period.name for period in periods if period.within == name and period.name not in started]
        return started

    # ---- Rules

    @cached_property
    def _lines(self) -> dict[str, tuple[Line, ...]]:
        return {each.name: each.lines for each in self._checked if isinstance(each, d.Rule)}

    @cached_property
    def table_dice(self) -> dict[str, e.Expression]:
        return {name: table.dice for name, table in self._all(d.Table).items()}

    @cached_property
    def charts(self) -> dict[str, d.Table]:
        """The tables that have a grid or modifiers."""
        return {name: table for name, table in self._all(d.Table).items() if table.by or table.modifiers}

    @cached_property
    def modified_tables(self) -> dict[str, None]:
        """Those that have modifiers of their own, or whose roll a clause may modify."""
        found = [name for name, table in self.charts.items() if table.modifiers]
        rules = (each for each in self._checked if isinstance(each, d.Rule | d.Tag | d.Table))
        clauses = (node for node in walk(*(line for each in rules for line in each.lines)) if isinstance(node, Clause))
        return dict.fromkeys(found + [each.table for each in clauses if each.modifies_roll])

    @cached_property
    def cards(self) -> dict[str, dict[str, e.Expression]]:
        """The fields of each card, which are constants."""
        tables = (each for each in self._checked if isinstance(each, d.Table))
        return {card.name: {each.name: each.value for each in card.values} for table in tables for card in table.cards}

    @cached_property
    def rolled_titles(self) -> dict[str, Say]:
        return {each.name: each.title for each in self._checked if isinstance(each, d.Rule) and each.title}

    @cached_property
    def table_lines(self) -> dict[str, tuple[SettledLine, ...]]:
        return {each.name: self._resolved(each.lines) for each in self._checked if isinstance(each, d.Table)}

    @cached_property
    def tables_that_set_waiting(self) -> frozenset[str]:
        """A roll made `instead` passes its terms on, except to a table that has its own say under any reading."""
        tables = (each for each in self._checked if isinstance(each, d.Table))
        return frozenset(each.name for each in tables if any(isinstance(node, Waits) for node in walk(*each.lines)))

    @cached_property
    def tag_lines(self) -> dict[str, tuple[SettledLine, ...]]:
        return {each.name: self._resolved(each.lines) for each in self._checked if isinstance(each, d.Tag)}

    def behaviour(self, name: str) -> Behaviour:
        if name not in self._behaviours:
            rule = self._pack.rules[name]
            own = self._resolved(self._lines.get(name, ()))
            if rule.twin:
                own = (*borrowed(self._resolved(self._lines.get(rule.twin, ())), own), *own)
            shared = (
                *self.table_lines.get(rule.table, ()),
                *(line for tag in rule.tags for line in self.tag_lines[tag]),
            )
            self._behaviours[name] = behaviour_of(rule, shared, own, self._pack.longest_period, self._corrected)
        return self._behaviours[name]

    @cached_property
    def _removed(self) -> set[str]:
        return {name for kind, name in self._pack.changed if kind == "rule" and name not in self._pack.rules}

    def _resolved(self, lines: tuple[Line, ...]) -> tuple[SettledLine, ...]:
        return settled_lines(self._pack.rulings, lines, self._removed)

    # ---- Order

    @cached_property
    def footprints(self) -> Footprints:
        return Footprints(self.definitions, self.actions)

    @cached_property
    def twins(self) -> dict[str, list[str]]:
        """The rows that share a history, in the order of their tables, by the name that they are counted under."""
        shared = {rule.twin for rule in self._pack.rules.values() if rule.twin}
        found: dict[str, list[str]] = {}
        for rule in self._pack.rules.values() if shared else ():
            if (history := rule.twin or rule.name) in shared:
                found.setdefault(history, []).append(rule.name)
        return found

    @cached_property
    def standing(self) -> dict[str, int]:
        """The rules that are never drawn, each with its place in the order that they act within a stage."""
        rules = {name: rule for name, rule in self._pack.rules.items() if rule.kind != "row"}
        return {name: place for place, name in enumerate(order.standing_order(rules))}

    def rank(self, rule: str, number: int) -> order.Rank:
        """When one of a rule's clauses acts, among all those on its moment."""
        clauses, usual = self.behaviour(rule).clauses, self._usual_rank(rule, number)
        moment = self._pack.moments.get(clauses[number].moment)
        if not (self._corrected and moment and moment.fields) or clauses[number].stage or rule in self._declared_order:
            return usual
        placed = self._placed(rule, number, usual)
        is_alone = usual.rule == order.DRAWN and sum(each.moment == moment.name for each in clauses) == 1
        if is_alone and order.only_looks(placed):
            return usual._replace(clause=1)  # after the other drawn rules
        if len(moment.stages) > 1 and not (moment.usual_stage or (self._edition > 2 and order.is_a_cap(placed))):
            placed = order.ahead_of_rows(placed, self._read_by_rows(moment.name))
        gates = self.footprints.of(self.moments[moment.name].only_if).reads
        return order.in_time(placed, self._as_declared(moment.name), gates)

    def placed(self, rule: str) -> list[order.Placed]:
        return [
            self._placed(rule, number, self.rank(rule, number)) for number in range(len(self.behaviour(rule).clauses))
        ]

    def standing_clauses(self, trigger: str) -> list[order.Placed]:
        """In the order that they act."""
        if trigger not in self._in_order:
            moved = (
                each._replace(rank=self.rank(each.rule.name, each.rank.clause)) for each in self._as_declared(trigger)
            )
            self._in_order[trigger] = sorted(moved, key=lambda each: each.rank)
        return self._in_order[trigger]

    def _read_by_rows(self, moment: str) -> dict[int, set[Cell]]:
        """What drawn rules go by, in each stage that they name."""
        if moment not in self._row_reads:
            found = self._row_reads[moment] = {}
            rows = (self.behaviour(name) for name, rule in self._pack.rules.items() if rule.table and rule.lines)
            for clause in (each for row in rows for each in row.clauses if each.moment == moment and each.stage):
                stage = self._pack.moments[moment].stage_names.index(clause.stage)
                found.setdefault(stage, set()).update(self.footprints.of(clause).reads)
        return self._row_reads[moment]

    def _usual_rank(self, rule: str, number: int) -> order.Rank:
        """A clause that names no stage takes its moment's usual one, or else the last."""
        clause, stage = self.behaviour(rule).clauses[number], 0
        if (moment := self._pack.moments.get(clause.moment)) and moment.stages:
            stage = moment.stage_names.index(clause.stage or moment.default_stage)
        return (
            order.Rank(stage, self.standing[rule], number)
            if rule in self.standing
            else order.Rank(stage, order.DRAWN, 0)
        )

    def _placed(self, rule: str, number: int, rank: order.Rank) -> order.Placed:
        behaviour = self.behaviour(rule)
        clause = behaviour.clauses[number]
        condition = e.all_of(list(filter(None, (behaviour.applies, clause.condition))))
        return order.Placed(behaviour.rule, clause, rank, self.footprints.of(clause, behaviour.applies), condition)

    def _as_declared(self, trigger: str) -> list[order.Placed]:
        """The standing clauses on a trigger, before any is brought forward."""
        if trigger not in self._declared:
            numbers = self._standing_by_trigger.get(trigger, ())
            placed = (self._placed(rule, number, self._usual_rank(rule, number)) for rule, number in numbers)
            self._declared[trigger] = sorted(placed, key=lambda each: each.rank)
        return self._declared[trigger]

    @cached_property
    def _standing_by_trigger(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for rule in self.standing:
            for number, clause in enumerate(self.behaviour(rule).clauses):
                found.setdefault(clause.trigger, []).append((rule, number))
        return found

    @cached_property
    def _declared_order(self) -> frozenset[str]:
        """The rules that are declared to act after another, and so are never brought forward."""
        return frozenset(
            second for _, second in order.declared_pairs({name: self._pack.rules[name] for name in self.standing})
        )

    @cached_property
    def _twins(self) -> dict[str, list[str]]:
        twins: dict[str, list[str]] = {}
        for rule in self._pack.rules.values():
            if rule.twin:
                twins.setdefault(rule.twin, []).append(rule.name)
        return twins

    def sharing_history(self, name: t.Value) -> tuple[str, ...]:
        """The rows that count as repeats of this one, itself included. There are none for a rule that is gone."""
        if not isinstance(name, str) or name not in self._pack.rules:
            return ()
        history = self.behaviour(name).history
        return (history, *self._twins.get(history, ()))

    def with_included(self, abilities: Iterable[t.Value]) -> list[t.Value]:
        """These abilities, and those that they include."""
        found = list(abilities)
        for name in found:
            rule = self._pack.rules.get(str(name))
            found += [each for each in (rule.includes if rule else ()) if each not in found]
        return found
