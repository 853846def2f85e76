"""What a player has left to spend, such as mines to lay, and what a step would take from him unspent."""

from collections import Counter
from collections.abc import Iterator

from rulecard.engine.step import Done
from rulecard.game.companion.placing import unplaced_pieces
from rulecard.game.companion.trials import Data, Trials
from rulecard.game.guards import guarded
from rulecard.game.labels import words_for
from rulecard.model import types as t
from rulecard.model.checked import expressions as e
from rulecard.model.checked.statements import Adjust, Refuse
from rulecard.model.meaning.footprints import Cell, Footprint
from rulecard.model.nodes import walk
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Field, Moment
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon


def left_for(trials: Trials, moment: Moment) -> list[str]:
    """Such as "mines to lay: 3": the player's own numbers that the moment counts down, or is refused by."""
    spent, limits = _counters(trials, moment)
    return [_in_words(trials, each) for each in dict.fromkeys([*spent, *limits]) if _amount(trials, each)]


def unplaced(trials: Trials) -> str:
    """The player's pieces that are in play but not yet on the board."""
    run, pack = trials.run, trials.pack
    whose = f"{words_for(run, trials.player, pack.players.name)}'s " if pack.players else ""
    found = Counter(words_for(run, each, run.things[each].kind).removeprefix(whose) for each in unplaced_pieces(run))
    return Lexicon(pack).items(list(found.elements())) if found else ""


def forfeited(trials: Trials, moment: Moment, data: Data) -> list[str]:
    """What the player could still spend now, and could not after this, though the rules don't spend it for him."""
    pack = trials.pack
    if not pack.players or not isinstance(done := trials.outcome(moment, data), Done):
        return []
    later, lost = trials.after(done.state), list[str]()
    for other in (each for each in pack.moments.values() if each is not moment and not each.only_by_rule):
        left = [each for each in _counters(trials, other)[0] if _amount(trials, each) and not _comes_back(pack, each)]
        if left and trials.is_open(other, {}) and not later.is_open(other, {}):
            made = [cell.name for cell in _footprint(pack, other.name).sets if cell.name in pack.collections]
            if not any(len(done.state.collections[each]) > len(trials.state.collections[each]) for each in made):
                lost += [_in_words(trials, each) for each in left]
    return lost


def _amount(trials: Trials, field: Field) -> int:
    value = trials.run.field(trials.player, field.name) if trials.player else None
    return max(value, 0) if isinstance(value, int) else 0


def _in_words(trials: Trials, field: Field) -> str:
    plain = field.says and "{" not in field.says.text
    return f"{field.says.text if field.says and plain else english.spaced(field.name)}: {_amount(trials, field)}"


def _counters(trials: Trials, moment: Moment) -> tuple[list[Field], list[Field]]:
    """The players' number fields that the moment's own clauses would now lower, and those that their refusals name."""
    pack = trials.pack

    def own(*nodes: e.Expression) -> Iterator[Field]:
        for node in (each for each in walk(*nodes) if isinstance(each, e.FieldOf) and each.type == t.NUMBER):
            if pack.players and node.owner.type == pack.players.name and (field := pack.players.field(node.name)):
                yield field

    found = guarded(*(each.clause for each in pack.meaning.standing_clauses(moment.name)), within=pack)
    statements = [
        statement
        for statement, _, guards in found
        if isinstance(statement, Adjust | Refuse) and all(trials.may_be(moment, *each) for each in guards)
    ]
    return (
        list(dict.fromkeys(own(*(each.target for each in statements if isinstance(each, Adjust) and not each.up)))),
        list(own(*(each.condition for each in statements if isinstance(each, Refuse)))),
    )


def _footprint(pack: Pack, moment: str) -> Footprint:
    return pack.meaning.footprints.of(*(each.clause for each in pack.meaning.standing_clauses(moment)))


def _comes_back(pack: Pack, field: Field) -> bool:
    """Whether each turn, or the like, gives it afresh."""
    assert pack.players
    cell = Cell("field", pack.players.name, field.name)
    return any(cell in _footprint(pack, each.moment).writes for each in pack.periods.values() if each.within)
