"""Players who take turns to put their pieces on the board."""

from collections.abc import Iterator

from rulecard.engine.run import Run
from rulecard.game.companion.seats import ONLOOKER
from rulecard.game.companion.trials import Trials
from rulecard.model import types as t
from rulecard.model.meaning.footprints import Cell
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Moment


def unplaced_pieces(run: Run) -> Iterator[str]:
    """The player's own that are in play, but not yet on the board."""
    players = run.pack.players
    for thing in run.pack.things.values():
        place, owner = thing.field_of_type(t.SPACE), players and thing.field_of_type(players.name)
        if place and owner:
            for name in map(str, run.collections.get(thing.plural, ())):
                if run.field(name, owner.name) == run.player and not run.field(name, place.name):
                    yield name


def _places_pieces(pack: Pack, moment: Moment) -> bool:
    """Whether it takes a space, and puts there, in plain view, a piece that is not named by where it stands."""
    needed = [each.type for each in moment.fields if each.must_be_given]
    things = (each for each in pack.things.values() if not each.players)
    placed = {thing.name: field.name for thing in things if (field := thing.field_of_type(t.SPACE))}
    if t.SPACE not in needed or not placed.keys().isdisjoint(needed):
        return False
    writes = pack.meaning.footprints.of(*(each.clause for each in pack.meaning.standing_clauses(moment.name))).writes
    return any(Cell("field", kind, name) in writes and not pack.things[kind].secret_to for kind, name in placed.items())


def can_place(run: Run, moment: Moment) -> bool:
    """Whether the player may now place a piece by this moment. No secret has a say in that."""
    return _places_pieces(run.pack, moment) and any(unplaced_pieces(run)) and Trials(run, ONLOOKER).is_open(moment, {})
