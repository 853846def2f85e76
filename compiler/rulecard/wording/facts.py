"""Clauses that read better as what is so than as what happens: standing facts."""

from dataclasses import replace

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.checked.rules import Clause
from rulecard.model.nodes import walk
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english, fields
from rulecard.wording import tree as w
from rulecard.wording.changes import amount_of, tallied, tally_of
from rulecard.wording.expressions import claim, field_phrase, noun
from rulecard.wording.paragraphs import Paragraph
from rulecard.wording.rewriting import (
    all_of,
    conjuncts,
    mentions,
    subject_of,
    with_first_mention,
)
from rulecard.wording.roles import Roles, described, subject_and_rest
from rulecard.wording.sentences import sentence_of
from rulecard.wording.speech import Speaker
from rulecard.wording.subjects import about
from rulecard.wording.view import View


def standing_fact(
    view: View, moment: Moment, clause: Clause, roles: Roles, timing: str, is_an_occasion: bool
) -> Paragraph | None:
    """For a clause that makes one change, which its field has a way to `state`: "a mule in mud has −1".

    An occasion has words of its own, which only a phrase for that very case can better.
    """
    if len(clause.body) != 1:
        return None
    tally = tally_of(view, clause.body[0])
    change, tests = (
        tally.change if tally else clause.body[0],
        e.operands(clause.condition, "and") if clause.condition else [],
    )
    phrase, tests = _narrow_phrase(view, moment, change, clause.role, tests)
    if not phrase and (is_an_occasion or not (phrase := _standing_phrase(view, change, clause.role))):
        return None
    if isinstance(first := clause.body[0], s.Set) and first.target in walk(*tests):
        return None  # it goes by the value before, which a standing fact would seem to deny
    tests = [each for each in tests if not (tally and _finds_any(view, each, tally.items))]
    opens_with = next((name for name, role in roles.items() if with_first_mention(phrase, role, role)), "")
    focus = roles.get(opens_with)
    rest = [each for test in tests for each in conjuncts(claim(replace(view, in_hand=focus), test))]
    who: w.Noun = w.Words("")
    if focus and opens_with != clause.role:
        if subject_of(phrase) == focus:
            called = focus.name.removeprefix("the ") if clause.role else ""  # not "a piece" beside "this piece"
            who, rest = subject_and_rest(view, moment, opens_with, focus, rest, noun=called)
        else:  # "a piece in a trench's targets" would not do
            who = described(view, moment, opens_with, focus, ()).as_one("a")
        phrase = with_first_mention(phrase, focus, who) or phrase
        if clause.role and mentions(who, roles[clause.role]):  # "an attacker next to this piece has −1 to hit it"
            phrase, focus = replace(phrase, values=(*phrase.values, (clause.role, w.Words("it")))), None
    if tally and not (phrase := tallied(view, tally, phrase)):
        return None
    speaker = Speaker(focus)
    text = (Speaker() if opens_with == clause.role else speaker).phrase(phrase).text
    text += f"{',' if tally else ''} {speaker.proviso(all_of(*rest))}" if rest else ""
    return about(who, sentence_of(text, timing))


def _narrow_phrase(
    view: View, moment: Moment, change: s.Statement, role: str, tests: list[e.Expression]
) -> tuple[w.Phrase | None, list[e.Expression]]:
    """The first whose condition is among the tests, and the tests that it leaves unsaid."""
    if not isinstance(change, s.Set | s.Adjust) or not isinstance(target := change.target, e.MomentField):
        return None, tests
    for each in view.pack.meaning.moments[moment.name].narrow_phrases:
        wanted = e.operands(each.condition, "and")
        if each.field == target.name and all(test in tests for test in wanted) and view.voice.trusts(each):
            only = next(one for one in view.field(target).phrases if one.at == each.at)
            worded = replace(view.field(target), phrases=(replace(only, condition=None),))
            if phrase := _standing_phrase(view, change, role, worded):
                return phrase, [test for test in tests if test not in wanted]
    return None, tests


def _finds_any(view: View, test: e.Expression, items: e.Group) -> bool:
    """Whether a test only asks if there are any of the items that are then counted."""
    if not isinstance(test, e.Exists) or test.group.source != items.source or not (test.group.where and items.where):
        return False
    item = view.new_ref("it")
    return claim(view.naming({test.group.variable: item}), test.group.where) == claim(
        view.naming({items.variable: item}), items.where
    )


def roll_modifier(view: View, clause: Clause, timing: str, does_more: bool) -> Paragraph | None:
    """For a clause that only modifies or stops a table's roll: "rolls on Weather are at +1"."""
    rolling = english.rolling_on(table := view.pack.tables[clause.table])
    match clause.body:
        case (s.Ignore(),) if not (does_more or clause.once):
            text = f"do not {rolling}"
        case (s.Refuse(reason),) if not (does_more or clause.once or clause.condition):
            text, clause = f"you cannot {rolling}", replace(clause, condition=reason)
        case (s.Adjust(e.MomentField(), e.Constant()) as change,) if not (
            does_more or (clause.once and (clause.condition or timing))
        ):
            amount = Speaker().noun(amount_of(view, change)[1]["change"]).text
            text = (
                f"the next roll on {table.title} is at {amount}"
                if clause.once
                else f"rolls on {table.title} are at {amount}"
            )
        case _:
            return None
    return sentence_of(
        f"{text} {Speaker().proviso(claim(view, clause.condition))}" if clause.condition else text, timing
    )


def _standing_phrase(view: View, node: s.Statement, role: str, worded: Field | None = None) -> w.Phrase | None:
    """It must name the bearer's `role`, or it would not say whose ability it is. `worded` stands in for its field."""
    if isinstance(node, s.Append) and node.target.type == t.list_of(t.MODIFIER) and isinstance(node.item, e.Constant):
        says, value = (
            fields.phrase_of(view.field(node.target), "raise", standing=True, naming=role),
            noun(view, node.item),
        )
        values = dict.fromkeys(("value", "change"), value)
        return field_phrase(view, node.target, fields.Template(says.text), values) if says else None
    if not isinstance(node, s.Set | s.Adjust) or not isinstance(node.target, e.MomentField):
        return None
    field, values = worded or view.field(node.target), {}
    if isinstance(node, s.Adjust):
        up, values = amount_of(view, node)
        template = (
            says.text
            if (says := fields.phrase_of(field, "raise" if up else "lower", standing=True, naming=role))
            else ""
        )
    elif not (says := fields.phrase_of(field, "set", standing=True, naming=role)):
        return None
    elif field.type == t.YES_NO:
        template = (says.text if node.value.value else says.opposite) if isinstance(node.value, e.Constant) else ""
    else:
        template, values = says.text, dict.fromkeys(("value", "change"), noun(view, node.value))
        if e.is_number(node.value, 0):
            values = {"value": w.Words("0"), "change": w.Words("0")}
    return field_phrase(view, node.target, fields.Template(template), values) if template else None
