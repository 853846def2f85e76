"""`picture of EXAMPLE`: the boards as an example leaves them."""

from math import dist

import pytest

from publish.print.printed import built, pages, squeezed
from rulecard.publish.print.chart import chart_of
from rulecard.publish.print.settings import Settings
from rulecard.publish.print.text import chart_lines
from rulecard.wording.book import book_of
from support import pack_of

RULES = """
grid 3 by 2
  across: 2
  down: 1
thing team, teams
  are the players
list teams
  red "Red"
  blue "Blue"
thing trap, traps
  secret to team
  team: team
  place: space
thing rock, rocks
  place: space
fact flag: space, starts nothing
condition shore(team: team, spot: space) "Shore"
  (team is red and board of spot is 1 and column of spot is 1) or
    (team is blue and board of spot is 2 and row of spot is 2)
rule opening "Opening"
  note "Set up as shown."
  picture of laid_out with shore
action lay_out
  add trap(team: red, place: "1-C2") to traps
  add rock(place: "1-B2") to rocks
  set flag to "2-C1"
example laid_out "Laid out"
  given lay_out
"""
DESCRIPTION = (
    "Boards: 1 beside 2. Shore: Red, column A of board 1; Blue, row 2 of board 2. "
    "Rock: B2 of board 1. Flag: C1 of board 2."
)


def chart(rules):
    pack = pack_of(rules)
    return chart_of(pack, book_of(pack), Settings())


def diagram_of(rules):
    return next(row.diagram for group in chart(rules).groups for row in group.rows if row.name == "opening")


def test_text_and_posts_describe_what_is_public():
    assert f"  {DESCRIPTION}" in list(chart_lines(chart(RULES)))
    folder, outcome = built(RULES, also=frozenset({"markdown", "bbcode"}))
    assert outcome.warnings == ()
    assert all(
        DESCRIPTION in (folder / f"chart.{kind}").read_text(encoding="utf-8") for kind in ("md", "bbcode", "html")
    )


def test_a_value_that_the_rule_uses_is_shown_if_it_is_a_space():
    used = '  when flag is ford or flag is in reeds: tell "Wet feet at {depth}."\n  picture of'
    values = 'value ford: "1-A2"\nvalue reeds: ["2-A1", "2-B1"]\nvalue depth: 2\nvalue unused: "1-B1"\n'
    shown = diagram_of(RULES.replace("  picture of", used) + values).description
    assert shown == f"{DESCRIPTION} Ford: A2 of board 1. Reeds: A1 and B1 of board 2."


def test_the_pdf_draws_each_space_under_its_letter_and_beside_its_number():
    page = pages(built(RULES, also=frozenset({"markdown", "bbcode"}))[0] / "chart.pdf")[0]
    columns, rows = page.find("ABCABC12")[:6], page.find("ABCABC12")[6:]
    shaded = [box for box, _ in page.fills if box.size == pytest.approx((2.7, 2.7), abs=0.05)]

    def space(column, row):
        centre = column.box.centre[0], row.box.centre[1]
        text = "".join(each.text for each in page.letters if dist(each.box.centre, centre) < 1.2)
        return text, any(box.covers(centre) for box in shaded)

    red, blue, grey, empty = ("R", True), ("B", True), ("", True), ("", False)
    assert [[space(column, row) for column in columns] for row in rows] == [
        [red, empty, empty, empty, empty, ("●", False)],
        [grey, ("Ro", False), empty, grey, blue, grey],
    ]
    assert squeezed("Key: shaded = Shore of Red (R) and Blue (B) · Ro = rock · ● = flag") in page.text()


def test_a_web_page_draws_it_too():
    page = (built(RULES, also=frozenset({"markdown", "bbcode"}))[0] / "chart.html").read_text(encoding="utf-8")
    assert [page.count(each) for each in ('class="tone-0"', 'class="tone-1"', 'class="frame"', ">R</text>")] == [
        2,
        3,
        2,
        1,
    ]


def test_an_example_that_fails_gives_a_warning_and_no_diagram():
    folder, outcome = built(RULES + '  expect flag is "1-A1"\n')
    (warning,) = outcome.warnings
    assert "“Opening” has no diagram" in warning and "laid_out" in warning
    assert "<svg" not in (folder / "chart.html").read_text(encoding="utf-8")


def test_shading_that_waits_on_an_unknown_fact_gives_no_diagram():
    rules = RULES.replace("(team is red and", "(tide > 1 and") + "fact tide: number\n"
    assert diagram_of(rules) is None


def test_boards_too_large_to_draw_are_described():
    diagram = diagram_of(RULES.replace("3 by 2", "26 by 2").replace("across: 2", "across: 3"))
    assert diagram.boards == () and diagram.description.startswith("Boards: 1 beside 2 beside 3. Shore: Red, column A")
