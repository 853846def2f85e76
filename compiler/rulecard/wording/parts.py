"""What a named part is called, and which of its arguments can stand in its words."""

from collections.abc import Callable

from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.meaning.inlining import can_stand_in, is_short
from rulecard.model.nodes import Node
from rulecard.model.placeholders import names_in
from rulecard.model.vocabulary import Action
from rulecard.wording import english
from rulecard.wording.view import Part, View


def default_wording(view: View, part: Part) -> str:
    """For a part that is printed in full, and has no words of its own."""
    about = english.series([f"{{{each.name}}}" for each in part.parameters])
    title = view.voice.title(part).replace("{", "(").replace("}", ")")
    if isinstance(part, Action):
        return f"follow “{title}” for {about}" if about else f"follow “{title}”"
    meant = view.pack.meaning.definitions[part.name]
    subject = f"“{title}” is true" if meant.type == t.YES_NO else f"the {title.lower()}"
    if isinstance(meant.otherwise, e.Count) and english.is_plural(subject):
        subject = f"the number of {title.lower()}"
    return f"{subject.removesuffix(' of')} of {about}" if about else subject


def fits_template(view: View, template: str) -> Callable[[e.Binding], bool]:
    def fits(argument: e.Binding) -> bool:
        is_repeatable = is_short(argument.value) and not view.pack.meaning.footprints.of(argument.value).rolls
        return names_in(template).count(argument.name) <= 1 or is_repeatable

    return fits


def fits_body(view: View, body: tuple[Node, ...]) -> Callable[[e.Binding], bool]:
    return lambda argument: can_stand_in(view.pack.meaning.footprints, argument.name, argument.value, body)
