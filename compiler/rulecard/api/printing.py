"""The printed text and the built files, behind the methods of `Pack`."""

from collections.abc import Mapping
from pathlib import Path

from rulecard.api.errors import Refused
from rulecard.api.results import Built
from rulecard.language.sources import Source
from rulecard.model.pack import Pack
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import PAPERS, PrintError, Settings
from rulecard.publish.print.text import chart_lines
from rulecard.wording.book import book_of


def chart_text(pack: Pack, exact: bool) -> str:
    return "\n".join(chart_lines(chart_of(pack, book_of(pack, exact), Settings()))).rstrip()


def built(pack: Pack, sources: Mapping[str, Source], folder: Path, paper: str, stock: str) -> Built:
    from rulecard.publish.print.build import build  # with Typst, which the text does without

    try:
        if not (size := next((each for each in PAPERS if each == paper.lower()), None)):
            raise PrintError(f'"{paper}" is not a paper size. Give {" or ".join(PAPERS)}.')
        done = build(pack, folder, Settings(paper=size, stock=stock), sources)
    except PrintError as fault:
        raise Refused(str(fault), "bad-request") from None
    return Built(done.files, done.warnings)
