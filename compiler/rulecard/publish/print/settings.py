"""What a build can be told, and how it refuses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Paper = Literal["letter", "a4"]
Backs = Literal["none", "long-edge", "short-edge", "fold"]
Extra = Literal["png", "svg", "tabletop", "markdown", "bbcode", "calibration"]

PAPERS: dict[Paper, tuple[float, float]] = {"letter": (215.9, 279.4), "a4": (210.0, 297.0)}


class PrintError(Exception):
    """A fault in what the user asked for. The message says where, why, and what to do."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Lengths are in millimetres. An empty `stock`, `colour` or `font` leaves the choice to the pack."""

    paper: Paper = "letter"
    stock: str = ""
    bleed: float = 0
    backs: Backs = "none"
    back_offset: tuple[float, float] = (0, 0)  # right and down, as seen on the back of the sheet
    only: tuple[str, ...] = ()  # see deck.chosen
    save_ink: bool = False
    colour: str = ""
    font: str = ""  # a family's name, or the path of a font file
    templates: Path | None = None  # a folder of files that replace those of the same name in templates/print
    also: frozenset[Extra] = frozenset()
    dpi: int = 300


@dataclass(frozen=True)
class Picture:
    content: bytes
    kind: str  # "png", "jpeg", "gif", "webp" or "svg"
    source: str  # for messages


@dataclass(frozen=True)
class Materials:
    """What a build has read from the user's folders, so that the renderers need read nothing."""

    templates: Mapping[str, str] = field(default_factory=dict)
    pictures: Mapping[tuple[str, str], Picture] = field(default_factory=dict)  # by rule file, and path as written
