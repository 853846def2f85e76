"""A pack's account of itself, from which a client can build its interface. It holds nothing of any one game."""

from typing import Any

from rulecard.game.values import plain
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.rules import Variable
from rulecard.model.dice import dice_text, rolls_text
from rulecard.model.pack import Pack
from rulecard.model.rules import Rule
from rulecard.model.vocabulary import Moment
from rulecard.wording import english
from rulecard.wording.fields import Subject
from rulecard.wording.lexicon import Lexicon
from rulecard.wording.rules import moment_text, rule_text

Json = dict[str, Any]


def describe(pack: Pack) -> Json:
    lexicon = Lexicon(pack)
    return {
        "name": pack.name,
        "title": pack.title,
        "version": pack.version,
        "facts": [_field(fact, "") for fact in pack.meaning.facts.values()],
        "moments": [_moment(pack, each) for each in pack.moments.values() if not each.only_by_rule],
        "tables": [
            {"name": name, "title": table.title, "dice": dice_text(table.dice)} for name, table in pack.tables.items()
        ],
        "rules": [_rule(pack, rule) for rule in pack.rules.values()],
        "scales": [
            {
                "name": name,
                "values": [{"value": each.name, "label": lexicon.value(each.name, name)} for each in scale.values],
            }
            for name, scale in pack.scales.items()
        ],
        "things": [
            {
                "name": name,
                "plural": thing.plural,
                "secret": bool(thing.secret_to),
                "fields": [
                    _field(each, f"the {lexicon.nouns(name)[0]}") for each in pack.meaning.things[name].variables
                ],
                "members": [
                    {"value": each.name, "label": each.title}
                    for each in pack.members.values()
                    if each.collection == thing.plural
                ],
            }
            for name, thing in pack.things.items()
        ],
        "players": pack.player_names,
        "grid": {"columns": pack.grid.columns, "rows": pack.grid.rows} if pack.grid else None,
    }


def _rule(pack: Pack, rule: Rule) -> Json:
    return {
        "name": rule.name,
        "ref": rule.ref,
        "kind": rule.kind,
        "title": rule.title,
        "table": rule.table,
        "roll": rolls_text(rule.rolls),
        "tags": list(rule.tags),
        "text": rule_text(pack, rule.name),
        "usable": "use" in pack.meaning.behaviour(rule.name).triggers,
    }


def _moment(pack: Pack, moment: Moment) -> Json:
    fields, checked = [], pack.meaning.moments[moment.name]
    for each in checked.variables:
        typed = each if each.field.type else pack.meaning.facts[each.name]
        names_actor = isinstance(checked.actor, e.MomentField) and checked.actor.name == each.name
        if not each.starts:
            required = each.field.must_be_given and not names_actor
            fields.append(_field(typed, "") | {"default": _constant(each.usually), "required": required})
    return {
        "name": moment.name,
        "shortcut": moment.shortcut or moment.name,
        "text": english.sentence(moment_text(pack, moment)),
        "fields": fields,
    }


def _field(variable: Variable, owner: str) -> Json:
    field = variable.field
    subject = Subject(field, owner)
    return {
        "name": field.name,
        "type": field.type,
        "label": english.capitalised(subject.statement(True) if field.type == t.YES_NO else subject.noun),
        "default": _constant(variable.usually or variable.starts),
        "required": False,
    }


def _constant(node: e.Expression | None) -> Any:
    """Null for a value that depends on the game."""
    return plain(found[0]) if node and (found := e.constant(node)) else None
