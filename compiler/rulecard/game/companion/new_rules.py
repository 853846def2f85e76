"""At the table, a game whose rules have been edited since its mission, or the like, began."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulecard.engine.program import program_of
from rulecard.engine.run import Inputs, Run
from rulecard.engine.step import first_state
from rulecard.game.companion.commands import Commands, Request, word_for
from rulecard.game.companion.typed import key_of
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.pages import Rules
from rulecard.game.telling import Line
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Moment


def starting_moment(pack: Pack) -> Moment | None:
    return pack.moments[pack.periods[pack.longest_period].moment] if pack.longest_period else None


def what_changed(journal: Journal) -> str:
    """For a game whose rules are not the current ones."""
    if Rules(replace(journal.pack, edition=journal.current.pack.edition)).same_as(journal.current):
        return "Rulecard has been corrected since this game was last played."
    return "The rule text has changed."


def new_start(journal: Journal, words: Sequence[str], player: str) -> Request | None:
    """The request, if the words start a mission under new rules. They are read as those rules have them."""
    pack = journal.current.pack
    start = starting_moment(pack)
    if not start or start.only_by_rule or key_of(words[0]) not in (start.name, word_for(start)):
        return None
    if journal.position.rules.same_as(journal.current):
        return None
    return Commands(Run(program_of(pack), first_state(pack), Inputs(), player)).signal(start, words[1:])


def loss_lines(lost: Iterable[str]) -> list[Line]:
    hint = "If something has only been renamed, say no, and add a line `renamed OLD to NEW` to the rules."
    return [
        Line("news", "The rules have changed, and the new ones have no place for:"),
        *(Line("plain", f"- {each}") for each in lost),
        Line("note", hint),
    ]
