"""Remakes the pictures of charts and cards from the bundled packs. Run it with `make pictures`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pdfplumber
from PIL import Image, ImageDraw, ImageFilter

from rulecard.language.loading import load
from rulecard.publish.print.build import build
from rulecard.publish.print.settings import Settings

HERE = Path(__file__).parent
TABLE, SHADOW, GAP = "#dddbd6", "#8f8d88", 28


def built(name: str, folder: Path, only: tuple[str, ...]) -> Path:
    pack = load(name).pack
    assert pack, f"{name} has mistakes"
    build(pack, folder / name, Settings(only=only, also=frozenset({"png"}), dpi=140))
    return folder / name


def on_a_table(rows: list[list[Image.Image]], corners: int, name: str) -> None:
    widths = [sum(each.width + GAP for each in row) + GAP for row in rows]
    table = Image.new("RGB", (max(widths), sum(row[0].height + GAP for row in rows) + GAP), TABLE)
    places, top = [], GAP
    for row, width in zip(rows, widths, strict=True):
        left = GAP + (table.width - width) // 2
        for each in row:
            places.append((each, left, top))
            ImageDraw.Draw(table).rounded_rectangle(
                (left, top + 3, left + each.width, top + each.height + 3), corners, SHADOW
            )
            left += each.width + GAP
        top += row[0].height + GAP
    table = table.filter(ImageFilter.GaussianBlur(4))
    for each, left, top in places:
        mask = Image.new("L", (each.width * 4, each.height * 4))
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), corners * 4, 255)
        table.paste(each, (left, top), mask.resize(each.size))
    table.quantize(48, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(HERE / name, optimize=True)


def main() -> None:
    events, troopers = ["events-12", "events-36", "events-61", "luck-1"], ["captain", "sergeant", "mortar"]
    with TemporaryDirectory() as scratch:
        tft = built("tft", Path(scratch), ("12", "36", "61", "luck:1"))
        roster = built("troopers", Path(scratch), tuple(troopers)) / "cards"
        with pdfplumber.open(tft / "chart.pdf") as chart:
            sheet = [page.to_image(resolution=110, antialias=True).original for page in chart.pages[:2]]
        on_a_table([sheet], 0, "chart.png")
        with pdfplumber.open(built("patrol", Path(scratch), ("fog",)) / "chart.pdf") as chart:
            on_a_table(
                [[page.to_image(resolution=90, antialias=True).original for page in chart.pages]], 0, "patrol.png"
            )
        first = [Image.open(tft / "cards" / f"{name}.png") for name in events]
        second = [Image.open(next(roster.glob(f"*-{name}.png"))) for name in troopers]
        on_a_table([first, second], 12, "cards.png")


if __name__ == "__main__":
    main()
