"""`rulecard text`."""

import pytest

from rulecard.wording.book import book_of
from rulecard.wording.plain import plain_lines
from support import bundled, rulecard


@pytest.mark.parametrize("exact", [False, True])
def test_every_paragraph_and_item_of_the_chart_is_a_line(exact):
    done = rulecard("text", "troopers", *(["--exact"] if exact else []))
    lines, book = {line.strip() for line in done.stdout.splitlines()}, book_of(bundled("troopers"), exact)
    entries = [entry for section in book.chart for entry in section.entries]
    wanted = {line.strip() for entry in entries for line in plain_lines(entry.paragraphs)}
    assert done.returncode == 0 and len(wanted) > 50 and wanted - lines == set()


def test_a_table_reads_as_typed_but_for_what_a_terminal_cannot_show(tmp_path):
    rules = 'table weather "Weather" on 1d6\n  1-5 "Rain"\n    note "Wet \ue000boots."\n  6 "Sun"\n'
    (tmp_path / "weather.rules").write_text(rules, encoding="utf-8")
    text = rulecard("text", tmp_path / "weather.rules").stdout
    assert text.endswith("Weather (roll 1D6)\n------------------\n\n1–5 Rain\n  Wet �boots.\n\n6 Sun\n")


def test_a_pack_with_an_error_gives_no_text(tmp_path):
    (tmp_path / "bad.rules").write_text("table weather on\n")
    done = rulecard("text", tmp_path / "bad.rules")
    assert (done.returncode, done.stdout) == (1, "") and "bad.rules" in done.stderr
