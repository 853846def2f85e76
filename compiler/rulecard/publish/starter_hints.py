"""What a new overlay can say about the pack that it extends, whatever the game."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.statements import Adjust
from rulecard.model.dice import rolls_text
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.rules import Clause, Excludes, Prose, Rule
from rulecard.model.vocabulary import Moment
from rulecard.publish.glossary import samples

_MOST_NAMES = 60


class Effect(NamedTuple):
    """A modifier that a first clause can add to. `role` is the field that an ability's bearer is in."""

    moment: str
    field: str
    usually: int
    role: str = ""


class Recruit(NamedTuple):
    """A new listed thing, to have the new ability."""

    plural: str
    name: str
    values: str


class Start(NamedTuple):
    """The overlay's one change: `name` replaces `row`, or is an ability of `recruit`, or else is a standing rule."""

    name: str
    row: Rule | None = None
    rolls: str = ""
    tag: str = ""
    effect: Effect | None = None
    recruit: Recruit | None = None


class Idea(NamedTuple):
    purpose: str
    lines: list[str]


def pack_name(typed: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", typed.lower().replace("'", ""))))
    return name if re.match(r"(?!d\d+$)[^\W\d]", name) else f"pack_{name}".rstrip("_")


def starts(parent: Pack) -> Iterator[Start]:
    """Changes to try, best first. A row may be one that other rules depend on, or that can't simply be rolled."""
    taken = {each.name for each in parent.declarations} | parent.rules.keys() | parent.collections.keys()

    def unused(name: str) -> str:
        return next(each for n in count(1) if (each := name if n == 1 else f"{name}_{n}") not in taken)

    needed, effects = samples.needed_rules(parent), _effects(parent)
    signalled = (each for each in effects if not _needs_more(parent.moments[each.moment]))
    effect, tag = next(signalled, None), _tag_on_repeats(parent)
    rows = [row for table in parent.tables.values() for row in table.rows if row.rolls and row.name not in needed][:3]
    for each in dict.fromkeys((effect, None)):
        yield from (Start(unused("twist_of_fate"), row, rolls_text(row.rolls), tag, each) for row in rows)
    if (effect := next((each for each in effects if each.role), None)) and (
        recruit := _recruit(parent, unused("old_hand"), unused("knack"))
    ):
        yield Start(unused("knack"), effect=effect, recruit=recruit)
    yield Start(unused("fair_play"))


def _effects(parent: Pack) -> list[Effect]:
    """Those that the pack's own rules add to most come first."""
    added = Counter(
        (node.target.moment, node.target.name)
        for node in walk(*parent.checked)
        if isinstance(node, Adjust) and isinstance(node.target, e.MomentField)
    )
    found = []
    for name, moment in parent.moments.items():
        role = next((each.name for each in moment.fields if parent.bearers and each.type == parent.bearers.name), "")
        for variable in parent.meaning.moments[name].variables:
            usual = variable.usually or variable.starts
            if variable.type == t.MODIFIER and isinstance(usual, e.Constant) and isinstance(usual.value, int):
                found.append(Effect(name, variable.name, usual.value, role))
    return sorted(found, key=lambda each: -added[each.moment, each.field])


def _needs_more(moment: Moment) -> bool:
    """Whether an example could not signal it by its name alone."""
    return moment.only_by_rule or any(each.must_be_given or each.asked for each in moment.fields)


def _tag_on_repeats(parent: Pack) -> str:
    """The commonest of the tags that say only what to do when a row comes up again."""
    borne = Counter(tag for rule in parent.rules.values() for tag in rule.tags)

    def is_about_repeats(tag: Rule) -> bool:
        lines = [line for line in tag.lines if not isinstance(line, Prose | Excludes)]
        return bool(lines) and all(isinstance(line, Clause) and line.moment == "repeat" for line in lines)

    return next((name for name, _ in borne.most_common() if is_about_repeats(parent.tags[name])), "")


def _recruit(parent: Pack, name: str, ability: str) -> Recruit | None:
    """Like the first of a list whose things have abilities."""
    for thing in parent.things.values():
        if (field := thing.field_of_type(t.list_of(t.ABILITY))) and (listed := parent.listed[thing.plural]):
            values = {each.label: samples.written(each.value) for each in parent.members[listed[0]].values}
            given = (f"{label}: {value}" for label, value in (values | {field.name: f"[{ability}]"}).items() if value)
            return Recruit(thing.plural, name, ", ".join(given))
    return None


def ideas(parent: Pack, start: Start) -> Iterator[Idea]:
    others = [rule for rule in parent.rules.values() if rule is not start.row]
    numbered = ((rule, n) for rule in others if (n := samples.number_to_change(parent, rule)) and n > 1)
    if found := next(numbered, None):
        rule, number = found
        yield Idea(
            f"To change a number in {rule.title}", [f"amend rule {rule.name}", f"  {samples.changed_number(number)}"]
        )
    if ruling := next(iter(parent.rulings.values()), None):
        other = next(each.name for each in ruling.readings if each.name != ruling.reading)
        yield Idea("To play a ruling the other way", [f"choose {ruling.name}: {other}"])
    if option := next((rule for rule in others if rule.kind == "option" and not rule.switched_on), None):
        yield Idea(f"To play with the option {option.title}", [f"switch on {option.name}"])
    named = samples.needed_rules(parent)
    rows = (rule for rule in others if rule.rolls and len(parent.tables[rule.table].rows) > 2)
    if row := next((row for row in rows if row.name not in named and not (found and found[0] is row)), None):
        yield Idea(
            f"To have {row.title} rolled again", [f"amend table {row.table}", f"  remove {rolls_text(row.rolls)}"]
        )


def names(parent: Pack) -> Iterator[tuple[str, list[str]]]:
    """The names that an overlay needs and a chart doesn't show, under headings."""
    groups = {
        f"The rows of `{table.name}`, for `amend rule NAME`": [
            f"{rolls_text(row.rolls) or row.code}\xa0{row.name}" for row in table.rows
        ]
        for table in islice(parent.tables.values(), 6)
    }
    groups["Other rules"] = [rule.name for rule in parent.rules.values() if not rule.table]
    groups["Moments, for `on MOMENT:`"] = list(parent.moments)
    groups["Facts, for `if`"] = list(parent.facts)
    for heading, listed in groups.items():
        if listed:
            text = ", ".join(listed[:_MOST_NAMES] + ["…"] * (len(listed) > _MOST_NAMES))
            yield heading, [line.replace("\xa0", " ") for line in textwrap.wrap(text, 100, break_on_hyphens=False)]
