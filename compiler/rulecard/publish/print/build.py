"""A full build: every file is made before any is written, so a failure leaves the last good output as it was."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rulecard.language.sources import Source
from rulecard.language.writing import write_atomically
from rulecard.model.collector import collecting_every
from rulecard.model.pack import Pack
from rulecard.model.stored import pack_to_json
from rulecard.model.written_pack import Printout
from rulecard.publish.print.chart import Chart, chart_of
from rulecard.publish.print.chart_pdf import chart_pdf
from rulecard.publish.print.deck import cards_of
from rulecard.publish.print.faces import card_images, cards_pdf, fitted, overflows, tabletop_files, with_copies
from rulecard.publish.print.fonts import typefaces
from rulecard.publish.print.html import cards_page, chart_page
from rulecard.publish.print.limits import check_size
from rulecard.publish.print.materials import pack_templates, read_materials
from rulecard.publish.print.press import press_for
from rulecard.publish.print.sandbox import as_json, filled
from rulecard.publish.print.settings import PrintError, Settings
from rulecard.publish.print.sheets import sheet_for
from rulecard.publish.print.tracker import tracker_of
from rulecard.wording.book import Book, book_of

Progress = Callable[[str, float], None]
"""Is told what the build is doing, and the share that is done."""


@dataclass(frozen=True)
class Built:
    files: tuple[Path, ...]
    warnings: tuple[str, ...]
    cards: int


def build(
    pack: Pack,
    folder: Path,
    settings: Settings | None = None,
    sources: Mapping[str, Source] | None = None,
    progress: Progress | None = None,
    check: Callable[[list[Path]], None] = lambda paths: None,
) -> Built:
    """Writes the chart, the cards and pack.json. `sources` tells where the pack's pictures and templates are.

    `check` is given every path before any is written, and may raise.
    """
    settings, sources = settings or Settings(), sources or {}
    if folder.resolve() in (each.resolve() for each in (settings.templates, pack_templates(sources)) if each):
        raise PrintError(f"{folder} holds the templates, which the output would replace. Choose another folder.")
    with collecting_every(50_000):
        files, warnings, cards = _made(pack, settings, sources, progress or (lambda doing, share: None))
    check([folder / name for name in files])
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)
    return Built(tuple(folder / name for name in files), tuple(warnings), cards)


@dataclass
class _Meter:
    progress: Progress
    total: int
    done: int = 0
    doing: str = ""

    def begin(self, doing: str) -> None:
        self.doing = doing
        self.advance(0)

    def advance(self, work: int) -> None:
        self.done += work
        self.progress(self.doing, min(self.done / max(self.total, 1), 1))


def _places_set_up(pack: Pack) -> bool:
    printout = pack.all(Printout).get("chart", Printout("chart"))
    return any("setup" in show.names for show in printout.sections)


def _undrawn(book: Book, chart: Chart) -> Iterator[str]:
    drawn = {row.name for group in chart.groups for row in group.rows if row.diagram}
    for entry in (entry for section in book.chart for entry in section.entries):
        if entry.diagram and entry.name not in drawn:
            yield (
                f"“{entry.title}” has no diagram: the example `{entry.diagram.example}` fails, "
                "or leaves unknown what the diagram shows. Try `rulecard test`."
            )


def _made(
    pack: Pack, settings: Settings, sources: Mapping[str, Source], progress: Progress
) -> tuple[dict[str, bytes | str], list[str], int]:
    book = book_of(pack)
    materials, warnings = read_materials(book, settings, sources)
    chart, tracker, cards = chart_of(pack, book, settings), tracker_of(pack), cards_of(pack, book, settings, materials)
    sheet = sheet_for(cards.stock, cards.width, cards.height, settings)
    if sheet.bleed != settings.bleed:
        warnings.append(
            "Perforated sheets have no room for bleed, so cards.pdf has none. "
            f"For a print shop, give --stock {cards.width:g}x{cards.height:g}mm."
        )
    count = sum(len(deck.cards) for deck in cards.decks)
    check_size(chart, cards)
    typeface = typefaces(settings.font, as_json([chart, tracker, cards.decks]))
    settings = replace(settings, font=typeface.family if settings.font else "")
    meter = _Meter(progress, count * (3 + len(settings.also & {"png", "svg", "tabletop"})))
    files: dict[str, bytes | str] = {}
    with press_for(settings, typeface, materials.templates, cards.pictures) as press:
        # First, since these many small runs are slower in the heap and the caches that a large one leaves.
        meter.begin("Fitting the cards")
        faces = fitted(cards, press, meter.advance)
        meter.begin("Setting the chart")
        files["chart.pdf"] = chart_pdf(chart, tracker, press, set_up_may_move=not _places_set_up(pack))
        files["chart.html"] = chart_page(chart, settings, materials)
        meter.advance(count)
        meter.begin("Laying out the sheets")
        files["cards.pdf"] = cards_pdf(cards, faces, sheet, settings, press)
        files["cards.html"] = cards_page(cards, settings, materials)
        files["pack.json"] = pack_to_json(pack)
        meter.advance(count)
        meter.begin("Drawing each card")
        if "png" in settings.also and faces:
            files.update(card_images(cards, faces, "png", settings, press, meter.advance))
        if "svg" in settings.also and faces:
            files.update(card_images(cards, faces, "svg", settings, press, meter.advance))
        if "tabletop" in settings.also:
            files.update(tabletop_files(cards, faces, press, meter.advance))
        if "calibration" in settings.also:
            files["calibration.pdf"] = press.pdf("calibration.typ", {"offset": settings.back_offset})
    for extra, name in (("markdown", "chart.md"), ("bbcode", "chart.bbcode")):
        if extra in settings.also:
            files[name] = filled(name, {"chart": chart}, materials.templates)
    return (
        files,
        [*warnings, *_undrawn(book, chart), *typeface.warnings, *overflows(cards, faces)],
        len(with_copies(faces)),
    )
