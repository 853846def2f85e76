import pytest

from publish.print.printed import PAPERS, WEATHER, built, lines, pages, phrases, squeezed
from rulecard.publish.print.settings import PrintError
from rulecard.wording.book import book_of
from support import bundled

TWO_DECKS = 'table a "Alpha" on 1d4\n  1 "A1"\n  2 "A2"\n  3 "A3"\n  4 "A4"\ntable b "Beta" on 1d6\n' + "".join(
    f'  {roll} "B{roll}"\n' for roll in range(1, 7)
)
INCHES = {"poker": (2.5, 3.5), "bridge": (2.25, 3.5), "mini": (1.75, 2.5), "tarot": (2.75, 4.75), "2x3in": (2, 3)}


def sheets(rules, **settings):
    return pages(built(rules, **settings)[0] / "cards.pdf")


def assert_letters_are_inside_cards(page):
    cards = page.cards()
    assert all(any(card.holds(letter.box, margin=1) for card in cards) for letter in page.letters)


def assert_nothing_is_clipped(page):
    """Nor does any line of text run into another."""
    assert_letters_are_inside_cards(page)
    for card in page.cards():
        letters = [letter for letter in page.inside(card) if letter.text.strip()]
        for at, letter in enumerate(letters):
            assert not any(letter.box.covers(other.box.centre) for other in letters[at + 2 :]), page.text(card)


@pytest.mark.parametrize("name", ["tft", "troopers"])
def test_every_word_of_every_rule_is_inside_its_card(name):
    printed, book = sheets(name, paper="letter"), book_of(bundled(name))
    cards = iter([page.text(card) for page in printed for card in page.cards()])
    for section in book.cards:
        for entry, card in zip(section.entries, cards, strict=False):
            terms = [line for term in entry.terms for line in lines(term.paragraphs)]
            for phrase in (*phrases(entry), *terms, *lines(section.intro)):
                assert phrase in card, entry.title
    assert sum(len(page.cards()) for page in printed) == sum(len(each.entries) for each in book.cards) + bool(book.tags)
    assert built(name, paper="letter")[1].warnings == ()
    for page in printed:
        assert_letters_are_inside_cards(page)


@pytest.mark.parametrize(
    ("stock", "paper", "size"),
    [
        *((stock, "letter", (width * 25.4, height * 25.4)) for stock, (width, height) in INCHES.items()),
        ("poker", "a4", (63.5, 88.9)),
        ("5x7.5in", "letter", (127, 190.5)),
        ("a5", "a4", (148, 210)),
        ("8x10in", "letter", (203.2, 254)),
        ("60 × 90 MM", "a4", (60, 90)),
    ],
)
def test_page_and_card_sizes(stock, paper, size):
    printed = sheets(WEATHER, stock=stock, paper=paper)
    cards = [card for page in printed for card in page.cards()]
    assert len(cards) == 3
    assert all(sorted(card.size) == pytest.approx(size, abs=0.2) for card in cards)
    assert all(page.size == pytest.approx(PAPERS[paper], abs=0.2) for page in printed)


TEN = "table t on 1d10\n" + "".join(f'  {roll} "Card"\n' for roll in range(1, 11))


