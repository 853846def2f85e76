"""A game's report and a group's summary, as Markdown, BBCode or HTML."""

from collections.abc import Mapping
from typing import Any, Literal

from rulecard.game.journal.journal import Journal
from rulecard.model.written_pack import Printout
from rulecard.publish.print.palette import palette
from rulecard.publish.reports.account import Account
from rulecard.publish.templates import environment
from rulecard.wording import english

FORMS = {"markdown": "md", "bbcode": "bbcode", "html": "html"}
Which = int | Literal["all"] | None
"""A mission's number, all of them, or the latest in which something happened."""


class NoSuchMission(Exception):
    """A report was asked for on a mission that the game has not reached."""


def mission_report(journal: Journal, name: str, form: str, mission: Which = None, player: str | None = None) -> str:
    """The report of one game.

    `player` may see his own secrets, and the game master ("") all of them. None shows none.
    """
    account = Account(journal, player)
    if not (numbers := _numbers(account, mission)):
        period = english.spaced(journal.pack.longest_period) or "part"
        raise NoSuchMission(f"{name} has no {period} {mission}: its last is {period} {len(account)}.")
    return _render("game", form, journal, name=name, chapters=[account.chapter(number) for number in numbers])


def group_report(games: Mapping[str, Journal], title: str, form: str, mission: Which = None) -> str:
    """The summary of several games. It holds no secrets, so it can be posted."""
    rows, absent = [], []
    for name, journal in games.items():
        account = Account(journal, None)
        if numbers := _numbers(account, mission):
            rows += [(name, account.chapter(number)) for number in numbers]
        else:
            absent.append(name)
    return _render("group", form, next(iter(games.values())), name=title, rows=rows, absent=absent)


def _numbers(account: Account, mission: Which) -> list[int]:
    wanted = account.latest if mission is None else mission
    return [number for number in range(1, len(account) + 1) if wanted in ("all", number)]


def _render(kind: str, form: str, journal: Journal, **values: Any) -> str:
    chart = journal.pack.all(Printout).get("chart")
    template = environment("report").get_template(f"{kind}.{FORMS[form]}")
    return template.render(colours=palette(chart.colour if chart else ""), **values).strip() + "\n"
