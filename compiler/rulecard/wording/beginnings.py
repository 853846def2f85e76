"""How values start, for the set-up and for a house rule that brings its own."""

from collections.abc import Iterator

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Variable
from rulecard.model.meaning.behaviour import Behaviour
from rulecard.model.meaning.footprints import Cell, cell_of
from rulecard.model.nodes import walk
from rulecard.model.vocabulary import FOREVER, Thing
from rulecard.wording import english, holdings
from rulecard.wording import tree as w
from rulecard.wording.changes import change
from rulecard.wording.claims import stated
from rulecard.wording.clauses import happening
from rulecard.wording.expressions import claim, field_noun, field_statement, noun
from rulecard.wording.keeping_count import counting_flags
from rulecard.wording.rewriting import negated
from rulecard.wording.speech import Speaker
from rulecard.wording.steps import running_text
from rulecard.wording.view import View


def starting_value(view: View, target: e.Stored, value: e.Expression) -> str:
    if target.type != t.YES_NO:
        is_so = e.Comparison("is", target, value, type=t.YES_NO)
        if target.type == t.NUMBER and (had := holdings.having(view, is_so, field_noun(view, target))):
            return Speaker().claim(had).text
        is_list = isinstance(value, e.ListOf) and len(value.items) > 1
        return (
            Speaker()
            .claim(
                stated("{a} are {b}" if is_list else "{a} is {b}", "", a=field_noun(view, target), b=noun(view, value))
            )
            .text
        )
    so = field_statement(view, target)
    if isinstance(value, e.Constant):
        return Speaker().claim(so if value.value else negated(so)).text
    return f"{Speaker().claim(so).text} if {Speaker().claim(claim(view, value)).text}"


def is_printed(view: View, variable: Variable) -> bool:
    return not (variable.field.bookkeeping and view.voice.trusts(variable.field))


def is_blank(value: e.Expression | None) -> bool:
    """What anyone would take a thing to start with."""
    return value is not None and (found := e.constant(value)) is not None and not found[0]


def resets_soon(view: View, variable: Variable) -> bool:
    return variable.field.lasts not in ("", FOREVER, view.pack.longest_period)


def field_of(view: View, thing: Thing, variable: Variable, words: str) -> tuple[View, e.FieldOf]:
    owner = e.Local("it", e.OWN_THING, type=thing.name)
    return view.naming({e.OWN_THING: w.Words(words)}), e.FieldOf(variable.name, owner, type=variable.type)


def _own_values(view: View, behaviour: Behaviour) -> Iterator[tuple[Variable, View, e.Stored]]:
    """Those that a house rule brings with it and changes, if they start as constants."""
    pack, meaning = view.pack, view.pack.meaning
    changed = meaning.footprints.of(*behaviour.clauses).writes
    changed -= counting_flags(pack, () if behaviour.rule.table else behaviour.clauses)
    for cell in sorted(changed):
        if cell.part == "fact" and cell.name in meaning.facts and ("fact", cell.name) in pack.changed:
            variable = meaning.facts[cell.name]
            place: tuple[View, e.Stored] = view, e.Fact(cell.name, type=variable.type)
        elif cell.part == "field" and ("thing", cell.owner) in pack.changed:
            variable = meaning.things[cell.owner].fields[cell.name]
            place = field_of(view, pack.things[cell.owner], variable, f"each {_users(view, behaviour, cell)}")
        else:
            continue
        if (
            variable.at.file == behaviour.rule.at.file
            and isinstance(variable.starts, e.Constant)
            and is_printed(view, variable)
        ):
            yield variable, *place


def _users(view: View, behaviour: Behaviour, cell: Cell) -> str:
    """The one kind of thing of which a rule looks at this field, as "Mortar"; or else the thing's own noun."""
    found = set[str]()
    for clause in behaviour.clauses:
        footprint = view.pack.meaning.footprints.of(clause)
        if cell in footprint.reads | footprint.writes:
            uses = (each for each in walk(clause) if isinstance(each, e.FieldOf) and cell_of(each) == cell)
            found |= {holdings.kind_of(view, each.owner, clause.condition) for each in uses} or {""}
    return found.pop() if len(found) == 1 and "" not in found else view.lexicon.nouns(cell.owner)[0]


def own_beginnings(view: View, behaviour: Behaviour) -> Iterator[str]:
    """How the values that a house rule brings with it start and end. It is read by itself, far from the set-up."""
    for variable, inside, target in _own_values(view, behaviour):
        assert variable.starts
        if resets_soon(view, variable):
            event = Speaker().phrase(happening(view, view.pack.moments[view.pack.periods[variable.field.lasts].moment]))
            yield f"when {event.text}, {running_text(Speaker(), (change(inside, s.Set(target, variable.starts)),))}"
        elif lasting := _for_good(view, variable, target):
            yield lasting
        if not t.is_number(variable.type):
            continue
        name = Speaker().noun(noun(inside, target)).text
        longest = english.spaced(view.pack.longest_period)
        is_renewed = longest and variable.field.lasts in ("", view.pack.longest_period)
        when = f"at the start of each {longest}" if is_renewed else "at first"
        at_first = f"{when}, {starting_value(inside, target, variable.starts)}"
        if bounds := variable.field.bounds:
            low, high = (english.number(each or 0) for each in (bounds.low, bounds.high))
            yield f"{at_first} (it runs from {low} to {high})"
        elif not is_blank(variable.starts) or (is_renewed and isinstance(target, e.Fact)):
            yield at_first
        if variable.field.lasts == FOREVER and longest:
            yield f"keep {name} from {longest} to {longest}"


def _for_good(view: View, variable: Variable, target: e.Stored) -> str:
    """Of a yes/no that play can make true, and nothing makes false again."""
    pack = view.pack
    is_plain = variable.starts == e.Constant(False, type=t.YES_NO) and variable.field.lasts != FOREVER
    if not (is_plain and pack.longest_period and pack.done_in_play.sets.get(cell_of(target)) == {(True,)}):
        return ""
    if isinstance(target, e.FieldOf):
        thing = pack.things[target.owner.type]
        view, target = field_of(view, thing, variable, english.indefinite(view.lexicon.nouns(thing.name)[0]))
    so = Speaker().claim(field_statement(view, target)).text
    return f"once {so}, that lasts the rest of the {english.spaced(pack.longest_period)}"


def told_by_house_rules(view: View) -> set[Cell]:
    """The numbers whose start is printed with a house rule, and so need not be in the set-up."""
    pack = view.pack
    rules = (pack.meaning.behaviour(name) for kind, name in pack.changed if kind == "rule" and name in pack.rules)
    return {cell_of(target) for rule in rules for _, _, target in _own_values(view, rule) if t.is_number(target.type)}
