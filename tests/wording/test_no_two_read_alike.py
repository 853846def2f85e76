"""Generated rules that print the same exact wording play the same. `run_long.py` tries many more."""

from itertools import islice
from random import Random
from typing import get_args, get_type_hints

import pytest
from trials import layouts
from trials.misreadings import generated, search
from trials.trees import one_of_each_form, rule_text

from rulecard.model import expressions, statements
from rulecard.model.checked import expressions as e
from rulecard.model.checked import statements as s
from rulecard.model.library import FUNCTIONS
from rulecard.wording import book, charts, sequence, speech, steps
from rulecard.wording.english import capitalised


@pytest.fixture(scope="module")
def every_form():
    texts = list(map(rule_text, one_of_each_form()))
    return search(texts, len(texts))


def test_rules_that_print_alike_play_alike():
    found = search(generated(seed=1), 1_000)
    assert found.report() == ""
    assert found.compared > 100 and found.cut_short < found.compared / 20
    assert found.refused.total() < found.printed / 20


@pytest.mark.parametrize(
    "head", ["if 1d3 >= (result of toll)", "if (result of toll) > 1", "for each mule where (result of toll) > 1"]
)
def test_a_roll_on_a_table_is_printed_though_nothing_hangs_on_it(head):
    idle = 'option trial#x "Trial"\n  on march:\n    nothing happens\n'
    rolling = f'option trial#x "Trial"\n  on march:\n    {head}:\n      nothing happens\n'
    found = search([idle, rolling], 2)
    assert (found.printed, found.compared) == (2, 0)


def test_a_row_that_stays_and_does_nothing_is_told_from_one_that_does_not_stay():
    row = 'table chart#x "Chart" on 1d2\n  2 "Blank"\n  1 trial#x "Trial"\n    on march if {}\n'
    found = search([row.format("no: stop"), row.format("wet: refuse if no")], 2)
    assert (found.printed, found.report()) == (2, "")


def test_a_roll_that_is_handed_on_under_another_name_is_still_rolled_once():
    head = 'option trial#x "Trial"\n  on march:\n'
    each_time = f"{head}    for each m1 in mules:\n      lower food by 1d2\n"
    handed_on = f"{head}    part0#x(1d2)\naction part0#x(n1: number)\n  let n2 be n1\n"
    found = search([each_time, f"{handed_on}  for each m1 in mules:\n    lower food by n2\n"], 2)
    assert (found.printed, found.compared) == (2, 0)


def test_each_form_by_itself_checks_and_reads_like_no_other(every_form):
    assert every_form.refused == {}
    assert every_form.report() == ""


def test_the_forms_cover_every_node_of_the_model(every_form):
    unions = (expressions.Expression, statements.Statement, e.Expression, s.Statement)
    assert {kind for union in unions for kind in get_args(union)} - set(map(type, every_form.nodes)) == set()
    assert {node.name for node in every_form.nodes if isinstance(node, e.Function)} == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        (e.Logic, "operator"),
        (e.Comparison, "operator"),
        (e.Arithmetic, "operator"),
        (e.Parity, "test"),
        (e.Status, "test"),
        (e.Among, "extreme"),
        (s.Selection, "manner"),
        (s.Say, "verb"),
    ],
)
def test_the_forms_cover_every_variant_of_a_node(every_form, kind, field):
    found = {getattr(node, field) for node in every_form.nodes if isinstance(node, kind)}
    assert found == set(get_args(get_type_hints(kind)[field]))


def without_brackets(monkeypatch):
    monkeypatch.setattr(speech, "bracketed", lambda said: speech.Said(said.text))


def without_the_end_of_a_block(monkeypatch):
    """What a condition or a loop governs runs on into what follows it."""

    def governing(opening, joint, inner, listed=False):
        first, *rest = inner
        return steps.Sentence(f"{opening}{joint} {'. '.join([first.text, *(capitalised(each.text) for each in rest)])}")

    monkeypatch.setattr(steps, "_governing", governing)
    monkeypatch.setattr(steps, "_link", lambda *_: "")
    monkeypatch.setattr(steps, "_is_plain", lambda _: False)


@pytest.mark.parametrize("spoil", [without_brackets, without_the_end_of_a_block])
def test_the_search_finds_misreadings_once_grouping_is_taken_out(monkeypatch, spoil):
    spoil(monkeypatch)
    assert search(generated(seed=1), 600).misread


def laid_out(kind, count):
    return dict.fromkeys(islice(layouts.twins(Random(1), kind, 12), count))


@pytest.mark.parametrize(("kind", "count", "least"), [("chart", 400, 150), ("deck", 300, 30), ("sequence", 900, 150)])
def test_charts_decks_and_sequences_that_print_alike_play_alike(kind, count, least):
    printed, pairs = layouts.misread(laid_out(kind, count))
    assert pairs == []
    assert printed > least


@pytest.mark.parametrize(
    ("kind", "module", "name", "spoilt"),
    [
        ("chart", charts, "_listed", lambda view, line: "see the rules"),
        ("deck", book, "handling", lambda *_: "Shuffle the cards."),
        ("sequence", sequence, "condition_text", lambda *_, **__: "it is time"),
    ],
)
def test_the_search_finds_misreadings_once_a_part_of_them_goes_unprinted(monkeypatch, kind, module, name, spoilt):
    monkeypatch.setattr(module, name, spoilt)
    assert layouts.misread(laid_out(kind, 300))[1]
