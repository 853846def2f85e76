"""The chart as Markdown and as BBCode, to paste into a forum."""

from rulecard.model.pack import Pack
from rulecard.render.chart import Chart, chart_of
from rulecard.render.sandbox import filled
from rulecard.render.settings import Materials, Settings
from rulecard.wording.book import book_of


def chart_markdown(pack: Pack, settings: Settings | None = None) -> str:
    return chart_post("chart.md", chart_of(pack, book_of(pack), settings or Settings()), Materials())


def chart_bbcode(pack: Pack, settings: Settings | None = None) -> str:
    return chart_post("chart.bbcode", chart_of(pack, book_of(pack), settings or Settings()), Materials())


def chart_post(name: str, chart: Chart, materials: Materials) -> str:
    return filled(name, {"chart": chart}, materials.templates)
