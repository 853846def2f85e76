"""The kinds of edit that can change play with no change in print and no warning. The manual lists them as limits."""

from rulecard.model import rules as r
from rulecard.model import statements as s
from rulecard.model import vocabulary as v

ASKED = "what play asks, or the answer that it suggests"
DEFAULT = "a moment's default or condition"
STAGES = "the order of stages"
BOOKKEEPING = "bookkeeping moved or dropped"


def gap_of(pack, edit):
    """The one that an edit falls in, or ""."""
    (top, part), *_ = edit.path
    fields = [(node, name) for node, name in edit.path if isinstance(node, v.Field)]
    is_asked = any(name == "usually" and (node.asked or not isinstance(top, v.Moment)) for node, name in fields)
    if is_asked or edit.kind == "known or asked":
        return ASKED
    if isinstance(top, v.Moment):
        return STAGES if part == "stages" or edit.kind == "stage" else DEFAULT if edit.kind != "reset" else ""
    moved = [node for node, name in edit.path if not name] if edit.kind.startswith(("order", "dropped")) else []
    return BOOKKEEPING if any(_is_bookkeeping(pack, node) for node in moved) else ""


def _is_bookkeeping(pack, node):
    return (
        pack.actions[node.action].bookkeeping
        if isinstance(node, s.Perform)
        else isinstance(node, r.Clause) and node.bookkeeping
    )
