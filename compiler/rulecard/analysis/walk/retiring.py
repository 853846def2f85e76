"""Takes out of a world what the rest of the step will never touch, and marks it on the path instead.

Once the hits have become wounds, worlds that differ only in their hits are one. The chance of each number of hits is
still known, from the marks.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace

from rulecard.analysis.walk.mentions import removal
from rulecard.analysis.walk.outcomes import Outcome
from rulecard.analysis.walk.replay import Ending, Replay
from rulecard.analysis.walk.spreads import Spread
from rulecard.analysis.walk.worlds import World, without

Retired = tuple[World, Sequence[Hashable]]


def retire(
    replay: Replay, spread: Spread[Ending], names: Collection[str], lets: Collection[str] = ()
) -> Spread[Ending]:
    """Facts and fields of the moment with these `names`, and these local names."""
    if not (names or lets):
        return spread
    found = {world: retired(replay, world, names, lets) for world in {world for world, _ in spread.ways}}
    if all(new is old for old, (new, _) in found.items()):
        return spread
    if len(found) == 1 and not spread.marks:  # as after a throw: no endings can merge
        [(world, labels)] = found.values()
        ways = {(world, value): number for (_, value), number in spread.ways.items()}
        marks = {ending: dict.fromkeys(labels, number) for ending, number in ways.items()} if labels else None
        return Spread(ways, spread.total, marks, spread.cost)
    return spread.marked(lambda ending: ((found[ending[0]][0], ending[1]), found[ending[0]][1]))


def retired(replay: Replay, world: World, names: Collection[str], lets: Collection[str] = ()) -> Retired:
    if world is replay.worlds.nowhere:
        return world, ()
    scene, state, first = world.scene, world.state, replay.start.facts
    if not names:
        return replay.worlds.with_locals(world, without(scene.locals, lets)), ()
    outcomes = [Outcome("field", name, value) for name, value in scene.data if name in names]
    changed = [name for name in names if state.facts.get(name, ...) != first.get(name, ...)]
    if changed:
        outcomes += [Outcome("changed", name, state.facts[name]) for name in changed if name in state.facts]
        facts = {name: value for name, value in state.facts.items() if name not in changed}
        state = replace(state, facts=facts | {name: first[name] for name in changed if name in first})
    position = replay.worlds.position(state, scene.position) if changed else scene.position
    left = position, without(scene.data, names), without(scene.locals, lets), *scene[3:]
    return replay.worlds.world(left), replay.labels(outcomes)


def retired_thing(replay: Replay, world: World, name: str, kept: Collection[str]) -> Retired:
    """One thing's fields, and whether it is in play, but for the names that must be `kept`."""
    state, start = world.state, replay.start
    if world is replay.worlds.nowhere or name not in state.things or name not in start.things:
        return world, ()
    now, before = state.things[name], start.things[name].fields
    plural = replay.run.pack.things[now.kind].plural
    if name not in start.collections[plural] or removal(plural) in kept:  # nothing is told of a thing that leaves play
        return world, ()
    fields = {key: value for key, value in before.items() if key not in kept}
    fields |= {key: value for key, value in now.fields.items() if key in kept}
    outcomes, collections = [], state.collections
    if name in collections[plural]:
        changed = (each for each in now.fields.items() if each[0] not in kept and each[1] != before.get(each[0]))
        outcomes = [Outcome("changed", f"{name}.{key}", value) for key, value in changed]
    elif plural not in kept and fields == before:
        outcomes = [Outcome("removed", name)]
        order = {each: at for at, each in enumerate(start.collections[plural])}
        members = sorted([*collections[plural], name], key=lambda each: order.get(each, len(order)))
        collections = {**collections, plural: tuple(members)}
    state = replace(state, things={**state.things, name: now._replace(fields=fields)}, collections=collections)
    return replay.worlds.changed(world, state), replay.labels(outcomes)
