"""How the companion's lines and screen look in a terminal, as prompt_toolkit fragments."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from rulecard.game.companion.board import board_rows
from rulecard.game.companion.typed import key_of
from rulecard.game.telling import Line
from rulecard.language.diagnostics import plain
from rulecard.wording import english

Fragments = list[tuple[str, str]]
Screen = dict[str, Any]

# The terminal's own colours, which suit a light background and a dark one. Marks carry the meaning without them.
STYLES = {
    "heading": "bold",
    "drawn": "bold ansicyan",
    "do": "bold",
    "result": "bold ansigreen",
    "lapsed": "ansiyellow",
    "flavour": "italic",
    "error": "ansired",
    "question": "bold",
    "held": "ansimagenta",
    "waiting": "ansiyellow",
    "active": "ansigreen",
    "token": "ansicyan",
    "cue": "bold",
    "side0": "bold ansired",
    "side1": "bold ansiblue",
    "side2": "bold ansigreen",
    "side3": "bold ansiyellow",
    "secret": "reverse",
}
_MARKS = {"heading": "", "drawn": "* ", "do": "→ ", "result": "= ", "lapsed": "x ", "error": "! "}
_MOST_CHOICES = 60
_MOST_FACTS = 5


def lines_shown(lines: Iterable[Line], width: int) -> Fragments:
    return [
        (
            f"class:{style}",
            (plain(text) if style == "drawing" else _wrapped(_MARKS.get(style, "  "), text, width)) + "\n",
        )
        for style, text in lines
    ]


def _wrapped(mark: str, text: str, width: int) -> str:
    """A line with two columns wraps under its second one."""
    text = plain(text)
    first, gap, _ = text.rpartition("  ")
    indent = len(first + gap) if gap and len(first) < width // 2 else 0
    following = " " * (len(mark) + indent)
    return textwrap.fill(text, width, initial_indent=mark, subsequent_indent=following, break_on_hyphens=False)


def question_shown(screen: Screen, width: int) -> Fragments:
    """The question with its choices, or the call to pass the keyboard."""
    if screen.get("leaving"):
        return [
            (
                "class:question",
                plain(f"{_player(screen)} is next. Press Enter to clear the screen, or type `as PLAYER`.\n"),
            )
        ]
    if screen["handover"]:
        return [("class:question", plain(f"Pass the keyboard to {_player(screen)}, who presses Enter.\n"))]
    if not (question := screen["question"]):
        return []
    found = [("class:question", _wrapped("? ", question["text"], width) + "\n")]
    if question["menu"]:
        choices = [plain(_choice(each)) for each in question["answers"]]
        if len(choices) > _MOST_CHOICES:
            choices[_MOST_CHOICES:] = [f"and {len(choices) - _MOST_CHOICES} more: Tab lists them"]
        found += [("", f"  {row}\n") for row in _in_columns(choices, width - 2)]
    return found


def _choice(answer: dict[str, Any]) -> str:
    key, label = answer["enter"], answer["label"]
    return str(label) if key in (label.lower(), key_of(label)) else f"{key}) {label}"


def _in_columns(items: list[str], width: int) -> Iterator[str]:
    each = max(map(len, items)) + 3
    across = max(width // each, 1)
    for start in range(0, len(items), across):
        yield "".join(item.ljust(each) for item in items[start : start + across]).rstrip()


def prompt_shown(screen: Screen) -> str:
    if question := screen["question"]:
        return plain(f"  {question['hint']} > ")
    enter = f" [Enter: {screen['enter']}]" if screen["enter"] else ""
    return (
        "> "
        if screen["handover"]
        else plain(", ".join(filter(None, (screen["where"], _player(screen)))) + enter + "> ")
    )


def _player(screen: Screen) -> str:
    return next(
        (english.capitalised(each["label"]) for each in screen["players"] if each["name"] == screen["player"]), ""
    )


def panel_shown(screen: Screen, width: int, height: int) -> Fragments:
    """What stays in view above the prompt: the board, a line for each rule in play, and what to do now."""
    rows: list[Fragments] = []
    leads = [row for text in _leads(screen) for row in textwrap.wrap(plain(text), width, subsequent_indent="  ")]
    leads = leads[: max(height // 3, 1)]
    height -= len(leads)
    if screen["board"]:
        drawn = board_rows(screen["board"], width, height) or [
            [("", "This window is too small for the board: type `board`.")]
        ]
        rows += [[(f"class:{style}", plain(text)) for style, text in row] for row in drawn]
    rows += _live_rows(screen["live"], width, max(height - len(rows), 3))
    rows += [[("class:cue", text)] for text in leads]
    rule: list[Fragments] = [[("", "─" * width)]] if rows else []
    return [fragment for row in (*rule, *rows, *rule) for fragment in (*row, ("", "\n"))]


def _leads(screen: Screen) -> Iterator[str]:
    if not (offers := screen.get("offers")):
        return
    if screen["standing"]:
        yield " ".join(f"{each}." for each in screen["standing"])
    if offers["outcome"]:
        yield offers["outcome"]
    if offers["step"] and not screen["enter"]:
        yield f"Now: next ({offers['step']['title']})."
    places = ("now", "piece", "next") if screen["players"] else ("next",)
    now = [each for place in places for each in offers["commands"] if each["place"] == place]
    words = [f"{each['word']} ({'; '.join(each['left'])})" if each["left"] else each["word"] for each in now]
    if words:
        yield " ".join([f"Now: {', '.join(words)}.", *offers["unplaced"]])
    for fact in offers["facts"][:_MOST_FACTS]:
        values = "|".join(each["enter"].split()[-1] for each in fact["changes"])
        yield f"{fact['now']} [{fact['word'].removeprefix('/')} {values}]"


def _live_rows(live: list[dict[str, Any]], width: int, room: int) -> Iterator[Fragments]:
    """A line each. While the panel is small, what a rule waits for may take a second and a third."""
    shown = live if len(live) <= room else live[: room - 1]
    titles = [f"{each['title']} ×{each['count']}" if each["count"] > 1 else each["title"] for each in shown]
    widest = min(max(map(len, titles), default=0), width // 3 + 2)
    left, spare = 9 + widest, room * 3 // 4 - len(shown)
    for each, title in zip(shown, titles, strict=True):
        cues = f"[{', '.join(each['cues'])}] " if each["cues"] else ""
        # That a rule is about to lapse must not be what is cut off.
        parts = (each["limit"], each["waits"]) if each["limit"].startswith("this ") else (each["waits"], each["limit"])
        about = plain(cues + "; ".join(filter(None, parts)))
        most = 1 + max(min(spare, 2), 0)
        first, *others = textwrap.wrap(about, max(width - left, 8), max_lines=most, placeholder="…") or [""]
        spare -= len(others)
        start = [(f"class:{each['status']}", f"{each['status']:<8}"), ("", f"{_cut(title, widest):<{widest}} ")]
        yield [*start, ("class:cue", first[: len(cues)]), ("", first[len(cues) :])]
        yield from ([("", " " * left + text)] for text in others)
    if len(live) > len(shown):
        yield [("", f"and {len(live) - len(shown)} more: type `live`")]


def _cut(text: str, width: int) -> str:
    return plain(text if len(text) <= width else text[: width - 1] + "…")
