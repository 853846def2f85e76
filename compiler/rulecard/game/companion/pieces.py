"""What a tap on the board shows: a piece's card, and where it may go or strike."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rulecard.engine.grid import boards_of
from rulecard.engine.questions import Open, Refusal
from rulecard.engine.run import Frame, Run
from rulecard.game.companion.board import board_for
from rulecard.game.companion.commands import Commands, label_for, word_for
from rulecard.game.companion.squares import space_of
from rulecard.game.companion.trials import Data, Trials
from rulecard.game.labels import words_for
from rulecard.model import types as t
from rulecard.model.library import SPACES
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.rules import rule_text

Shown = dict[str, Any]


def piece_field(trials: Trials, moment: Moment) -> Field | None:
    """The first field that the player must give, if it is something that stands on the board."""
    first = next(iter(trials.needed(moment, {})), None)
    thing = trials.pack.things.get(first.type) if first else None
    return first if thing and thing.field_of_type(t.SPACE) else None


def cards_at(commands: Commands, space: str) -> list[Shown]:
    """A card for each thing on a space, the player's own pieces first, with what he may do with it."""
    run, trials = commands.run, Trials(commands.run)
    here = (board_for(run) or {"spaces": {}})["spaces"].get(space, [])
    here = sorted(here, key=lambda each: (each["layer"] != "piece", each["player"] != run.player))
    return [
        {
            "id": each["id"],
            "title": english.capitalised(each["label"]),
            **(_card(run, each["id"]) if each["id"] in run.things else {"lines": [], "abilities": []}),
            "uses": list(_uses(commands, trials, each["id"])),
        }
        for each in here
    ]


def next_choice(trials: Trials, moment: Moment, data: Data) -> Shown | None:
    """The next field to give, if its values can be listed, with those that the rules allow."""
    needed = trials.needed(moment, data)
    if not needed or not (values := trials.values(needed[0].type)):
        return None
    field, run = needed[0], trials.run
    allowed = [each for each in values if _leads_on(trials, moment, {**data, field.name: each})]
    return {
        "field": field.name,
        "label": Subject(field).noun,
        "last": len(needed) == 1,
        "on_board": field.type == t.SPACE,
        "options": [{"label": words_for(run, each, field.type), "enter": str(each)} for each in allowed],
    }


def _leads_on(trials: Trials, moment: Moment, data: Data) -> bool:
    """Of two spaces, such as a trench's ends, the second is tried only beside the first."""
    needed, spaces = trials.needed(moment, data), [each for each in moment.fields if each.type == t.SPACE]
    first = next((data[each.name] for each in spaces if each.name in data), None)
    if first and len(needed) == 1 and needed[0].type == t.SPACE:
        return any(trials.allows(moment, {**data, needed[0].name: each}) for each in _beside(trials.run, first))
    return trials.is_open(moment, data)


def _beside(run: Run, space: str) -> list[str]:
    boards = boards_of(run)
    x, y = boards.point(space)
    near = (boards.at((x + across, y + down)) for across in (0, -1, 1) for down in (0, -1, 1))
    return [each for each in near if each and boards.adjacent(space, each)]


def _uses(commands: Commands, trials: Trials, name: str) -> Iterator[Shown]:
    """`spaces` has the line to type for each space that is allowed. It is None if the command takes no space.

    `order` is the command's place among those that do, so that each keeps its own mark on the board.
    """
    taking = [(each, field) for each in commands.moments if (field := piece_field(trials, each))]
    aimed = [each for each, _ in taking if any(field.type == t.SPACE for field in trials.needed(each, {}))]
    for moment, field in taking:
        if name in trials.values(field.type) and trials.is_open(moment, data := {field.name: name}):
            needed, line = trials.needed(moment, data), f"{word_for(moment)} {field.name} {name}"
            aims = len(needed) == 1 and needed[0].type == t.SPACE
            spaces = _reached(trials, moment, data, needed[0], str(space_of(trials.run, name))) if aims else None
            yield {
                "word": word_for(moment),
                "label": label_for(moment),
                "given": data,
                "order": aimed.index(moment) if moment in aimed else None,
                "line": f"{line} {needed[0].name}" if aims else line,
                "spaces": spaces and {space: f"{line} {rest}" for space, rest in spaces.items()},
            }


def _reached(trials: Trials, moment: Moment, data: Data, field: Field, start: str) -> dict[str, str]:
    """Where the moment also takes spaces to go by, a space that can't be reached directly may be by way of another."""
    spaces = trials.values(t.SPACE)
    ways = {str(each): list[str]() for each in spaces if trials.allows(moment, {**data, field.name: each})}
    by = next((each.name for each in moment.fields if each.type == SPACES and each.usually), "")
    reached = list(ways) if by else []
    for here in reached:
        for there in (each for each in _beside(trials.run, here) if each not in ways and each != start):
            if trials.allows(moment, {**data, field.name: there, by: [*ways[here], here]}):
                ways[there] = [*ways[here], here]
                reached.append(there)
    return {space: " ".join([field.name, space, *([by, *way] if way else ())]) for space, way in ways.items()}


def _card(run: Run, name: str) -> Shown:
    """The values on the card of its kind, how it stands now, and its abilities."""
    from rulecard.wording.entries import Entries

    pack, lines, abilities = run.pack, list[str](), list[Any]()
    thing = pack.things[run.things[name].kind]
    for field in thing.fields:
        value = run.field(name, field.name)
        member = pack.members.get(str(value)) if field.type in pack.things else None
        if member and not (sort := pack.collections[member.collection]).players:
            shown = tuple(each.name for each in sort.fields if not (each.bookkeeping or t.element_of(each.type)))
            values = Entries(pack).member(member, shown).values if shown else ()
            lines += [", ".join(f"{heading} {words}" for heading, words in values)] if values else []
        elif field.type == t.list_of(t.ABILITY) and isinstance(value, tuple):
            abilities += value
        elif field.name in thing.called_by or not value or run.hidden(value, run.player) or t.element_of(field.type):
            continue
        elif field.type == t.YES_NO:
            lines.append(Subject(field, "it").statement(True))
        elif value != _start(run, thing.name, field):
            label = field.says.text if field.says and "{" not in field.says.text else english.spaced(field.name)
            lines.append(f"{label}: {words_for(run, value, field.type)}")
    return {
        "lines": [english.sentence(each) for each in lines],
        "abilities": [{"title": pack.rules[each].title, "text": rule_text(pack, each)} for each in abilities],
    }


def _start(run: Run, kind: str, field: Field) -> t.Value:
    with suppress(Open, Refusal, KeyError):
        if starts := run.pack.meaning.things[kind].fields[field.name].starts:
            value: t.Value = run.program.expression(starts)(Frame(run))
            return value
    return None
