"""The shapes of what the server takes and gives besides the protocol's own messages."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from rulecard.engine.effects import Effect
from rulecard.game.messages import Accepted, Reason

Revision = Annotated[int, "Starts at 0, and goes up by one with each request that changes the game, undo too."]
Seed = Annotated[int | None, "The same seed gives the same dice. Without one, a secret seed is picked at random."]


class GameRequest(TypedDict):
    """How a new game is played."""

    dice: NotRequired[Annotated[Literal["roll", "ask"], "The server rolls every die (the default), or asks for it."]]
    seed: NotRequired[Seed]


class TokenRequest(TypedDict):
    """Whom a new token is for."""

    player: NotRequired[Annotated[str | None, "Without it, the token is the game master's.", "a player's name"]]


class DrawRequest(TypedDict):
    """How a draw outside any game is made."""

    seed: NotRequired[Seed]
    facts: NotRequired[Annotated[dict[str, Any] | None, "Set before the roll."]]


class Index(TypedDict):
    """What is served here."""

    rulecard: Annotated[str, "The version."]
    title: Annotated[str, "The pack's."]
    openapi: Annotated[str, "The path of this document."]


class GameReply(Accepted):
    """The protocol's reply, and the revision that the request left the game at."""

    revision: Revision


class Failure(TypedDict):
    """Nothing was changed."""

    ok: Literal[False]
    error: Reason
    revision: NotRequired[Revision]


class GameListing(TypedDict):
    """One game of the campaign."""

    name: str
    title: Annotated[str, "Its pack's."]
    revision: Revision
    played: Annotated[str, "When it last changed, in UTC."]


class Games(TypedDict):
    """Every game of the campaign, by name."""

    games: list[GameListing]


class Token(TypedDict):
    """A new token, and what it opens."""

    token: Annotated[str, "Shown only this once."]
    game: str
    player: str | None


class Step(TypedDict):
    """A request that changed the game, without what was sent in it."""

    revision: Revision
    op: str
    player: str | None
    effects: list[Effect]


class History(TypedDict):
    """The steps that followed a revision, oldest first."""

    revision: Annotated[int, "The last revision given. Send it as `since` next time."]
    more: Annotated[bool, "Whether there are later steps already."]
    steps: list[Step]


class Row(TypedDict):
    """A row of a table, as it is printed."""

    table: str
    name: str
    ref: str
    title: str
    flavour: str
    text: str


class Assumption(TypedDict):
    """A question that was answered with its default."""

    text: str
    name: str
    value: Any


class Draw(TypedDict):
    """The result of a draw outside any game."""

    text: Annotated[str, "The whole result, ready to show."]
    rows: Annotated[list[Row], "Every row that came up, in order. One may send you to another table."]
    effects: list[Effect]
    assumed: list[Assumption]
