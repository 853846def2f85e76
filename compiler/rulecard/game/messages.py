"""The protocol: every request and reply, declared once. Requests are checked, and the JSON Schemas made, from this.

A class's docstring and the string in an `Annotated` are descriptions in the schemas. A second string there is what a
refusal calls the value. Effects are described by their own classes.
"""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from rulecard.engine.effects import Effect
from rulecard.model.types import Value

TypeName = Annotated[
    str,
    "number, modifier, yes/no, text, space, rule, ability, the name of a scale or a thing, or `list of` one of them.",
]
RuleName = Annotated[str, "A rule's name or ref."]


# ---- Requests

LONGEST_REASON = 500
LONGEST_NOTE = 5_000


class AnyRequest(TypedDict):
    """The entries that every request may have."""

    player: NotRequired[Annotated[str | None, "Who asks. Without it, the game master does."]]
    override: NotRequired[Annotated[str, "The game master's reason. The request is logged as an override."]]
    brief: NotRequired[Annotated[bool | None, "Leave spent rules out of the reply, which then does not grow."]]
    id: NotRequired[Annotated[Any, "The client's own. It is ignored."]]


class SetRequest(AnyRequest):
    """State facts. Rules that watch them react at once."""

    op: Literal["set"]
    facts: Annotated[dict[str, Any], "By the name of a fact, an option or a thing. Null makes a fact unknown again."]


class RollRequest(AnyRequest):
    """Draw from a table."""

    op: Literal["roll"]
    table: Annotated[str, "The table's name."]


class SignalRequest(AnyRequest):
    """Something happens in the game."""

    op: Literal["signal"]
    moment: Annotated[str, "The moment's name."]
    data: NotRequired[Annotated[dict[str, Any] | None, "The moment's fields. Those left out take their defaults."]]
    keep_all: NotRequired[Annotated[bool | None, "Refuse, if edited rules would be taken up and something set aside."]]


class AnswerRequest(AnyRequest):
    """Answer the open question."""

    op: Literal["answer"]
    value: Annotated[Any, "Each kind of question says what it takes."]


class ThrowRequest(AnyRequest):
    """Answer the open dice question from the game's seed."""

    op: Literal["throw"]


class UseRequest(AnyRequest):
    """Spend something that the player holds."""

    op: Literal["use"]
    rule: RuleName


class NextRequest(AnyRequest):
    """Take the next step of the pack's sequence of play."""

    op: Literal["next"]


class OverrideRequest(AnyRequest):
    """The game master draws a row without dice, or takes a live rule away."""

    op: Literal["grant", "withdraw"]
    rule: RuleName


class UndoRequest(AnyRequest):
    """Take back the unfinished request, or else the last finished one; or put back what was taken back."""

    op: Literal["undo", "redo"]


class BackRequest(AnyRequest):
    """Take back the last answer, and keep the rest of its request. If that had no answer, it is `undo`."""

    op: Literal["back"]


class NoteRequest(AnyRequest):
    """The player's own words, for the log and the report. Anyone may read them."""

    op: Literal["note"]
    text: str


class LookRequest(AnyRequest):
    """Change nothing. The reply to `state` shows the game, and that to `describe` shows the pack."""

    op: Literal["state", "describe"]


Request = (
    SetRequest
    | RollRequest
    | SignalRequest
    | AnswerRequest
    | ThrowRequest
    | UseRequest
    | NextRequest
    | OverrideRequest
    | UndoRequest
    | BackRequest
    | NoteRequest
    | LookRequest
)
JOURNAL_OPS = ("throw", "grant", "withdraw", "redo", "back", "note")
"""The ops that only a game with a journal takes, since they need its seed or its record."""


# ---- A pack's description of itself


class Option(TypedDict):
    """A value that may be given, and its name for people."""

    value: Value
    label: str
    ref: NotRequired[Annotated[str, "If the value is a rule."]]


class FieldDescription(TypedDict):
    """A fact, or a field of a moment or a thing."""

    name: str
    type: TypeName
    label: str
    default: Annotated[Value, "Null if there is none, or if it depends on the game."]
    required: bool


class MomentDescription(TypedDict):
    """A moment that can be signalled."""

    name: str
    shortcut: Annotated[str, "A short name, for people who type."]
    text: str
    fields: list[FieldDescription]


class TableDescription(TypedDict):
    """A table that can be drawn from, and its dice."""

    name: str
    title: str
    dice: str


class RuleDescription(TypedDict):
    """A row of a table, a standing rule, an ability or an option."""

    name: str
    ref: str
    kind: Literal["row", "rule", "ability", "option"]
    title: str
    table: Annotated[str, "Empty unless the rule is a row."]
    roll: Annotated[str, "A row's rolls, such as 2-4."]
    tags: list[str]
    text: Annotated[str, "The rule as it is printed."]
    usable: Annotated[bool, "Whether `use` can spend it."]


