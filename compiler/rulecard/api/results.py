"""What the API gives back: the protocol's replies as frozen values."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from rulecard.engine.effects import Drawn, Effect, StatusChanged
from rulecard.engine.questions import Option


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """What a request needs to know before it can finish. A "wait" stands for a question that is someone else's."""

    kind: Literal["dice", "fact", "hold", "choice", "wait"]
    text: str
    player: str = ""
    sides: tuple[int, ...] = ()
    name: str = ""
    type: str = ""
    default: Any = None
    ref: str = ""
    options: tuple[Option, ...] = ()
    so_far: tuple[Effect, ...] = ()

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, kw_only=True)
class GainedRule:
    """One copy of a rule that has been gained."""

    name: str
    ref: str
    title: str
    status: Literal["pending", "waiting", "active", "spent"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """What a request did. While `question` is open, `effects` is empty and `data` is None."""

    question: Question | None
    effects: tuple[Effect, ...]
    data: Mapping[str, Any] | None
    rules: tuple[GainedRule, ...]
    rules_changed: tuple[str, ...] = ()  # what changed, if a restored game has just taken up edited rules


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """A game as one player, or the game master, sees it."""

    question: Question | None
    rules: tuple[GainedRule, ...]
    facts: Mapping[str, Any]
    things: Mapping[str, list[dict[str, Any]]]
    boards: Mapping[str, int] | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """A row of a table, as it is printed."""

    table: str
    name: str
    ref: str
    title: str
    flavour: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Draw:
    """One roll outside any game.

    `rows` has every row that came up, in order, because one may send you to another table. `assumed` has the
    questions that were answered with their default.
    """

    rows: tuple[Row, ...]
    effects: tuple[Effect, ...]
    assumed: tuple[Question, ...]

    @property
    def title(self) -> str:
        """The first row's. Empty if a rule kept the table from being rolled."""
        return self.rows[0].title if self.rows else ""

    def __str__(self) -> str:
        lines, rows = [], iter(self.rows)
        for effect in self.effects:
            if isinstance(effect, Drawn):
                row = next(rows)
                lines += [effect.text, row.flavour, row.text]
            elif not isinstance(effect, StatusChanged):  # it would say the row's text again
                lines.append(effect.text)
        return "\n".join(filter(None, lines))


@dataclass(frozen=True, slots=True, kw_only=True)
class Found:
    """The row that a roll reads, and whether its `starts when` holds. `assumed` is as in a `Draw`."""

    row: Row
    condition_holds: bool
    assumed: tuple[Question, ...]


def question_of(body: Mapping[str, Any], so_far: tuple[Effect, ...] = ()) -> Question:
    return Question(
        **{name: body[name] for name in ("kind", "text", "name", "type", "default", "ref") if name in body},
        player=body.get("for", ""),
        sides=tuple(body.get("sides", ())),
        options=tuple(Option(each["value"], each["label"], each.get("ref", "")) for each in body.get("options", ())),
        so_far=so_far,
    )


def rules_of(reply: Mapping[str, Any]) -> tuple[GainedRule, ...]:
    return tuple(
        GainedRule(name=each["name"], ref=each["ref"], title=each["title"], status=each["status"])
        for each in reply["rules"]
    )


@dataclass(frozen=True, slots=True)
class Outcome:
    """Something that may come of a draw or a moment. Several can happen at once."""

    kind: str
    name: str
    value: Any
    chance: Fraction


@dataclass(frozen=True, slots=True)
class Forecast:
    """Each chance may be too low by as much as `unexplored`, which is 0 unless the rules can loop without end."""

    outcomes: tuple[Outcome, ...]
    unexplored: Fraction
    assumed: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Built:
    """What a build wrote, and what it warns of."""

    files: tuple[Path, ...]
    warnings: tuple[str, ...]
