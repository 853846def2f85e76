"""Whatever lasts is carried whole or named to the player, whatever the edit.

A pack is made from parts that each have a number of their own, which no edit changes. So the test knows what each thing
is, whatever it comes to be called, and never asks the code under test.
"""

import random
from dataclasses import dataclass, replace
from itertools import count

import pytest

from rulecard.game.journal.journal import Journal
from rulecard.game.journal.log import read_log, write_log
from support import pack_of, play, signal

KINDS = ("fact", "field", "value", "member", "row")


@dataclass(frozen=True)
class Part:
    kind: str
    number: int
    name: str  # a row may have none
    words: str
    lasts: bool = True


def text_of(parts, renamed):
    facts, fields, values, members, rows = ([each for each in parts if each.kind == kind] for kind in KINDS)

    def variable(each):
        return f'{each.name}: number, starts 0{", lasts forever" if each.lasts else ""} says "{each.words}"'

    lines = ['pack saga "Saga"', "period mission starts at go", "moment go", *(f"moment m{n}" for n in range(9))]
    lines += [f"fact {variable(each)}" for each in facts]
    lines += [f"scale medal: {', '.join(each.name for each in values)}", "thing pilot, pilots"]
    lines += [f"  {variable(each)}" for each in fields]
    lines += ["list pilots", *(f'  {each.name} "{each.words}"' for each in members)]
    for name, kind in (("medals", "list of medal"), ("wing", "list of pilot")):
        lines.append(f"fact {name}: {kind}, starts [], lasts forever")
    lines += ["fact star: pilot, starts nothing, lasts forever", f'table loot "Loot" on 1d{len(rows)}']
    for roll, each in enumerate(rows, 1):
        lines += [f'  {roll} {each.name} "{each.words}"', f'    once on use: tell "use {each.number}"']
        lines += ["    lasts forever"] if each.lasts else []
    names = {each.number: each.name for each in parts}
    lines += [f"renamed {old} to {names[number]}" for old, number in renamed if number in names]
    return "\n".join(lines) + "\n"


def new_part(kind, fresh, chance):
    number = next(fresh)
    return Part(kind, number, "" if kind == "row" and chance.random() < 0.6 else f"n{number}", f"Words {number}")


def edit(parts, renamed, fresh, chance):
    """Gives the numbers of the parts that the edit may cost the player."""
    at = chance.randrange(len(parts))
    part, how = parts[at], chance.choice(["add", "remove", "replace", "shuffle", "rename", "say so", "reword", "end"])
    if how == "add":
        parts.insert(at, new_part(part.kind, fresh, chance))
    elif how == "shuffle":
        chance.shuffle(parts)
    elif how == "remove" and sum(each.kind == part.kind for each in parts) > 2:
        del parts[at]
        return {part.number}
    elif how == "replace":
        parts[at] = new_part(part.kind, fresh, chance)
        return {part.number}
    elif how == "say so" and part.name:
        renamed.append((part.name, part.number))
        parts[at] = replace(part, name=f"n{next(fresh)}", words=f"Words {next(fresh)}")
    elif how == "rename":
        parts[at] = replace(part, name=f"n{next(fresh)}")
        return {part.number} if part.kind == "value" else set()  # the others still have their words
    elif how == "reword":
        parts[at] = replace(part, words=f"Words {next(fresh)}")
        return set() if part.name else {part.number}
    elif how == "end":
        parts[at] = replace(part, lasts=False)
        return {part.number}
    return set()


def names_of(parts):
    rows = [each for each in parts if each.kind == "row"]
    return {each.number: each.name or f"loot_{rows.index(each) + 1}" for each in parts}


def fill(journal, parts, chance):
    """Gives each thing that now lasts: the name that a loss of it goes by, the parts that it needs, and its value."""
    facts, fields, values, members, rows = ([each for each in parts if each.kind == kind] for kind in KINDS)
    names, held = names_of(parts), []
    held += [(each.name, [each.number], chance.randrange(1, 10**6)) for each in facts if each.lasts]
    pairs = [(member, each) for member in members for each in fields if each.lasts]
    held += [(f"{a.name}.{b.name}", [a.number, b.number], chance.randrange(1, 10**6)) for a, b in pairs]
    stated = {name: value for name, _, value in held}
    for name, items in (("medals", values), ("wing", members), ("star", members)):
        numbers = [each.number for each in chance.choices(items, k=1 if name == "star" else 3)]
        stated[name] = names[numbers[0]] if name == "star" else [names[each] for each in numbers]
        held.append((name, numbers, "items"))
    play(journal, {"op": "set", "facts": stated})
    for row in (each for each in rows if each.lasts):
        if names[row.number] not in (each.rule for each in journal.state.copies):
            play(journal, {"op": "grant", "rule": names[row.number]})
        held.append((names[row.number], [row.number], "row"))
    return held


def is_whole(state, names, name, numbers, value):
    if not all(each in names for each in numbers):
        return False
    now = [names[each] for each in numbers]
    if value == "row":
        return now[0] in (each.rule for each in state.copies)
    if value == "items":
        return state.facts[name] == (now[0] if name == "star" else tuple(now))
    return (state.facts[now[0]] if len(now) == 1 else state.things[now[0]].fields[now[1]]) == value


@pytest.mark.parametrize("seed", range(40))
def test_whatever_lasts_is_carried_whole_or_named(seed):
    chance, fresh, renamed = random.Random(seed), count(1), []
    parts = [new_part(kind, fresh, chance) for kind in KINDS for _ in range(3)]
    journal = Journal(pack_of(text_of(parts, renamed)))
    for _ in range(3):
        held, before, at_risk = fill(journal, parts, chance), {each.number: each for each in parts}, set()
        for _ in range(chance.randint(1, 5)):
            at_risk |= edit(parts, renamed, fresh, chance)
        for part in parts:  # two edits together may leave nothing to know it by
            old = before.get(part.number, part)
            if old.name != part.name and old.words != part.words and (old.name, old.number) not in renamed:
                at_risk.add(part.number)
        journal = Journal(pack_of(text_of(parts, renamed)), pages=journal.pages)
        reply, names = play(journal, signal("go")), names_of(parts)
        aside = {each["name"] for each in journal.entry(journal.revision).get("set_aside", ())}
        assert sum(each.startswith("Set aside: ") for each in reply.get("rules_changed", ())) == len(aside)
        for name, numbers, value in held:
            whole = is_whole(journal.state, names, name, numbers, value)
            assert whole != (name in aside), name
            assert whole or at_risk & set(numbers), name
        # Nothing has become something else.
        own_rows = {names.get(numbers[0]) for _, numbers, value in held if value == "row"}
        assert {each.rule for each in journal.state.copies} <= own_rows
        for part in (each for each in parts if each.kind == "fact" and each.number not in before):
            assert journal.state.facts[part.name] == 0
    assert read_log(write_log(journal)).journal.state == journal.state