@pytest.mark.parametrize(
    ("rules", "settings", "paper", "size", "lefts", "top"),
    [
        ("troopers", {"paper": "letter"}, "letter", (88.9, 50.8), (19.05, 107.95), 12.7),
        ("troopers", {"paper": "a4"}, "a4", (85, 54), (15, 110), 13.5),
        (TEN, {"stock": "avery_c32011", "bleed": 3, "backs": "long-edge"}, "a4", (85, 54), (15, 110), 13.5),
        (TEN, {"stock": "avery_5371", "paper": "a4", "bleed": 3}, "letter", (88.9, 50.8), (19.05, 107.95), 12.7),
        (TEN, {"stock": "a4_85x55", "paper": "a4"}, "a4", (85, 55), (20, 105), 11),
    ],
    ids=range(5),
)
def test_business_cards_meet_the_perforations(rules, settings, paper, size, lefts, top):
    page = sheets(rules, **settings)[0]
    assert len(page.cards()) == 10 and page.size == pytest.approx(PAPERS[paper], abs=0.2)
    for at, card in enumerate(page.cards()):
        assert card.size == pytest.approx(size, abs=0.2)
        assert (card.left, card.top) == pytest.approx((lefts[at % 2], top + at // 2 * size[1]), abs=0.2)
    assert any("no room for bleed" in each for each in built(rules, **settings)[1].warnings) == ("bleed" in settings)


def test_only_a_sheet_whose_columns_touch_is_folded():
    (pair, *_) = sheets(WEATHER, stock="business", paper="a4", backs="fold")[0].cards()
    assert (pair.left, *pair.size) == pytest.approx((20, 170, 55), abs=0.2)
    with pytest.raises(PrintError, match="can't be folded"):
        built(WEATHER, stock="avery_c32011", backs="fold")


def test_trooper_cards_name_abilities_without_explaining_them_and_mark_stand_ins():
    book = book_of(bundled("troopers"))
    abilities = next(section for section in book.chart if section.name == "abilities").entries
    cards = [page.text(card) for page in sheets("troopers", paper="letter") for card in page.cards()]
    assert len(abilities) == 13
    for ability in abilities:
        assert any(squeezed(ability.title) in card for card in cards)
        assert not any(line in card for line in lines(ability.paragraphs) for card in cards)
    assert all(any(squeezed(mark + meaning) in card for mark, meaning in book.marks) for card in cards)


@pytest.mark.parametrize("flip", ["long-edge", "short-edge"])
@pytest.mark.parametrize(("bleed", "offset", "turned"), [(0, (0, 0), False), (3, (1.5, -0.7), True)])
def test_each_back_is_behind_its_front_and_the_same_way_up(flip, bleed, offset, turned):
    printed = sheets(TWO_DECKS, backs=flip, bleed=bleed, back_offset=offset)
    assert len(printed) == 4 and (printed[0].letters[0].up != (0, -1)) == turned
    mirror = (-1, 1) if flip == "long-edge" else (1, -1)  # what turning the sheet over does to x and y
    seen = 0
    for front, back in zip(printed[::2], printed[1::2], strict=True):
        whole = [63.5 + 2 * bleed, 88.9 + 2 * bleed]
        backs = [box for box, _ in back.fills if sorted(box.size) == pytest.approx(whole, abs=0.2)]
        assert len(backs) == len(front.cards())
        for card in front.cards():
            behind = [
                side / 2 + sign * (at - side / 2) + shift
                for side, sign, at, shift in zip(front.size, mirror, card.centre, offset, strict=True)
            ]
            (box,) = [each for each in backs if each.centre == pytest.approx(behind, abs=0.2)]
            assert back.text(box).startswith("Alpha" if "Alpha" in front.text(card) else "Beta")
            up = front.inside(card)[0].up
            assert back.inside(box)[0].up == (up[0] * mirror[0], up[1] * mirror[1])
            seen += 1
    assert seen == 10


def test_bleed_runs_past_the_cut_and_crop_marks_stay_clear_of_it():
    page = sheets(TWO_DECKS, backs="long-edge", bleed=3, back_offset=(1.5, -0.7))[0]
    card = page.cards()[0]  # turned, with its head to the right
    (band,) = [box for box, _ in page.fills if box.covers((card.right - 1, card.centre[1]))]
    assert (band.top, band.right, band.bottom) == pytest.approx(
        (card.top - 3, card.right + 3, card.bottom + 3), abs=0.2
    )
    marks = [box for box, thickness, _ in page.lines if thickness >= 0.5]
    assert len(marks) == 2 * (2 * 2 + 3 * 2) and all(max(mark.size) >= 4 for mark in marks)
    assert not any(box.covers(mark.centre) for mark in marks for box, _ in page.fills)


def test_a_folded_card_has_its_back_beside_its_front_with_the_fold_marked():
    (page,) = sheets(WEATHER, backs="fold", stock="business")
    folds = {round(box.left, 1) for box, _, dashed in page.lines if dashed}
    assert len(page.cards()) == 3
    for pair in page.cards():
        assert pair.size == pytest.approx((2 * 88.9, 50.8), abs=0.2)
        (back,) = [box for box, _ in page.fills if pair.covers(box.centre) and box.size[1] > 50]
        assert (back.left, back.right) == pytest.approx((pair.centre[0], pair.right), abs=0.2)
        assert list(folds) == pytest.approx([back.left], abs=0.2)


def test_the_calibration_scales_read_zero_at_the_cross_and_move_with_the_offset():
    folder, _ = built(WEATHER, back_offset=(2, -1), also=frozenset({"calibration"}))
    front, back = pages(folder / "calibration.pdf")
    cross = (front.size[0] / 2, front.size[1] / 2)
    assert [box.centre for box, _, _ in front.lines] == [pytest.approx(cross, abs=0.05)] * 2
    across = sorted(box.left for box, _, _ in back.lines if box.size[0] < 0.01)
    down = sorted(box.top for box, _, _ in back.lines if box.size[1] < 0.01)
    assert across == pytest.approx([cross[0] + 2 + step / 2 for step in range(-20, 21)], abs=0.05)
    assert down == pytest.approx([cross[1] - 1 + step / 2 for step in range(-20, 21)], abs=0.05)


def test_text_is_fitted_card_by_card():
    rows = [
        f'  {roll} "T"\n    on draw: tell "mark{roll}{" and so on" * count}"\n' for roll, count in ((1, 1), (2, 100))
    ]
    folder, outcome = built("table t on 1d2\n" + "".join(rows))
    (page,) = pages(folder / "cards.pdf")
    assert 6.5 <= page.find("mark2")[0].points < 8.5 < page.find("mark1")[0].points
    assert (outcome.cards, outcome.warnings) == (2, ())
    assert_nothing_is_clipped(page)


@pytest.mark.parametrize("stock", ["poker", "business", "25x25mm"])
def test_what_will_not_fit_runs_on_with_a_warning_and_is_never_clipped(stock):
    words = [f"w{number}." for number in range(70 if stock == "25x25mm" else 330)]
    rules = (
        f'tag {"LONG" * 8} "Tag"\ntable t "Deck" on 1d20\n  2 "Epic"\n    on draw: tell "{" ".join(words)}"\n'
        f'  1,3,5,7,9,11 "{"Ж" * 70}" [{"LONG" * 8}]\n    note "{"Ш" * 150}"\n  4,6,8,10 "{"Щ" * 50}"\n    note "x"\n'
        '  12+ "Rest"\n'
    )
    folder, outcome = built(rules, stock=stock)
    printed = pages(folder / "cards.pdf")
    text = "".join(page.text() for page in printed)
    places = [text.index(word) for word in words]
    assert places == sorted(places)
    assert text.count("Ш") == 150 and text.count("Ж") == 70 and text.count("Щ") >= 50
    assert all(letter.points >= 6.49 for page in printed for letter in page.letters if letter.text in "wШЖ")
    parts = sum("Epic" in page.text(card) for page in printed for card in page.cards())
    assert parts > 1 and f"1of{parts}→" in text
    assert any(f"Deck 2, “Epic”, is too long for one card, so it takes {parts}." in each for each in outcome.warnings)
    for page in printed:
        assert_nothing_is_clipped(page)


def test_saving_ink_leaves_only_lines():
    def filled(**settings):
        folder, _ = built(WEATHER, backs="fold", stock="business", **settings)
        fills = [box for name in ("chart.pdf", "cards.pdf") for page in pages(folder / name) for box, _ in page.fills]
        return [box for box in fills if min(box.size) > 1]

    assert filled() and not filled(save_ink=True)


def test_a_card_that_cannot_fit_the_paper_is_refused():
    with pytest.raises(PrintError, match="150 × 180 mm with its back does not fit on Letter paper"):
        built(WEATHER, stock="150x180mm", backs="fold")


def test_a_pack_with_nothing_for_cards_says_so():
    (page,) = sheets('pack bare "Bare"\n')
    assert page.text() == squeezed("Bare has nothing to print on cards.")
