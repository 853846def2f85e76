"""What to offer a player now: the likely next step, what live rules wait for, and what the rules allow him."""

from typing import Any

from rulecard.engine.run import Inputs, Run
from rulecard.game.companion.commands import Commands, word_for
from rulecard.game.companion.facts import awaited_facts, mendable_facts, turning_facts
from rulecard.game.companion.live import live_rules
from rulecard.game.companion.new_rules import starting_moment
from rulecard.game.companion.pieces import piece_field
from rulecard.game.companion.steps import already_heard, done_by_steps, next_step, signalled_next, tables_of_steps
from rulecard.game.companion.supplies import left_for, unplaced
from rulecard.game.companion.trials import Trials
from rulecard.game.journal.journal import Journal
from rulecard.game.progress import is_under_way, outcome_of
from rulecard.model.expressions import Dice
from rulecard.model.vocabulary import Moment
from rulecard.wording import english

Shown = dict[str, Any]
_FEW = 4  # commands, which need not be folded away


def offers(journal: Journal, commands: Commands) -> Shown:
    """Each command that is allowed has a `place`.

    That is "next" for the likely next step, "now" for the rest of a player's turn, "awaited" if a live rule waits for
    it, "piece" if it takes a piece and more, "card" if it takes only a piece, and "more" to be folded away.
    """
    run, pack, trials = commands.run, commands.run.pack, Trials(commands.run)
    allowed = [each for each in commands.moments if trials.is_open(each, {})]
    likely, live = _likely(journal, trials, allowed), live_rules(pack, journal.state)
    heard, by_steps, shown = already_heard(journal), done_by_steps(pack).signals, []
    live = live if next_step(journal, run.player) or not pack.meaning.sequence else []  # once it is over, none waits
    for moment in allowed:
        cued = (each["name"] for each in live if word_for(moment) in each["cues"])
        waiting = [pack.rules[name].title for name in cued if (name, moment.name) not in heard]
        if moment is likely:
            place = "next"
        elif moment is starting_moment(pack) or (
            moment.name in by_steps and pack.meaning.periods_started_by(moment.name)
        ):
            place = "more"
        elif piece_field(trials, moment):
            place = "piece" if len(trials.needed(moment, {})) > 1 else "card"
        elif waiting and moment.name not in signalled_next(journal, run.player):
            place = "awaited"
        else:
            place = "now" if (pack.players or len(allowed) <= _FEW) and moment.name not in by_steps else "more"
        about = {"place": place, "waiting": list(dict.fromkeys(waiting)), "left": left_for(trials, moment)}
        shown.append(commands.moment_shown(moment) | about)
    outcome = outcome_of(journal.pages, journal.position)
    return {
        "step": next_step(journal, run.player),
        "outcome": outcome,
        "period": english.spaced(pack.longest_period),
        "commands": shown + [commands.table_shown(each) | {"place": "more"} for each in pack.tables.values()],
        "draw": None if outcome else _draw(commands),
        "facts": [] if outcome else awaited_facts(run),
        "turns": turning_facts(run) + mendable_facts(run),
        "unplaced": [f"Still to place: {pieces}."] if (pieces := unplaced(trials)) else [],
        "others": [name for name in pack.player_names if name != run.player and _can_act(commands, name)],
    }


def _likely(journal: Journal, trials: Trials, allowed: list[Moment]) -> Moment | None:
    """If no step of a sequence is: what ends a player's turn, which takes no details, or what starts a period."""
    pack, start = trials.pack, starting_moment(trials.pack)
    if pack.meaning.sequence:
        return start if start in allowed and not next_step(journal, trials.player) else None
    if not pack.players:
        inner = [pack.moments[each.moment] for each in pack.periods.values() if each.within]
        return next((each for each in reversed(inner) if each in allowed), None)
    if start in allowed and not is_under_way(journal.position):
        return start
    bare = [each for each in allowed if each is not start and not trials.needed(each, {})]
    return bare[0] if len(bare) == 1 else None


def _draw(commands: Commands) -> Shown | None:
    """The main table's dice, which can be entered without first saying what they are for."""
    table = next(iter(commands.run.pack.tables.values()), None)
    if not table or not isinstance(table.dice, Dice) or commands.run.pack.players:
        return None
    if table.name in tables_of_steps(commands.run.pack):
        return None
    return {"word": table.name, "title": table.title, "count": table.dice.count, "sides": table.dice.sides}


def _can_act(commands: Commands, player: str) -> bool:
    run = commands.run
    trials = Trials(Run(run.program, run.state(), Inputs(), player))
    return any(trials.is_open(each, {}) for each in commands.moments if each is not starting_moment(run.pack))
