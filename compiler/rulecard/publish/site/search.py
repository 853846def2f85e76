"""A MkDocs hook that keeps each rule's exact wording and rule text, which are folded away, out of the search."""

import re
from copy import copy

from mkdocs.plugins import event_priority
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

_FOLDED = re.compile(r'<details class="(?:exact|source)">.*?</details>', re.DOTALL)


@event_priority(50)  # before the search plugin
def on_page_context(context: TemplateContext, page: Page, **_: object) -> None:
    """The theme draws the context's page, and the search plugin reads `page`."""
    context["page"] = copy(page)
    page.content = _FOLDED.sub("", page.content or "")