class ScaleDescription(TypedDict):
    """A set of named values, from the lowest to the highest."""

    name: str
    values: list[Option]


class ThingDescription(TypedDict):
    """A kind of thing in play, such as a piece, and the fields that each one has."""

    name: str
    plural: str
    secret: Annotated[bool, "Whether only its owner sees one."]
    fields: list[FieldDescription]
    members: Annotated[list[Option], "Those that are there from the start."]


class GridDescription(TypedDict):
    """The size of one board."""

    columns: int
    rows: int


class Description(TypedDict):
    """A pack's account of itself, from which a client can build its interface."""

    name: str
    title: str
    version: str
    facts: list[FieldDescription]
    moments: list[MomentDescription]
    tables: list[TableDescription]
    rules: list[RuleDescription]
    scales: list[ScaleDescription]
    things: list[ThingDescription]
    players: list[str]
    grid: GridDescription | None


# ---- Replies

_Addressed = TypedDict("_Addressed", {"for": NotRequired[Annotated[str, "The player who is to answer."]]})


class _Question(_Addressed):
    text: str
    so_far: Annotated[list[Effect], "What the request has done so far. The last reply lists these again."]


class DiceQuestion(_Question):
    """Answer with the faces, or with the result as one number."""

    kind: Literal["dice"]
    sides: Annotated[list[int], "The sides of each die."]


class FactQuestion(_Question):
    """Answer with a value of the type."""

    kind: Literal["fact"]
    name: str
    type: TypeName
    default: Annotated[Value, "The ordinary case."]
    options: NotRequired[list[Option]]


class HoldQuestion(_Question):
    """Answer true to hold the rule until it can act."""

    kind: Literal["hold"]
    name: str
    ref: str
    default: bool


class ChoiceQuestion(_Question):
    """Answer with the value of an option."""

    kind: Literal["choice"]
    options: list[Option]
    default: Value


class WaitQuestion(_Question):
    """Stands for a question that is open for someone else."""

    kind: Literal["wait"]


class GainedRule(TypedDict):
    """One copy of a rule that has been gained."""

    name: str
    ref: str
    title: str
    status: Literal["pending", "waiting", "active", "spent"]


class Boards(TypedDict):
    """How many boards are joined."""

    across: int
    down: int


class StepDescription(TypedDict):
    """A step of the sequence of play."""

    name: str
    title: str
    number: Annotated[int, "As it is printed."]


class SequenceState(TypedDict):
    """How far the sequence of play has come."""

    last: Annotated[StepDescription | None, "Null before the first step."]
    next: Annotated[StepDescription | None, "Null if the end comes next, or if a question must settle which step does."]
    outcome: Annotated[str | None, "Null until it has ended. Empty if the pack has no words for this end."]


class Accepted(TypedDict):
    """The request is finished, or waits for the answer to `question`."""

    ok: Literal[True]
    question: DiceQuestion | FactQuestion | HoldQuestion | ChoiceQuestion | WaitQuestion | None
    effects: Annotated[list[Effect], "Empty until the request is finished."]
    data: Annotated[dict[str, Any] | None, "A finished signal's fields, after the effects."]
    rules: list[GainedRule]
    rules_changed: NotRequired[Annotated[list[str], "On taking up edited rules: what changed, or was set aside."]]
    sequence: NotRequired[Annotated[SequenceState, "For `state` and a finished `next`, if the pack has a sequence."]]
    facts: NotRequired[Annotated[dict[str, Value], "For `state`: the known facts, and the options."]]
    things: NotRequired[
        Annotated[
            dict[str, list[dict[str, Value]]],
            "For `state`, by plural: each thing's `id`, `label` and known fields. "
            "Another player's secret has only `hidden` and its owner.",
        ]
    ]
    boards: NotRequired[Annotated[Boards | None, "For `state`."]]
    turn: NotRequired[Annotated[str | None, "For `state`: the player whose turn it is."]]
    pack: NotRequired[Annotated[Description, "For `describe`."]]


class Reason(TypedDict):
    """Why a request was refused."""

    code: Annotated[str, "For programs, such as bad-answer."]
    message: Annotated[str, "For people."]
    rule: NotRequired[Annotated[str, "The rule that forbids the request, if one does."]]
    ref: NotRequired[str]
    lost: NotRequired[Annotated[list[str], "For would-lose: each thing that would be set aside, and why."]]


class Refusal(TypedDict):
    """The request changed nothing. An open question stays open."""

    ok: Literal[False]
    error: Reason


Reply = Accepted | Refusal
