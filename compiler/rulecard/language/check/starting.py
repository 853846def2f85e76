"""A new game must be able to start: its starting values form no circle, and each can be worked out."""

from rulecard.model.checked.expressions import constant
from rulecard.model.diagnostics import Diagnostic
from rulecard.model.meaning.starting import MADE, Circle, Start
from rulecard.model.pack import Pack


def starting_faults(pack: Pack) -> list[Diagnostic]:
    try:
        starts = pack.meaning.starts
    except Circle as circle:
        names = " needs ".join(map(_name, circle.starts))
        first = circle.starts[0]
        at = pack.meaning.things[first.kind].fields[first.name].at if first.kind else pack.facts[first.name].at
        message = f"These starting values go round in a circle: {names}."
        return [Diagnostic("circular-definition", message, at, "Give one of them a plain value.")]
    if all(map(constant, starts.values())) and not pack.grid:
        return []
    from rulecard.engine.program import program_of  # most packs start with constants, and need no engine here

    if not (fault := program_of(pack).starting_fault()):
        return []
    refusal, at = fault
    if refusal.code == "limit":
        return [Diagnostic("limit", refusal.message, at, "Use smaller numbers.")]
    return [Diagnostic("bad-dice", "This starting value divides by zero.", at, "Divide by something that is not 0.")]


def _name(start: Start) -> str:
    return f"`{start.name} of {start.thing}`" if start.thing not in ("", MADE) else f"`{start.name}`"
