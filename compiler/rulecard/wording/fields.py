"""The templates for a fact or a field: its name, its statement, and each kind of change to it.

`{it}` is the thing that has the field, and `{field}` the field's own name. They are the author's where there are any.
"""

from collections.abc import Callable
from typing import NamedTuple

from rulecard.model import types as t
from rulecard.model.placeholders import names_in, takes_value
from rulecard.model.records import record
from rulecard.model.vocabulary import Field, Says
from rulecard.wording import english, templates


class Template(NamedTuple):
    text: str
    ours: bool = False


def phrase_of(field: Field, verb: str, standing: bool = False, naming: str = "") -> Says | None:
    """A phrase that would read the same for any value is passed over. With `naming`, so is one without that name."""
    phrases = [each for each in field.phrases if each.standing == standing and not each.condition]
    fitting = [each.says for each in phrases if each.verb == verb]
    if standing and verb == "lower":  # one that shows the amount only with its sign is true of a change either way
        fitting += [each.says for each in phrases if each.verb == "raise" and "value" not in names_in(each.says.text)]
    found = (each for each in fitting if not naming or naming in names_in(each.text))
    if verb == "refuse":
        return next((each for each in found if not takes_value(each.text)), None)
    return next((each for each in found if field.type == t.YES_NO or takes_value(each.text)), None)


def limit_of(field: Field) -> Says | None:
    """What can't be done once the field is too long or too far off. `{value}` is such as "more than 2 spaces"."""
    return next((each.says for each in field.phrases if each.verb == "refuse" and takes_value(each.says.text)), None)


def name(field: Field, owned: bool) -> tuple[str, bool]:
    """The template for its name, and whether that is a bare noun which its owner's name must go before."""
    says = field.says
    if says and t.element_of(field.type) and says.opposite:
        return (says.opposite, True) if owned else (f"the {says.opposite}", False)
    if says and says.opposite and field.type == t.NUMBER and "{" not in says.text:  # one marker, and many
        return (says.opposite, True) if owned else (f"your {says.opposite}", False)
    if says and (not owned or "{it}" in says.text):
        return says.text, False
    noun = says.text if says else english.spaced(field.name)
    return (noun, True) if owned else (f"the {noun}", False)


def statements(field: Field, owned: bool) -> tuple[str, str]:
    """For a yes/no field: that it is so, and that it is not. The second is "" if there is no sure way to say it."""
    words = english.spaced(field.name)
    says = field.says or Says(f"{{it}} is {words}" if owned else f"“{words}” is true")
    return says.text, says.opposite or templates.denial(says.text)


def statement(field: Field, owned: bool, true: bool) -> str:
    so, not_so = statements(field, owned)
    return so if true else not_so or f"it is not the case that {so}"


def made(field: Field, owned: bool, true: bool) -> str:
    phrase = phrase_of(field, "set")
    if template := phrase and (phrase.text if true else phrase.opposite):
        return template
    so, not_so = statements(field, owned)
    return templates.as_news(so if true else not_so) if true or not_so else f"it is no longer the case that {so}"


def set_to(field: Field, owned: bool) -> Template:
    if phrase := phrase_of(field, "set"):
        return Template(phrase.text)
    return Template("{field} is now {value}" if name(field, owned)[0] == "{it}" else "{field} becomes {value}", True)


def cleared(field: Field, to_empty_list: bool = False) -> str:
    phrase = next((each.says for each in field.phrases if each.verb == "set" and not each.standing), None)
    return phrase.opposite if phrase and phrase.opposite else "empty {field}" if to_empty_list else "clear {field}"


def moved(field: Field, up: bool, is_short: bool = True) -> Template:
    """`{value}` is the amount without its sign, and `{change}` with it, which suits only an amount that `is_short`."""
    if phrase := phrase_of(field, "raise" if up else "lower"):
        return Template(phrase.text)
    if field.type == t.MODIFIER and is_short:
        return Template("{change} on {field}")
    if t.is_number(field.type):
        return Template("add {value} to {field}" if up else "take {value} from {field}", True)
    return Template(f"{{field}} {'rises' if up else 'drops'} {{value}} {{level|levels}}")


def joined_by(field: Field, joins: bool) -> Template:
    """For a list: `{value}` is added to it, or taken from it."""
    if phrase := phrase_of(field, "raise" if joins else "lower"):
        return Template(phrase.text)
    return Template("add {value} to {field}" if joins else "remove {value} from {field}", True)


@record
class Subject:
    """A field in play, where its values are known. `owner` is its thing, and `others` fills other placeholders."""

    field: Field
    owner: str = ""
    others: Callable[[str], str] = english.spaced

    def _filled(self, template: str, **values: str) -> str:
        def words(key: str) -> str:
            if key == "field" and "{field}" not in name(self.field, bool(self.owner))[0]:
                return self.noun
            return self.owner if key == "it" else values.get(key) or self.others(key)

        return templates.filled(template, words)

    @property
    def noun(self) -> str:
        template, is_bare = name(self.field, bool(self.owner))
        return english.possessive(self.owner, template) if is_bare else self._filled(template)

    def statement(self, true: bool) -> str:
        return self._filled(statement(self.field, bool(self.owner), true))

    @property
    def question(self) -> str:
        if self.field.asks:
            return self._filled(self.field.asks)
        if self.field.type == t.YES_NO:
            return self._filled(templates.question(statement(self.field, bool(self.owner), True)))
        template, _ = name(self.field, bool(self.owner))
        if template.startswith(COUNT):
            return self._filled(f"How many {template.removeprefix(COUNT)} are there?")
        return f"{'How' if template == '{it}' else 'What'} is {self.noun}?"

    def made(self, true: bool) -> str:
        return self._filled(made(self.field, bool(self.owner), true))

    def set_to(self, value: str | None) -> str:
        if value is None:
            return self._filled(cleared(self.field))
        template = set_to(self.field, bool(self.owner))
        is_plural = template.ours and english.is_plural(name(self.field, bool(self.owner))[0])
        return self._filled(
            templates.agreeing(template.text) if is_plural else template.text, value=value, change=value
        )

    def moved(self, change: int) -> str:
        sign = english.number(change, signed=True)
        return self._filled(moved(self.field, change >= 0).text, value=str(abs(change)), change=sign)

    def joined_by(self, item: str, joins: bool = True) -> str:
        return self._filled(joined_by(self.field, joins).text, value=item, change=item)


COUNT = "the number of "
