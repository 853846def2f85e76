"""The one way that Rulecard sets up Jinja2."""

from collections.abc import Mapping

from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from rulecard.language.data import data_folder
from rulecard.wording.escapes import escape_bbcode, escape_markdown


def environment(folder: str, overrides: Mapping[str, str] | None = None) -> Environment:
    """For the templates in `templates/FOLDER`.

    Those named *.html, *.svg or *.xml escape what they print; the others use the filters `md` and `bb`.
    `overrides` holds users' templates by name. They run in Jinja's sandbox, and reach the originals as "rulecard/NAME".
    """
    own = FileSystemLoader(data_folder("templates") / folder)
    found = (ImmutableSandboxedEnvironment if overrides else Environment)(
        loader=ChoiceLoader([DictLoader(overrides or {}), PrefixLoader({"rulecard": own}), own]),
        autoescape=lambda name: name is None or name.endswith((".html", ".svg", ".xml")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    found.filters |= {"md": lambda text: escape_markdown(str(text)), "bb": lambda text: escape_bbcode(str(text))}
    return found
