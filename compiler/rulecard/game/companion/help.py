"""Help, completion, and the facts as they stand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulecard.engine.notes import HIDDEN
from rulecard.engine.noting import shown, shown_to
from rulecard.game.companion.commands import Command, Commands, word_for
from rulecard.game.companion.typed import Misread, Reader, wanted
from rulecard.game.labels import words_of
from rulecard.game.names import names_in
from rulecard.game.telling import Line, fact_words
from rulecard.game.values import collection, collection_seen, described, options
from rulecard.model import types as t
from rulecard.model.rules import Table
from rulecard.model.vocabulary import Field
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon

OWN_COMMANDS = {
    "roll": ("roll [TABLE]", "roll for me; at a question, `roll all` rolls until no more dice are asked for"),
    "use": ("use [RULE]", "spend a token"),
    "set": ("set FACT VALUE", "say what has changed; `set THING FIELD VALUE` for a thing, and `?` for not known"),
    "live": ("live", "the rules in play, in full"),
    "show": ("show [THING]", "the facts, or a thing, or a list of them"),
    "why": ("why [RULE]", "the dice, clause, source line and ruling behind the last step, or a rule"),
    "undo": ("undo", "take back the last step"),
    "redo": ("redo", "bring it back"),
    "gm": ("gm COMMAND [# reason]", "a game master's override; also `gm grant RULE` and `gm withdraw RULE`"),
    "as": ("as PLAYER", "pass the keyboard to another player"),
    "board": ("board", "draw the board, and name all that is on it"),
    "help": ("help [COMMAND]", "this list, or one command in full"),
    "quit": ("quit", "stop; the game is saved after every step"),
}
LATER_COMMANDS = {
    "next": ("next", "take the next step of the sequence of play; after that, Enter alone does"),
    "back": ("back", "take back the last answer, such as one die, and keep the rest of its step"),
    "note": ("note WORDS", "write in the log, for the report"),
    "name": ("name [WHO NAME]", "give a name that lasts, or list them"),
    "card": ("card SPACE", "the card of what is on a space, and where it may go or strike"),
}
"""These are typed in full, and only where the line has no other meaning, so that no shorthand has lost its own."""
_USAGE_WIDTH = 30


def own_commands(commands: Commands) -> list[str]:
    pack = commands.run.pack
    needs = {"as": pack.player_names, "board": pack.grid, "use": pack.tables, "live": pack.tables}
    return [name for name in OWN_COMMANDS if needs.get(name, True)]


def later_commands(commands: Commands) -> list[str]:
    run = commands.run
    needs = {"name": names_in(run.pack, run.state()), "card": run.pack.grid, "next": run.pack.meaning.sequence}
    return [name for name in LATER_COMMANDS if needs.get(name, True)]


def _row(usage: str, text: str) -> Line:
    return Line("plain", f"{usage:<{_USAGE_WIDTH}}  {text}")


def _table_usage(table: Table) -> str:
    return f"{table.name} [{'CARD' if table.deck else 'DICE'}]"


def overview(commands: Commands) -> Iterator[Line]:
    pack = commands.run.pack
    if commands.moments:
        yield Line("heading", "Say what happens")
        yield from (_row(commands.usage(each), commands.says(each)) for each in commands.moments)
    if pack.tables:
        yield Line("heading", "Draw from a table")
        yield _row("DICE", f"the dice that you rolled on {next(iter(pack.tables.values())).title}")
        yield from (_row(_table_usage(table), table.title) for table in pack.tables.values())
    yield Line("heading", "And")
    yield from (_row(*LATER_COMMANDS[name]) for name in later_commands(commands))
    yield from (_row(*OWN_COMMANDS[name]) for name in own_commands(commands))
    yield Line(
        "note", "The start of a word is enough, and Tab completes it. At a question, Enter takes the usual case."
    )


def about(commands: Commands, command: Command) -> Iterator[Line]:
    run = commands.run
    if command.kind == "own":
        yield _row(*(OWN_COMMANDS | LATER_COMMANDS)[command.name])
    elif command.kind == "table":
        table = run.pack.tables[command.name]
        yield Line("heading", f"{_table_usage(table)}: {english.rolling_on(table)}")
        yield from (
            Line("plain", f"{english.row_key(row):>7}  {row.title}") for row in table.rows if row.rolls or row.needs_key
        )
    elif command.kind == "fact":
        yield _row(f"{command.name} VALUE", _field_help(commands, commands.facts[command.name]))
    else:
        moment = run.pack.moments[command.name]
        yield Line("heading", f"{commands.usage(moment)}: {commands.says(moment)}")
        yield from (_row(each.name, _field_help(commands, each)) for each in commands.fields(moment))
        if commands.fields(moment):
            yield Line("note", "Put a field's name before its value where that isn't clear. A name alone means yes.")


def _field_help(commands: Commands, field: Field) -> str:
    if field.counted_by:
        parts = commands.run.pack.things[t.element_of(field.type)].fields
        return f"each one, with commas between, by its {english.series([each.name for each in parts[:4]], 'or')}"
    return f"{commands.field_shown(field)['label']}: {wanted(commands.run, field.type)}"


def facts_shown(commands: Commands, words: Sequence[str]) -> Iterator[Line]:
    run, pack = commands.run, commands.run.pack
    if not words:
        for name, field in pack.facts.items():
            if (value := run.facts.get(name)) not in ("", None, ()):
                words = words_of(pack, shown_to(run, value, run.player), field.type)
                yield _row(name, fact_words(pack, name, value, words))
        if unknown := [name for name in pack.facts if name not in run.facts]:
            yield Line("note", f"Asked for when a rule needs them: {', '.join(unknown)}.")
        if lists := [f"`show {each.plural}`" for each in pack.things.values() if collection(run, each)]:
            yield Line("note", f"See also {english.series(lists)}.")
        return
    for thing in pack.things.values():
        if words[0].lower() == thing.plural:
            names = collection_seen(run, thing, run.player)
        elif found := Reader(run).take(thing.name, words, whole=True):
            names = (found[0],)
        else:
            continue
        for each in (described(run, thing, name, run.player) for name in names):
            values = [
                _brief(commands, field, each.get(field.name))
                for field in thing.fields
                if f"{{{field.name}}}" not in thing.called or "hidden" in each
            ]
            label = each.get("label", f"a hidden {Lexicon(pack).nouns(thing.name)[0]}")
            yield _row(each.get("id", "?"), f"{label}: {', '.join(filter(None, values))}".removesuffix(": "))
        return
    raise Misread(f"There is nothing called `{' '.join(words)}` in play. `show` alone lists what there is.")


def _brief(commands: Commands, field: Field, value: object) -> str:
    name = english.spaced(field.name)
    if value in (None, [], "") or (value == 0 and getattr(field.starts, "value", None) == 0):
        return ""
    if value is True:
        return name
    if value is False:
        return f"not {name}" if getattr(field.starts, "value", False) else ""
    if isinstance(value, list) and t.element_of(field.type) in commands.run.pack.things:
        things = tuple(shown(commands.run, each) or HIDDEN for each in value)
        return f"{name} {words_of(commands.run.pack, things, field.type)}"
    return f"{name} {commands.words_for(value, field.type)}"


def completions(commands: Commands, words: Sequence[str]) -> dict[str, str]:
    """The words that can follow these, each with a note."""
    run, pack = commands.run, commands.run.pack
    if not words:
        found = {word_for(each): commands.says(each) for each in commands.moments}
        found |= {name: table.title for name, table in pack.tables.items()}
        return (
            found
            | {name: OWN_COMMANDS[name][1] for name in own_commands(commands)}
            | {name: LATER_COMMANDS[name][1] for name in later_commands(commands) if name not in found}
            | dict.fromkeys(commands.facts, "a fact")
        )
    with suppress(Misread):
        (kind, name), rest = commands.find(words, own_commands(commands))
        if kind == "moment":
            return _values(commands, commands.fields(pack.moments[name]), rest)
        if kind == "fact":
            return _values(commands, [commands.facts[name]], [name])
        if kind == "own" and name == "set":
            member = pack.members.get(rest[0]) if rest else None
            fields = pack.collections[member.collection].fields if member else list(commands.facts.values())
            return _values(commands, fields, rest) if rest else dict.fromkeys([*commands.facts, *pack.members], "")
        live = {each.rule: pack.rules[each.rule].title for each in run.copies.values()}
        if kind == "own" and name == "gm":
            rows = {each.name: each.title for each in pack.rules.values() if each.table}
            overrides = {"grant": rows, "withdraw": live}
            if rest and rest[0] in overrides:
                return overrides[rest[0]]
            return dict.fromkeys(() if rest else overrides, "") | completions(commands, rest)
        if kind == "own" and not rest:
            return {
                "roll": {key: table.title for key, table in pack.tables.items()},
                "use": {key: title for key, title in live.items() if "use" in pack.meaning.behaviour(key).triggers},
                "why": live | {each.name: each.title for each in pack.rules.values()},
                "show": dict.fromkeys([*pack.collections, *pack.members], ""),
                "as": dict.fromkeys(pack.player_names, ""),
                "help": completions(commands, ()),
            }.get(name, {})
    return {}


def _values(commands: Commands, fields: Sequence[Field], typed: Sequence[str]) -> dict[str, str]:
    def values(field: Field) -> dict[str, str]:
        kind = t.element_of(field.type) or field.type
        return {} if field.counted_by else {str(each.value): each.label for each in options(commands.run, kind)}

    if named := next((each for each in fields if typed[-1:] == [each.name]), None):
        return values(named) or ({"yes": "", "no": ""} if named.type == t.YES_NO else {})
    found = {key: label for each in fields if each.asked or each.must_be_given for key, label in values(each).items()}
    return found | {each.name: commands.field_shown(each)["label"] for each in fields if each.name not in typed}
