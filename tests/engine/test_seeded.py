from collections import Counter

from rulecard.engine.seeded import SeededDice, mixed
from rulecard.game.game import Game
from support import bundled, play, roll


def splitmix64(state):
    """The published generator, one number at a time."""
    while True:
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        yield bits ^ bits >> 31


def test_the_first_numbers_are_the_published_ones():
    assert mixed(0, 0)[:3] == (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F)


def test_a_seed_fixes_every_die_whatever_the_python():
    for seed in (0, 7, -1, 2**70 + 5):
        numbers = splitmix64(seed)
        faces = [next(numbers) * 6 // 2**64 + 1 for _ in range(100)]
        assert SeededDice(seed)(100, 6, 0) == faces
        assert SeededDice(seed)(3, 6, 31) == faces[31:34]


def test_the_faces_are_even():
    counts = Counter(SeededDice(1)(60_000, 6, 0))
    assert sum((counts[face] - 10_000) ** 2 / 10_000 for face in range(1, 7)) < 20.5  # χ², 5 degrees, p = 0.001


def test_undo_does_not_buy_a_new_roll():
    game = Game(bundled("tft"), SeededDice(3))
    first = play(game, roll("table_a"))
    game.undo()
    assert play(game, roll("table_a")) == first
