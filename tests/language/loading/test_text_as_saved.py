"""Rule text gives the same pack however it was saved or typed."""

import codecs
import json
import re
import unicodedata

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.language.decoding import decode
from rulecard.language.formatter.layout import format_text
from rulecard.language.loading import load
from support import checked, pack_of

CLEAN = """\
pack météo "Météo"  # für alle

tag WET "Wet"

moment march
  pace: modifier, usually 0

table weather "Weather" on 2d6
  2-4 tempête "Pilot's tempête" [WET]
    on march if pace >= 0:
      add -2 to pace
  5-9 "Cloud"
  10+ "Clear"
"""


def outside_quotes(change):
    return "".join(part if n % 2 else change(part) for n, part in enumerate(re.split('(".*?")', CLEAN)))


def curled(opening="“", closing="”"):
    return re.sub('"(.*?)"', rf"{opening}\1{closing}", CLEAN).replace("'", "’")


TYPED = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "tabs": re.sub("(?m)^ +", lambda indent: "\t" * (len(indent[0]) // 2), CLEAN),
    "tabs between words": outside_quotes(lambda text: re.sub(r"(?<=\S) ", "\t", text)),
    "four spaces": re.sub("(?m)^ +", lambda indent: indent[0] * 2, CLEAN),
    "all indented": re.sub("(?m)^", "    ", CLEAN),
    "spaces at line ends": CLEAN.replace("\n", " \t\n"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "zero-width spaces": CLEAN.replace("weather", "wea\u200bther"),
    "curly quotes": curled(),
    "German quotes": curled("„", "“"),
    "en dashes": CLEAN.replace("-", "–"),
    "minus signs": CLEAN.replace("-", "−").replace(">=", "≥"),
    "spaced ranges": CLEAN.replace("2-4", "2 - 4"),
    "rolls lined up on the right": CLEAN.replace("  5-9", "   5-9"),
    "capitals": outside_quotes(str.upper),
    "first capitals": outside_quotes(str.title),
    "small tags": outside_quotes(str.lower),
    "loose accents": unicodedata.normalize("NFD", CLEAN),
    "end-of-file mark": CLEAN + "\x1a",
}
SAVED = {
    "UTF-8 with BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 from Notepad": codecs.BOM_UTF16_LE + TYPED["CRLF"].encode("utf-16-le"),
    "UTF-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "Windows-1252 from Word": curled().replace("-", "–").replace("\n", "\r\n").encode("cp1252"),
} | {name: text.encode() for name, text in TYPED.items()}


@pytest.mark.parametrize("way", SAVED)
def test_the_pack_is_the_same(way, tmp_path):
    (file := tmp_path / "WEATHER.RULES").write_bytes(SAVED[way])
    loaded = load(tmp_path)
    assert (checked(loaded), loaded.diagnostics) == (pack_of(CLEAN), ())
    assert pack_of(format_text(decode(file.read_bytes(), "")).replace("\r", "")) == loaded.pack


@pytest.mark.parametrize("way", ["CRLF", "CR", "curly quotes", "no-break spaces", "capitals"])
def test_a_mistake_is_found_at_the_same_place(way, tmp_path):
    (file := tmp_path / "a.rules").write_bytes(re.sub("(?i)(?<=on.)march", "marsh", TYPED[way]).encode("utf-16"))
    result = CliRunner().invoke(main, ["check", str(file), "--json"])
    [found] = json.loads(result.stdout)["diagnostics"]
    assert (result.exit_code, found["code"], found["line"], found["column"]) == (1, "unknown-name", 10, 8)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04word", "Word"),
        (b"{\\rtf1 table}", "rich text"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (CLEAN.encode("utf-16-le"), "byte-order mark"),
        (CLEAN.encode("utf-16")[:-1], "not a text file"),
    ],
)
def test_what_is_not_plain_text_is_named(data, cause, tmp_path):
    (file := tmp_path / "a.rules").write_bytes(data)
    [found] = load(file).diagnostics
    assert found.code == "unreadable-file" and cause in found.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["", "1,½\n2,Rain", "1;a\r\n2;€5\r\n", "£ §", '<meta charset="latin-1">Ü ×'])
def test_short_text_full_of_signs_is_not_garbled(text, encoding):
    assert decode(text.encode(encoding), "") == text


def test_tabs_among_spaces_are_refused_where_their_width_matters(tmp_path):
    text = "fact a: yes/no\nrule r\n  when a:\n    if a:\n        stop\n\tstop\n"
    (file := tmp_path / "a.rules").write_text(text, encoding="utf-8")
    [found] = load(file).diagnostics
    assert (found.code, found.at.line) == ("indentation", 6) and "tabs and spaces" in found.message


def test_the_ending_that_notepad_adds_is_noticed(tmp_path):
    (tmp_path / "house.rules.txt").write_text(CLEAN, encoding="utf-8")
    assert "house.rules.txt" in load(tmp_path / "house.rules").diagnostics[0].hint
    assert "house.rules.txt" in load(tmp_path).diagnostics[0].hint


def test_the_leftovers_of_editors_are_no_part_of_a_folder(tmp_path):
    (tmp_path / "a.rules").write_text(CLEAN, encoding="utf-8")
    for name in ("._a.rules", "~$a.rules", "a.rules~", "a.rules.bak"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7")
    assert checked(load(tmp_path)) == pack_of(CLEAN)
