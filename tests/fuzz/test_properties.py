"""Seeded property tests. A failure names its seed, and `random.Random(seed)` makes the same mutant again."""

import json
import random
import re

import pytest
from harness import SEEDS, mutated_json, mutated_text, try_formatting, try_json, try_pack, try_text
from hypothesis import given
from hypothesis import strategies as st

from rulecard.language.data import bundled_packs
from rulecard.language.formatter.layout import format_text
from rulecard.language.grammar import line_parser
from rulecard.language.loading import load
from rulecard.language.sources import rule_files
from rulecard.language.syntax.tokens import quoted, scan
from rulecard.model.stored import pack_to_json
from support import bundled, pack_of

BATCH = 50


@pytest.mark.parametrize("text", SEEDS, ids=range(len(SEEDS)))
def test_the_seeds_check_and_play(text):
    try_pack(try_text(text), random.Random(0), requests=200)


def test_the_seeds_use_every_keyword():
    used = {token.value for seed in SEEDS for line in scan(seed, "") for token in line.tokens}
    assert {word for word in line_parser().keywords if word.isalpha()} - used == set()


@pytest.mark.parametrize("first", range(0, 4 * BATCH, BATCH))
def test_mutated_text_gives_messages_or_else_a_pack_that_plays(first):
    played = 0
    for seed in range(first, first + BATCH):
        print("seed", seed)
        chance = random.Random(seed)
        text = mutated_text(chance.choice(SEEDS), chance)
        pack = try_text(text)
        if seed % 3 == 0:
            try_formatting(text, pack)
        if pack:
            played += 1
            try_pack(pack, chance)
    assert 3 <= played < BATCH


@pytest.mark.parametrize("first", range(0, 4 * BATCH, BATCH))
def test_mutated_pack_json_gives_messages_or_else_a_pack_that_plays(first):
    stored, played = [pack_to_json(try_text(seed)) for seed in SEEDS], 0
    for seed in range(first, first + BATCH):
        print("seed", seed)
        chance = random.Random(seed)
        if pack := try_json(mutated_json(chance.choice(stored), chance)):
            played += 1
            try_pack(pack, chance)
    assert 3 <= played < BATCH


@pytest.mark.parametrize("name", bundled_packs())
def test_a_mutated_bundled_pack_gives_messages_or_else_plays(name):
    chance, files = random.Random(name), rule_files(bundled_packs()[name])
    try_pack(bundled(name), chance, requests=100)
    for file in chance.sample(files, 4):
        loaded = load(name, {file.resolve(): mutated_text(file.read_text(encoding="utf-8"), chance)})
        assert loaded.pack or loaded.diagnostics
        if loaded.pack:
            try_pack(loaded.pack, chance)


@pytest.mark.parametrize("seed", range(12))
def test_formatting_undoes_any_untidiness(seed):
    chance, tidy = random.Random(seed), SEEDS[seed % len(SEEDS)]
    indent = chance.choice(["\t", " ", "    "])

    def untidy(piece):
        if piece[0][0] in '"#':
            return piece[0]
        if piece.lastgroup == "indent":
            return indent * (len(piece[0]) // 2)
        spelt = chance.choice([str.upper, str.lower, str.title])(piece[0]).replace("-", chance.choice("-–−"))
        return spelt + " " * chance.randrange(3)

    text = re.sub(r'(?m)(?P<indent>^ +)|"[^"]*"|#.*|[0-9]d[0-9][\w<>=]+|\w+|[<>]=|\S', untidy, tidy)
    assert text != tidy
    assert format_text(text) == tidy


@given(st.text(st.characters(exclude_categories=["C"]), max_size=20))
def test_any_title_and_comment_survive_formatting(words):
    text = f"rule   r {quoted(words)} #{words}\n"
    formatted = format_text(text)
    assert pack_of(formatted) == pack_of(text)
    assert scan(formatted, "")[0].comment == scan(text, "")[0].comment


def test_pack_json_that_declares_anything_twice_is_refused():
    data = json.loads(pack_to_json(try_text(SEEDS[0])))
    for first in data["declarations"]:
        twins = [each | {"name": first.get("name")} for each in data["declarations"] if each["is"] == first["is"]]
        if first["is"] != "Example":
            assert try_json(json.dumps(data | {"declarations": [*data["declarations"], twins[-1]]})) is None
