"""The same requests as editions 2 and 3 played them, meeting each thing that differs. The logs are never made again."""

from pathlib import Path

import pytest

import rulecard
from rulecard.game.journal.log import LogError, read_log

KEPT = Path(__file__).parent / "2-editions"


def log_of(edition):
    return (KEPT / f"edition-{edition}.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize(("edition", "stores", "pace"), [(2, 0, 4), (3, 5, 2)])
def test_a_game_goes_on_by_the_meaning_that_it_began_with(edition, stores, pace):
    game = rulecard.load(KEPT / "pass.rules").restore(log_of(edition))
    assert game.state().facts["stores"] == stores  # 5 if Packing heard of the first trek
    assert game.signal("march", {"pace": 2}).data["pace"] == pace  # 2 if Steep caps what the Mule adds
    assert bool(game.signal("night", {"pack": [{"bites": 1}]}).effects) is (edition == 3)
    game.roll("finds")
    assert ("Rocks fall." in map(str, game.answer(2).effects)) is (edition == 3)


@pytest.mark.parametrize(("edition", "other"), [(2, 3), (3, 2)])
def test_neither_log_holds_under_the_other_edition(edition, other):
    with pytest.raises(LogError, match="does not give the effects"):
        read_log(log_of(edition).replace(f'"edition":{edition},', f'"edition":{other},'))
