"""What differs between two packs, in the words that each of them prints."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from rulecard.analysis.odds import chances_by_name
from rulecard.model.checked.expressions import Constant
from rulecard.model.pack import Pack
from rulecard.model.placeholders import names_in
from rulecard.model.rules import Clause, Prose, Rule, Table
from rulecard.model.statements import RollTable
from rulecard.model.vocabulary import Action, Declaration, Definition, Field, Period, Scale, Slots, Thing
from rulecard.model.written_pack import SECTIONS, Printout, Show, kind_of
from rulecard.wording import english
from rulecard.wording.book import Section, book_of
from rulecard.wording.definitions import term_paragraphs
from rulecard.wording.entries import Entry
from rulecard.wording.plain import body_of
from rulecard.wording.sentences import value_text
from rulecard.wording.view import view_of

_VOCABULARY = "Facts and numbers"
_UNPRINTED = ("fact", "value", "action", "slots", "scale", "period", "moment", "thing", "grid")


@dataclass(frozen=True)
class Detail:
    """One aspect of a difference.

    `before` is "" for what is new, and `after` for what is gone. Both are "" for a change that no text shows.
    """

    aspect: str
    before: str
    after: str


@dataclass(frozen=True)
class Difference:
    """A rule, a table or a declaration that was added, changed or removed."""

    how: Literal["added", "changed", "removed"]
    section: str
    title: str
    details: tuple[Detail, ...] = ()

    @property
    def summary(self) -> str:
        return f"{self.section}: {self.how} {self.title}"


@dataclass(frozen=True)
class _Item:
    """One thing that a player meets, with what is said of it under each aspect."""

    name: str
    title: str
    aspects: Mapping[str, str]
    roll: str = ""
    workings: object = None  # what runs, for a change that the aspects don't show


@dataclass(frozen=True)
class _Group:
    """The items of one section of a chart."""

    title: str
    items: list[_Item] = field(default_factory=list)
    whole: _Item | None = None  # a table, apart from its rows


def differences(old: Pack, new: Pack) -> tuple[Difference, ...]:
    """What differs between two packs.

    In the order of the new pack's chart. Examples, scripts and the layout of printouts are not compared.
    """
    before, after = _groups(old), _groups(new)
    found: list[Difference] = []
    for key in after | before:
        was, now = before.get(key, _Group("")), after.get(key, _Group(""))
        title, now = now.title or was.title, _without_new_columns(was, now) if key[0] == "list" else now
        pairs = _paired(was.items, now.items) if key in after or not was.whole else []
        found += filter(None, (_compared(title, *pair) for pair in [(was.whole, now.whole), *pairs]))
    return tuple(found)


def _without_new_columns(was: _Group, now: _Group) -> _Group:
    """A new field that is the same for all of a list is told once, under its thing."""
    known = {aspect for item in was.items for aspect in item.aspects}
    values = {pair for item in now.items for pair in item.aspects.items() if known and pair[0] not in known}
    alike = {aspect for aspect, count in Counter(aspect for aspect, _ in values).items() if count == 1}
    items = (replace(each, aspects={k: v for k, v in each.aspects.items() if k not in alike}) for each in now.items)
    return replace(now, items=list(items))


def summaries(old: Pack, new: Pack) -> list[str]:
    """One line for each difference, for a game that takes up new rules."""
    return [each.summary + "".join(map(_summarised, each.details)) for each in differences(old, new)]


def _summarised(part: Detail) -> str:
    return f". {part.aspect}: {part.after or 'none'}".removesuffix(".") if part.before or part.after else ""


def _paired(old: list[_Item], new: list[_Item]) -> list[tuple[_Item | None, _Item | None]]:
    """Each old item with the new one that it became.

    Players know a row by its title, and failing that by its roll. Its name may be only its lowest roll.
    """
    keys: list[Callable[[_Item], object]] = [
        lambda item: (item.name, item.title),
        lambda item: item.title,
        lambda item: item.roll or item.name,
        lambda item: item.name,
    ]
    left = dict(enumerate(old))
    partners: dict[int, _Item] = {}
    for key in keys:
        waiting: dict[object, deque[int]] = {}
        for index, item in left.items():
            waiting.setdefault(key(item), deque()).append(index)
        for index, item in enumerate(new):
            if index not in partners and (queue := waiting.get(key(item))):
                partners[index] = left.pop(queue.popleft())
    return [*((partners.get(index), item) for index, item in enumerate(new)), *((item, None) for item in left.values())]


def _compared(section: str, old: _Item | None, new: _Item | None) -> Difference | None:
    if (shown := new or old) is None:
        return None
    before, after = (item.aspects if item else {} for item in (old, new))
    details = [
        Detail(aspect, before.get(aspect, ""), after.get(aspect, ""))
        for aspect in {**after, **before}
        if before.get(aspect, "") != after.get(aspect, "")
    ]
    title = f"{shown.roll} {shown.title}".strip()
    if not (old and new):
        return Difference("added" if new else "removed", section, title, tuple(details))
    is_another = old.title != new.title and before.get("Rule") != after.get("Rule")
    if is_another and after.get("Tags") and before.get("Tags") == after["Tags"]:
        details.insert(0, Detail("Tags", "", after["Tags"]))
    own = [Detail("Title", old.title, new.title), Detail("Roll", old.roll, new.roll)]
    details[:0] = [each for each in own if each.before != each.after]
    if not details and old.workings != new.workings:
        details = [Detail("Workings", "", "")]
    return Difference("changed", section, title, tuple(details)) if details else None


def _groups(pack: Pack) -> dict[tuple[str, str], _Group]:
    # A pack may leave things off its chart, but they are still played.
    lists = (Show((name,), _own_columns(thing)) for name, thing in pack.collections.items())
    everything = Printout(
        "chart", (*(Show((name,)) for name in pack.tables), *lists, *(Show((name,)) for name in SECTIONS))
    )
    others = (each for each in pack.declarations if not isinstance(each, Printout))
    # A house rule also tells how the facts and fields that it brings with it start.
    told = tuple(each for each in pack.changes if each.how != "changed" or each.kind == "thing")
    book = book_of(replace(pack, declarations=(*others, everything, Printout("cards", (Show(()),))), changes=told))
    sections = (each for each in book.chart if each.kind != "setup")  # that is compared fact by fact
    groups: dict[tuple[str, str], _Group] = {(each.kind, each.name): _group(pack, each) for each in sections}
    groups["tags", ""] = _Group("Tags", [_item(replace(tag, title=f"{tag.name} {tag.title}")) for tag in book.tags])
    groups["vocabulary", ""] = _Group(_VOCABULARY, list(_unprinted(pack)))
    return groups


def _own_columns(thing: Thing) -> tuple[str, ...]:
    """Its fields, less those that print as part of another."""
    shows = (each.says.text for field in thing.fields for each in field.phrases if each.verb == "show")
    within = {name for text in shows for name in names_in(text)}
    return tuple(each.name for each in thing.fields if each.name not in within)


def _group(pack: Pack, section: Section) -> _Group:
    if section.kind == "rulings":
        return _Group(
            section.title, [_Item(e.name, e.title, {"Reading": e.paragraphs[0].text}) for e in section.entries]
        )
    if section.kind == "sequence":  # a step is the same one whatever its number
        steps = (
            replace(each, roll="", name=each.title if each.name.isdigit() else each.name) for each in section.entries
        )
        return _Group(section.title, list(map(_item, steps)))
    rules = pack.rules if section.kind in ("table", "rules") else {}
    if section.name == "options":  # the chart leaves it to the heading that they are options
        section = replace(
            section, entries=tuple(replace(each, label=each.label or "Option") for each in section.entries)
        )
    if section.kind != "table":
        return _Group(section.title, [_item(each, _workings(pack, rules.get(each.name))) for each in section.entries])
    table = pack.tables[section.name]
    chances = chances_by_name(table)
    again = sum((chance for name, chance in chances.items() if _only_rolls_again(rules[name], table)), Fraction())
    aspects = {
        "Dice": section.dice,
        "Every row": " ".join(map(str, section.intro)),
        "Note": " ".join(section.notes),
        **{
            each.lead.removesuffix("s:"): " ".join(item.opening for item in body_of(each).items)
            for each in section.modifiers
        },
        "Footnote": " ".join(map(str, section.footnotes)),
        "Column": section.grid.by if section.grid else "",
        **{
            f"{line.rolls} under {heading}": cell
            for line in (section.grid.lines if section.grid else ())
            for heading, cell in zip(section.grid.headings if section.grid else (), line.cells, strict=True)
        },
        "Rolled again": (
            f"{chance_text(again)} of rolls, which makes every other result {float(again / (1 - again)):.1%} likelier"
            if 0 < again < 1
            else ""
        ),
    }
    rows = [_item(each, _workings(pack, rules[each.name]), chances.get(each.name)) for each in section.entries]
    if table.deck:  # one more card changes the chance of every other
        rows = [
            replace(each, roll="", aspects={**each.aspects, "Chance": "", "Copies": str(rules[each.name].copies)})
            for each in rows
        ]
    return _Group(section.title, rows, _Item("", "The table", aspects))


def _only_rolls_again(row: Rule, table: Table) -> bool:
    return not row.tags and row.lines == (Clause("draw", (RollTable(table.name, instead=True),)),)


def chance_text(chance: Fraction) -> str:
    percent = f"{float(chance):.1%}" if chance == 0 or chance >= Fraction(1, 1000) else "under 0.1%"
    return f"{chance.numerator} in {chance.denominator:,} ({percent})" if 1 < chance.denominator <= 10_000 else percent


def _workings(pack: Pack, rule: Rule | None) -> object:
    lines = pack.meaning.behaviour(rule.name).own_lines if rule and rule.lines else ()
    return frozenset(line for line in lines if not isinstance(line, Prose))


def _item(entry: Entry, workings: object = None, chance: Fraction | None = None) -> _Item:
    aspects = {
        "Chance": "" if chance is None else chance_text(chance),
        "Status": entry.label,
        "Tags": " ".join(sorted(entry.tags)),
        **dict(entry.values),
        "Rule": " ".join(map(str, entry.paragraphs)),
        "Note": " ".join(entry.notes),
        "Flavour": entry.flavour,
        "Picture": entry.picture,
    }
    return _Item(entry.name, entry.title, aspects, entry.roll, workings)


def _unprinted(pack: Pack) -> Iterator[_Item]:
    """The declarations that have no entry of their own on a chart."""
    for each in pack.declarations:
        if (kind := kind_of(each)) in _UNPRINTED and not getattr(each, "title", ""):
            title = f"{english.capitalised(english.spaced(each.name))} ({kind})"
            yield _Item(f"{kind} {each.name}", title, _facts_about(pack, each), workings=each)


def _facts_about(pack: Pack, declaration: Declaration) -> dict[str, str]:
    view = view_of(pack)
    match declaration:
        case Definition(name) if isinstance(value := pack.meaning.definitions[name].plain, Constant):
            return {"Value": value_text(view, value)}
        case Definition() | Action():
            # That something it names is no longer a stand-in is no change to the part.
            text = " ".join(map(str, term_paragraphs(view, declaration)))
            for mark in {each.mark for each in pack.parts.values()}:
                text = text.replace(mark, "")
            return {"Rule": text}
        case Slots(count=count):
            return {"Number": str(count)}
        case Scale(values=values):
            return {"Values": ", ".join(view.lexicon.value(v.name, declaration.name) for v in values)}
        case Period(moment=moment):
            return {"Start": english.spaced(moment)}
        case Thing(name):
            variables = pack.meaning.things[name].variables
            firsts = (
                (each.name, value_text(view, each.starts) if isinstance(each.starts, Constant) else "")
                for each in variables
            )
            return {
                english.capitalised(english.spaced(field)): f"starts as {value}" for field, value in firsts if value
            }
        case Field(name):
            usually, starts = pack.meaning.facts[name].usually, pack.meaning.facts[name].starts
            return {
                "Usual value": value_text(view, usually) if usually else "",
                "First value": value_text(view, starts) if starts else "",
                "Track": _track(declaration),
            }
    return {}


def _track(field: Field) -> str:
    return f"{english.number(ends.low or 0)} to {english.number(ends.high or 0)}" if (ends := field.bounds) else ""
