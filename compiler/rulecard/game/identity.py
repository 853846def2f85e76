"""Whether two packs are of one game, so that a game saved under one can go on under the other."""

from collections.abc import Callable, Mapping

from rulecard.model.diagnostics import listed
from rulecard.model.pack import Pack
from rulecard.model.written_pack import kind_of


def same_game(one: Pack, other: Pack) -> bool:
    """Whether one is an edit or an overlay of the other.

    A shared name is not enough, since everyone's house rules are called "house": they must also share half of their
    names, or half of their rules' titles. An edit may add any amount, so that is half of the smaller pack's, unless
    they extend different packs.
    """
    if one.name != other.name and not _lineage(one) & _lineage(other):
        return False
    measure = min if _same_base(one, other) else max
    renames = one.renames | other.renames
    names, titles = (_names(one, renames), _names(other, renames)), (_titles(one), _titles(other))
    return _mostly_shared(*names, measure) or (all(titles) and _mostly_shared(*titles, measure))


def other_game_words(saved: Pack, given: Pack) -> str:
    """Such as "a game of Chess, not of Go", with enough to tell apart two packs that have one title."""
    was, now = saved.title, given.title
    if was == now:
        was, now = (
            f"{each.title} (based on {listed(each.based_on)})" if each.based_on else was for each in (saved, given)
        )
    return f"a game of another pack that is also called {was}" if was == now else f"a game of {was}, not of {now}"


def _lineage(pack: Pack) -> set[str]:
    return {pack.title, *pack.based_on}


def _same_base(one: Pack, other: Pack) -> bool:
    if not one.based_on and not other.based_on:
        return True
    return bool(set(one.based_on) & _lineage(other) or set(other.based_on) & _lineage(one))


def _names(pack: Pack, renames: Mapping[str, str]) -> set[str]:
    """Those that a saved game can hold something of, each with its kind."""
    parts = (pack.tables, pack.facts, pack.moments, pack.things)
    return {f"{kind_of(each)} {renames.get(name, name)}" for part in parts for name, each in part.items()}


def _titles(pack: Pack) -> set[str]:
    return {rule.title for rule in pack.rules.values()}


def _mostly_shared(ours: set[str], theirs: set[str], measure: Callable[[int, int], int]) -> bool:
    return 2 * len(ours & theirs) >= measure(len(ours), len(theirs))
