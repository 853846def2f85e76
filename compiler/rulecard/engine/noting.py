"""Takes notes of how things stand, for the words that are made once the step is over."""

import copy
from collections.abc import Iterable

from rulecard.engine.effects import Rolled
from rulecard.engine.notes import HIDDEN, DiceShown, Glance, Label, Named, Shown, Where
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Inputs, Run, Unknown
from rulecard.engine.secrets import items_of
from rulecard.engine.state import Slot
from rulecard.model import types as t
from rulecard.model.checked.expressions import Expression
from rulecard.model.nodes import Node, walk

_BYSTANDER = "?"  # a player who keeps no secrets
_DEEPEST_LABEL = 2  # a thing may be called after another thing, and that after a third


def shown(run: Run, value: t.Value, depth: int = 0) -> Shown:
    if isinstance(value, tuple):
        return tuple(shown(run, item, depth) for item in value)
    if not isinstance(value, str) or value in run.pack.members or not (thing := run.things.get(value)):
        return value
    kind = run.pack.things[thing.kind]
    if thing.counted or not kind.called or depth > _DEEPEST_LABEL:
        return Label(value, None)
    reader = run.keeper(value) or _BYSTANDER  # its label goes to all who may see it
    fields = ((name, shown_to(run, thing.fields.get(name), reader, depth + 1)) for name in kind.called_by)
    return Label(value, tuple(fields))


def shown_to(run: Run, value: t.Value, player: str, depth: int = 0) -> Shown:
    if isinstance(value, tuple):
        visible = tuple(shown(run, item, depth) for item in value if not run.hidden(item, player))
        return visible + (HIDDEN,) * (len(value) - len(visible))
    return HIDDEN if run.hidden(value, player) else shown(run, value, depth)


def loop_item(frame: Frame) -> Named | None:
    return Named(shown(frame.run, frame.item[0]), frame.item[1]) if frame.item else None


def where(frame: Frame, slot: Slot, player: str = "") -> Where:
    run = frame.run
    if slot.part != "moment":
        return Where(slot, shown(run, slot.owner), ())
    fields = run.meaning.moments[slot.owner].fields
    named = (fields[name] for name in slot.variable.field.placeholders if name in fields)
    known = ((each.name, (frame.data if each.field.type else run.facts).get(each.name)) for each in named)
    return Where(slot, None, tuple((name, shown_to(run, value, player)) for name, value in known))


def glance(frame: Frame, nodes: Iterable[Node], fields: Iterable[str] | None = None) -> Glance:
    """Of the moment's `fields`, or else all of them, and of the expressions under these nodes."""
    run, values = frame.run, {}
    if not run.narrate:
        return Glance()
    for node in walk(*nodes):
        is_told = isinstance(node, Expression) and (node.type in _TOLD or node.type in run.pack.things)
        if is_told and isinstance(node, Expression) and node not in values and (found := _public_value(frame, node)):
            values[node] = shown(run, found[0])
    names = (name for name in (frame.data if fields is None else fields) if name in frame.data)
    return Glance(values, {name: shown(run, frame.data[name]) for name in names if _is_public(run, frame.data[name])})


_TOLD = (t.NUMBER, t.MODIFIER, t.YES_NO, t.SPACE)


def _public_value(frame: Frame, node: Expression) -> tuple[t.Value] | None:
    """The value, if it can be had without dice, questions, or a look at any secret: the words may go to anyone."""
    run, aside = frame.run, copy.copy(frame)
    aside.run = Run(run.program, run.state(), Inputs(), _BYSTANDER, narrate=False)
    aside.data, aside.locals = dict(frame.data), dict(frame.locals)
    try:
        value = run.program.expression(node)(aside)
    except (Open, Refusal, Unknown, KeyError):  # KeyError: it speaks of a list's item, which is no one thing
        return None
    return (value,) if _is_public(run, value) and not aside.run.saw_secret else None


def _is_public(run: Run, value: t.Value) -> bool:
    return not any(map(run.keeper, items_of(value)))


def show_dice(frame: Frame, nothing_happens: bool = False) -> None:
    """Dice that changed nothing are shown all the same."""
    run = frame.run
    if run.unclaimed:
        rolls = tuple(run.unclaimed)
        note = DiceShown(loop_item(frame), nothing_happens) if run.narrate else None
        run.effects.append(Rolled(frame.cause()._replace(dice=rolls), "", note=note))
