"""At each stated limit a pack checks. One step past it, the message names the limit."""

import json

import pytest

from rulecard.language.loading import load, load_text
from rulecard.model import limits
from rulecard.model.stored import pack_to_json
from support import checked, pack_of

TABLE = 'table t on 1d6\n  1-6 "Row"\n'


def refusal(loaded):
    [found] = [each for each in loaded.diagnostics if each.severity == "error"]
    assert loaded.pack is None
    return found.message


def from_json(tmp_path, text):
    (file := tmp_path / "pack.json").write_text(text, encoding="utf-8")
    return load(file)


def nested(levels, line="if yes:"):
    """The table, its row and the clause are three levels, and `stop` is one more."""
    lines = ["on start:", *[line] * (levels - 4), "stop"]
    return TABLE + "".join(f"{' ' * depth}{each}\n" for depth, each in enumerate(lines, 3))


@pytest.mark.parametrize(
    ("within", "past", "named"),
    [
        ('table t on 1000d6\n  1000+ "Row"', 'table t on 1001d6\n  1001+ "Row"', "1,000 dice"),
        ('table t on 1d10000\n  1+ "Row"', 'table t on 1d10001\n  1+ "Row"', "10,000 sides"),
        (f"value v: {2**63 - 1}", f"value v: {2**63}", "64 bits"),
        ("value v: " + "0" * 9_000 + "1", "value v: " + "9" * 9_000, "64 bits"),
        (nested(64), nested(65), "64 levels"),
        (nested(6, "if yes: " * 30 + "if yes:"), nested(60, "if yes: " * 50 + "if yes:"), "64 levels"),
        ("value v: " + "1 + " * 60 + "1", "value v: " + "1 + " * 5_000 + "1", "64 levels"),
        ("grid 26 by 26", "grid 27 by 26", "26"),
    ],
    ids=["dice", "sides", "number", "digits", "indentation", "indentation and colons", "sum", "grid"],
)
def test_rule_text(within, past, named, tmp_path):
    pack = pack_of(within)
    assert checked(from_json(tmp_path, pack_to_json(pack))) == pack
    assert named in refusal(load_text(past))


def test_the_size_of_a_file(tmp_path):
    (file := tmp_path / "a.rules").write_bytes((TABLE + "#").encode().ljust(5_000_000, b"x"))
    assert load(file).pack
    file.write_bytes(file.read_bytes() + b"x")
    assert "5 MB" in refusal(load(file))
    assert "5 MB" in refusal(load_text(file.read_text(encoding="utf-8")))


def test_the_size_of_pack_json(tmp_path):
    with (file := tmp_path / "pack.json").open("wb") as sparse:
        sparse.truncate(50_000_001)
    assert "50 MB" in refusal(load(file))


def test_the_number_of_rows(tmp_path, monkeypatch):
    assert limits.ROWS == 50_000
    monkeypatch.setattr(limits, "ROWS", 500)  # the real limit takes seconds to reach

    def text(rows):
        return f"table t on 1d{rows}\n" + "".join(f'  {n} "Row"\n' for n in range(1, rows + 1))

    stored = pack_to_json(pack_of(text(500)))
    assert "limit of 500" in refusal(load_text(text(501)))
    monkeypatch.setattr(limits, "ROWS", 499)
    assert "limit of 499" in refusal(from_json(tmp_path, stored))


def test_the_height_of_a_stack_of_overlays(tmp_path):
    for n in range(65):
        (tmp_path / f"p{n}.rules").write_text(f"pack p{n} extends p{n - 1}" if n else TABLE, encoding="utf-8")
    assert load(tmp_path / "p63.rules").pack
    assert "64" in refusal(load(tmp_path / "p64.rules"))


def deep_sum(levels):
    return '{"is":"Unary","operator":"-","operand":' * levels + '{"is":"Number","value":1}' + "}" * levels


@pytest.mark.parametrize(
    ("dice", "named"),
    [
        ('{"is":"Dice","count":1001,"sides":6}', "1,000 dice"),
        ('{"is":"Dice","count":1,"sides":10001}', "10,000 sides"),
        ('{"is":"Dice","count":40,"sides":6,"digits":true}', "d66"),
        (f'{{"is":"Number","value":{2**63}}}', "64 bits"),
        ('{"is":"Number","value":' + "9" * 9_000 + "}", "64 bits"),
        (deep_sum(300), "64 levels"),
        (deep_sum(100_000), "nested too deeply"),
    ],
    ids=["dice", "sides", "digit dice", "number", "digits", "nesting", "more nesting"],
)
def test_pack_json_is_held_to_the_same_limits(dice, named, tmp_path):
    data = json.loads(pack_to_json(pack_of(TABLE)))
    data["declarations"][0]["dice"] = "here"
    assert named in refusal(from_json(tmp_path, json.dumps(data).replace('"here"', dice)))


@pytest.mark.parametrize("name", ["../x", "/x", "a\\b", "a b", "a.b", "a}", "c:x"])
def test_a_name_in_pack_json_is_never_a_path_or_markup(name, tmp_path):
    data = json.loads(pack_to_json(pack_of(TABLE)))
    data["declarations"][0]["name"] = name
    assert "is not a name" in refusal(from_json(tmp_path, json.dumps(data)))
