"""Where each card, back and crop mark goes on a sheet of paper. Lengths are millimetres from the top left corner."""

from dataclasses import dataclass
from math import floor

from rulecard.model.stock import PERFORATED
from rulecard.publish.print.settings import PAPERS, PrintError, Settings

MARGIN = 6.0  # what home printers can't reach
_MARK_GAP, _MARK_LENGTH = 0.8, 5.0


@dataclass(frozen=True)
class Spot:
    """The centre of a card, or of a front and back that fold together, and its turn clockwise in degrees."""

    x: float
    y: float
    turn: int


@dataclass(frozen=True)
class Mark:
    start: tuple[float, float]
    end: tuple[float, float]
    fold: bool = False


@dataclass(frozen=True)
class Sheet:
    """Every sheet of a build is the same, and always upright, since printers disagree on how to flip any other."""

    width: float
    height: float
    fronts: tuple[Spot, ...]
    backs: tuple[Spot, ...]  # on the other side, in the same order; empty unless printing is two-sided
    marks: tuple[Mark, ...]
    bleed: float  # none on a perforated sheet, where it would run over the next card


def sheet_for(stock: str, width: float, height: float, settings: Settings) -> Sheet:
    """A perforated sheet has its own paper, and its cards keep their places whatever the settings."""
    perforated, folded = PERFORATED.get(stock), settings.backs == "fold"
    paper = PAPERS[perforated.paper if perforated else settings.paper]
    bleed = 0 if perforated else settings.bleed
    gaps = (perforated.gap, 0) if perforated else (2 * bleed, 2 * bleed)
    upright = (width * (1 + folded), height)
    if folded and perforated and perforated.gap:
        raise PrintError(f"The columns of {stock} lie apart, so its cards can't be folded. Choose other backs.")

    def counts(size: tuple[float, float]) -> list[int]:
        room = [paper[axis] - 2 * (MARGIN + bleed) + gaps[axis] for axis in (0, 1)]
        return [floor(room[axis] / (size[axis] + gaps[axis]) + 1e-9) for axis in (0, 1)]

    def fitting(size: tuple[float, float]) -> int:
        across, down = counts(size)
        return across * down

    size = upright if perforated else max(upright, upright[::-1], key=fitting)
    if not fitting(size):
        extras = (" with its back" if folded else "") + (f" and {bleed:g} mm of bleed" if bleed else "")
        raise PrintError(
            f"A card of {width:g} × {height:g} mm{extras} does not fit on {settings.paper.capitalize()} paper. "
            "Choose a smaller card, other paper, less bleed, or other backs."
        )
    turn = 0 if size == upright else 90
    xs, ys = (
        [paper[axis] / 2 + (at - (count - 1) / 2) * (size[axis] + gaps[axis]) for at in range(count)]
        for axis, count in enumerate(counts(size))
    )
    fronts = tuple(Spot(x, y, turn) for y in ys for x in xs)
    backs = tuple(_behind(spot, paper, settings) for spot in fronts) if settings.backs.endswith("edge") else ()
    marks = []
    for axis, centres, others in ((0, xs, ys), (1, ys, xs)):
        cuts = sorted({round(centre + side * size[axis] / 2, 4) for centre in centres for side in (-1, 1)})
        folds = centres if folded and axis == bool(turn) else []
        edge = others[0] - size[1 - axis] / 2 - bleed - _MARK_GAP
        far = paper[1 - axis]
        for at in (*cuts, *folds):
            for start, end in ((edge, max(edge - _MARK_LENGTH, 0)), (far - edge, min(far - edge + _MARK_LENGTH, far))):
                ends = ((at, start), (at, end)) if axis == 0 else ((start, at), (end, at))
                marks.append(Mark(*ends, fold=at in folds))
    return Sheet(*paper, fronts, backs, tuple(marks), bleed)


def _behind(front: Spot, paper: tuple[float, float], settings: Settings) -> Spot:
    """The back lies behind its front, with its top along the same edge of the card."""
    (width, height), (right, down) = paper, settings.back_offset
    if settings.backs == "long-edge":
        return Spot(width - front.x + right, front.y + down, -front.turn % 360)
    return Spot(front.x + right, height - front.y + down, (180 - front.turn) % 360)
