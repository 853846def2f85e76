import os

import pytest
from click.testing import CliRunner

from rulecard.apps.cli import main
from rulecard.language.data import bundled_packs
from rulecard.language.formatter import layout as formatter
from rulecard.language.formatter.layout import Unformattable, format_text

UNTIDY = 'TABLE weather "Weather" ON 1D6\n\t1 – 6 “Storm”'
TIDY = 'table weather "Weather" on 1d6\n  1-6 "Storm"\n'


def fmt(*arguments, **options):
    return CliRunner().invoke(main, ["fmt", *map(str, arguments)], **options)


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("fact  wet:yes / no ,usually NO", "fact wet: yes/no, usually no"),
        ("value v ( a:number ) :a*-1+( - a )", "value v(a: number): a * -1 + (-a)"),
        ("value v: 2D6 + 1 - f (x , y:[ 1,2 ])", "value v: 2d6+1 - f(x, y: [1, 2])"),
        ("value v: 2d6+1×3 ÷ 2", "value v: 2d6 + 1 * 3 / 2"),
        ("condition c: not(a)and(b≥2)", "condition c: not (a) and (b >= 2)"),
        ("tag wet [ dry,cold, ]", "tag WET [DRY COLD]"),
        ("remove tag wet,dry", "remove tag WET, DRY"),
        ("rule r “It’s 6\\” wide”", 'rule r "It\'s 6\\" wide"'),
        ("fact İzmir: text", "fact İzmir: text"),
    ],
)
def test_spacing_and_spelling(typed, tidy):
    assert format_text(typed) == tidy + "\n"


def test_short_rows_line_up_and_keep_their_numbers_as_typed():
    typed = 'table t on d100-9\n      - 2 - "A"\n -1 to 0 "B"\n  01 - 09,11 "C"\n   12 + "D"\n 10 e "E"\n    note "x"\n'
    assert format_text(typed).splitlines() == [
        "table t on d100-9",
        '  -2-       "A"',
        '  -1 to 0   "B"',
        '  01-09, 11 "C"',
        '  12+       "D"',
        '  10 e "E"',
        '    note "x"',
    ]


def test_comments_blank_lines_and_broken_lines():
    typed = """

# top
fact a: number#same line
# about the rule
rule r
# about the clause
    on x if a > 1 and # why
     a < 5:
            add 1 to a
            # add 2 to a



    note "one"
                # between
                "two"
value v: [
     1
]
#end

"""
    assert format_text(typed).splitlines() == [
        "# top",
        "fact a: number  #same line",
        "",
        "# about the rule",
        "rule r",
        "  # about the clause",
        "  on x if a > 1 and  # why",
        "      a < 5:",
        "    add 1 to a",
        "    # add 2 to a",
        "",
        '  note "one"',
        "    # between",
        '    "two"',
        "",
        "value v: [",
        "  1",
        "]",
        "#end",
    ]


def test_tabs_among_spaces_are_read_as_the_compiler_reads_them():
    typed = 'rule r\n    on x:\n\tif a:\n\t    stop\n    note "x"\n'  # a tab is 8 here
    assert format_text(typed) == 'rule r\n  on x:\n    if a:\n      stop\n  note "x"\n'


def test_windows_line_ends_and_empty_text_stay():
    assert format_text(UNTIDY.replace("\n", "\r\n")) == TIDY.replace("\n", "\r\n")
    assert format_text("") == format_text("\n \n") == ""


@pytest.mark.parametrize("fault", [("1-6", "1-5"), ("  # why", ""), ("  1-6", "1-6")])
def test_a_fault_in_the_formatter_never_reaches_the_file(fault, monkeypatch, tmp_path):
    lay_out = formatter._laid_out
    monkeypatch.setattr(formatter, "_laid_out", lambda text: lay_out(text).replace(*fault))
    (file := tmp_path / "a.rules").write_text(UNTIDY + " # why", encoding="utf-8")
    result = fmt(file)
    assert (result.exit_code, file.read_text(encoding="utf-8")) == (1, UNTIDY + " # why")
    assert result.stderr.startswith("error[cannot-format]: Formatting would change what this file means")


def test_the_message_for_a_file_that_cannot_be_written(monkeypatch, tmp_path, snapshot):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "fsync", refuse)
    (tmp_path / "a.rules").write_text(UNTIDY, encoding="utf-8")
    assert fmt("a.rules").stderr == snapshot
    assert [file.read_text(encoding="utf-8") for file in tmp_path.iterdir()] == [UNTIDY]


def test_every_syntax_error_is_given_and_errors_of_meaning_are_no_bar():
    with pytest.raises(Unformattable) as refusal:
        format_text("tabel a on 1d6\nfact b\n")
    assert [each.at.line for each in refusal.value.diagnostics] == [1, 2]
    assert format_text("value  v: unknown") == "value v: unknown\n"


def test_a_folder_is_formatted_to_any_depth_and_a_bad_file_stops_no_other(tmp_path):
    for name, text in {"a.rules": "oops", "b/c.rules": UNTIDY, ".git/d.rules": UNTIDY, "e.txt": UNTIDY}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-16")
    result = fmt(tmp_path)
    assert result.exit_code == 1
    assert "a.rules:1:1" in result.stderr and "1 file formatted, 1 file left alone" in result.stderr
    assert (tmp_path / "b/c.rules").read_bytes() == TIDY.encode()
    assert [(tmp_path / name).read_text(encoding="utf-16") for name in (".git/d.rules", "e.txt")] == [UNTIDY] * 2


@pytest.mark.parametrize(("flag", "shown"), [("--check", "Would format"), ("--diff", '+  1-6 "Storm"')])
def test_checking_writes_nothing(flag, shown, tmp_path):
    (file := tmp_path / "a.rules").write_text(UNTIDY, encoding="utf-8")
    result = fmt(file, flag)
    assert (result.exit_code, shown in result.stdout, file.read_text(encoding="utf-8")) == (1, True, UNTIDY)
    assert (fmt(file).exit_code, fmt(file, flag).exit_code) == (0, 0)


def test_standard_input():
    assert fmt("-", input=UNTIDY.encode()).stdout == TIDY
    assert fmt("-", input=TIDY).stdout == TIDY
    assert (fmt("-", input="oops").exit_code, fmt("-", input="oops").stdout) == (1, "")


def test_a_missing_file_and_an_empty_folder(tmp_path):
    for path in (tmp_path, tmp_path / "none.rules"):
        assert (fmt(path).exit_code, fmt(path).stderr[:22]) == (1, "error[unreadable-file]")


@pytest.mark.parametrize("name", bundled_packs())
def test_the_bundled_packs_are_tidy(name):
    result = fmt(bundled_packs()[name], "--diff")
    assert (result.stdout, result.exit_code) == ("", 0)
