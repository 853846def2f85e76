"""Recognises the slips that people make most, mostly by trying a small repair and seeing whether the line parses."""

from collections.abc import Callable, Iterator

from rulecard.language.syntax.outline import Line
from rulecard.language.syntax.parsed import TitleForName
from rulecard.language.syntax.tokens import Token, as_name, quoted
from rulecard.model.diagnostics import Mistake, Place, closest
from rulecard.model.records import record

_LONGEST = 60  # tokens; each repair parses the line again
_LONGEST_TITLE = 8  # tokens
_TITLED = ("rule", "row", "table", "tag", "ability", "option", "value", "condition", "action", "ruling")
_JOINERS = ("and", "or", "not", "is", "if", "to", "of", "by", "from", "where")
_HOMES = {
    "in_rule": ("a rule", 'a row or a rule, such as `rule NAME "Title"` or `amend rule NAME`'),
    "in_example": ("an example", 'a line such as `example "What should happen"`'),
}
_ROW = 'A row is its rolls, then its title in quotes, then any tags: `2-4 "Storm" [WET]`.'
_INSTEAD = {
    **dict.fromkeys(("else", "elif"), "Write `otherwise:` or `otherwise if …:`."),
    **dict.fromkeys(("subtract", "decrease", "reduce"), "Write `lower … by …`."),
    **dict.fromkeys(("equals", "equal"), "To compare, write `is`."),
    "increase": "Write `raise … by …`.",
    "delete": "Write `remove`.",
    "then": "Write a colon (:) in its place.",
    "than": "Compare with `>`, `<`, `is at least` or `is at most`.",
    "unless": "Write `if not`.",
    "extends": "It goes on the `pack` line: `pack NAME extends OTHER`.",
}
_VERBS = ("set", "add", "raise", "lower", "remove", "roll", "draw", "signal", "tell", "for", "otherwise", "offer")


@record
class Stuck:
    """A line whose first `index` tokens parse, and whose next does not."""

    line: Line
    index: int
    context: str
    parses: Callable[[list[Token], str], bool]

    @property
    def token(self) -> Token:
        return self.line.tokens[min(self.index, len(self.line.tokens) - 1)]

    def word(self, index: int) -> str:
        tokens = self.line.tokens
        return tokens[index].value if 0 <= index < len(tokens) and tokens[index].kind != "string" else ""

    def mended_by(self, start: int, end: int, *new: Token) -> bool:
        """Whether the line parses with `new` in place of these tokens."""
        return self.parses([*self.line.tokens[:start], *new, *self.line.tokens[end:]], self.context)


def slip(stuck: Stuck) -> Mistake | None:
    if len(stuck.line.tokens) > _LONGEST:
        return None
    checks = (_wrong_place, _title, _other_word, _amendment, _table, _row, _text, _punctuation, _spelling)
    return next((mistake for check in checks for mistake in check(stuck)), None)


def _odd(message: str, at: Place, hint: str) -> Mistake:
    return Mistake("unexpected-word", message, at, hint)


def _made(text: str) -> Token:
    return Token("word" if text.isidentifier() else "sign", text, Place())


def _wrong_place(stuck: Stuck) -> Iterator[Mistake]:
    line, first = stuck.line, stuck.line.tokens[0]
    if stuck.context == "declaration":
        if first.kind == "number":
            hint = 'Put spaces before each row, under a line such as `table weather "Weather" on 2d6`.'
            yield Mistake("indentation", "This row is not inside a table.", first.at, hint)
        if stuck.parses(line.tokens, "in_rule"):
            hint = "Put spaces before it, so that it stands further in than the row or rule that it belongs to."
            yield Mistake("indentation", "This line is not inside a rule.", first.at, hint)
        if first.value == "/":
            yield _odd("`/` doesn't start a comment.", first.at, "A comment starts with `#`.")
    elif stuck.index < 2 and len(line.tokens) > 1 and stuck.parses(line.tokens, "declaration"):
        hint = "Take out the spaces before it."
        yield Mistake("indentation", f"`{first.value}` lines start at the left margin.", first.at, hint)
    if stuck.context in ("in_rule", "in_table") and len(line.tokens) > 1 and stuck.parses(line.tokens, "in_block"):
        hint = f"Start with when: `on start: {first.value} …` for as soon as it is drawn, or `on MOMENT: …`."
        if first.value == "tell":
            hint += ' For text that is only printed, write `note "…"`.'
        yield Mistake("misplaced-line", "This says what happens, but not when.", first.at, hint)
    if stuck.context != "declaration" and stuck.index < 2 and len(line.tokens) > 1:
        yield from _under_wrong_line(stuck)


def _under_wrong_line(stuck: Stuck) -> Iterator[Mistake]:
    tokens, at = stuck.line.tokens, stuck.line.tokens[0].at
    if tokens[0].kind == "number" and stuck.parses(tokens, "in_table"):
        hint = "Move it up among the other rows, or write `amend table NAME` above it, at the left margin."
        yield Mistake("misplaced-line", "This row is not inside a table.", at, hint)
    for context, (what, home) in _HOMES.items():
        if stuck.context in ("in_pack", "in_example", "in_rule", "in_table") and stuck.parses(tokens, context):
            yield Mistake("misplaced-line", f"This line is not inside {what}.", at, f"Move it under {home}.")


def _other_word(stuck: Stuck) -> Iterator[Mistake]:
    for index in (stuck.index, stuck.index - 1):
        if hint := _INSTEAD.get(stuck.word(index)):
            yield _odd(f"`{stuck.word(index)}` doesn't fit here.", stuck.line.tokens[index].at, hint)
    if stuck.word(stuck.index) == "and" and stuck.word(stuck.index + 1) in _VERBS:
        hint = "Put each on a line of its own, indented under the line with the colon."
        yield _odd("`and` can't join two things that happen.", stuck.token.at, hint)
    if stuck.word(stuck.index - 1) in ("all", "every", "each") and "where" in map(
        stuck.word, range(stuck.index, _LONGEST)
    ):
        hint = "Turn it round: “every mule is sound” is `no mule where not sound`."
        yield _odd("A condition can ask `any` or `no`, but not about all.", stuck.line.tokens[stuck.index - 1].at, hint)
    if stuck.word(stuck.index - 1) == "lasts" and stuck.token.kind == "number":
        hint = "Write `lasts the PERIOD`, or `lasts the PERIOD and 2 more`."
        yield _odd("A rule's time is counted from the present period.", stuck.token.at, hint)


def _title(stuck: Stuck) -> Iterator[Mistake]:
    """After `amend rule`, `switch on` and the like."""
    verb, tokens = stuck.word(0), stuck.line.tokens
    is_kind = stuck.word(1) in (("on", "off") if verb == "switch" else _TITLED)
    if verb not in ("amend", "remove", "switch") or not is_kind or stuck.context not in ("declaration", "in_example"):
        return
    is_past_name = stuck.index == 3 or (stuck.word(3) == "on" and stuck.word(1) != "table")
    if stuck.index == 2 and stuck.token.kind == "string" and len(tokens) > 2:
        end = 3
    elif not (is_past_name and stuck.word(2).isidentifier() and (end := _end_of_words(stuck, 2))):
        return
    guess = as_name(" ".join(token.value for token in tokens[2:end]))
    hint = f"A name has no quotes or spaces: perhaps `{guess}`."
    yield TitleForName(f"`{verb}` needs a name here, not a title.", tokens[2].at, hint, guess)


def _end_of_words(stuck: Stuck, start: int) -> int:
    """The end of the shortest run of words that would do as one name; 0 if there is none."""
    tokens = stuck.line.tokens
    for end in range(start + 2, min(len(tokens), start + _LONGEST_TITLE) + 1):
        last = tokens[end - 1]
        if last.kind == "string" or (last.kind == "sign" and last.value != "-"):
            break
        is_whole = stuck.word(end) != "-" and (stuck.word(end) != "on" or tokens[-1].kind == "dice")
        if last.kind != "sign" and is_whole and stuck.mended_by(start, end, _made("name")):
            return end
    return 0


def _amendment(stuck: Stuck) -> Iterator[Mistake]:
    verb, token = stuck.word(0), stuck.token
    if stuck.context != "declaration" or verb not in ("amend", "remove") or stuck.index > 2:
        return
    if token.kind == "number":
        row = f'{token.value} "New title"' if verb == "amend" else f"remove {token.value}"
        hint = f"To pick a row by its roll, write `amend table NAME`, with `{row}` indented under it."
        yield _odd(f"`{verb}` needs a name here, not a roll.", token.at, hint)
    if len(stuck.line.tokens) == 2 and (name := stuck.word(1)) not in ("", "rule", "table"):
        hint = f"Write `{verb} table {name}` or `{verb} rule {name}`."
        yield Mistake("unfinished-line", f"This doesn't say what kind of thing `{name}` is.", token.at, hint)


def _table(stuck: Stuck) -> Iterator[Mistake]:
    token, tokens = stuck.token, stuck.line.tokens
    if stuck.word(stuck.index) in ("d", "dice", "die") and tokens[stuck.index - 1].kind == "number":
        yield _odd("Dice are written in one word.", token.at, "Write `2d6` for two dice of six sides.")
    if stuck.context != "declaration" or stuck.index == 0:
        return
    if stuck.index == 1 and token.kind == "string" and stuck.mended_by(1, 1, _made("name")):
        hint = f"Write `{stuck.word(0)} {as_name(token.value)} {quoted(token.value[:40])}`. Other lines use the name."
        yield _odd("A short name goes before this title.", token.at, hint)
    if stuck.word(0) == "table" and stuck.index == len(tokens) and "on" not in map(stuck.word, range(len(tokens))):
        hint = "End the line with its dice, as in `on 2d6`."
        yield Mistake("unfinished-line", "This table doesn't say which dice it is rolled on.", token.at, hint)


def _row(stuck: Stuck) -> Iterator[Mistake]:
    tokens = stuck.line.tokens
    if stuck.context != "in_table" or tokens[0].kind not in ("number", "sign"):
        return
    if all(token.kind != "string" for token in tokens):
        if start := next((token for token in tokens if token.kind == "word" and token.value != "to"), None):
            yield _odd("A row's title goes in double quotes.", start.at, _ROW)
    elif stuck.word(stuck.index) in ("(", "["):
        yield _odd("Tags go after the title, in square brackets.", stuck.token.at, _ROW)


def _text(stuck: Stuck) -> Iterator[Mistake]:
    tokens = stuck.line.tokens
    if stuck.context == "in_rule" and stuck.index == 0:
        is_sentence = len(tokens) > 3 and all(token.kind == "word" for token in tokens[:4])
        if tokens[0].kind == "string" or (is_sentence and ":" not in map(stuck.word, range(len(tokens)))):
            hint = 'To print it as it stands, write `note "…"` or `flavour "…"`. To have it run, start with `on`.'
            yield _odd("This line is neither a note nor a clause.", tokens[0].at, hint)
    before = stuck.word(stuck.index - 1)
    if stuck.token.kind == "word" and stuck.index < len(tokens) and before in ("flavour", "note", "tell", "credit"):
        yield _odd("This text needs double quotes around it.", stuck.token.at, f'Write `{before} "…"`.')


def _punctuation(stuck: Stuck) -> Iterator[Mistake]:
    index, tokens = stuck.index, stuck.line.tokens
    if index == 0:
        return
    if stuck.word(index) == ":" and stuck.mended_by(index, index + 1):
        yield _odd("No colon goes here.", stuck.token.at, "Take it out.")
    if stuck.word(index - 1) == "on" and stuck.word(index - 2) == "roll" and stuck.mended_by(index - 1, index):
        yield _odd("`roll` takes the table's name directly.", tokens[index - 1].at, "Take out `on`.")
    for opening, closing in ("()", "[]"):
        if stuck.mended_by(index, index, _made(closing)):
            at = next(token.at for token in reversed(tokens[:index]) if token[:2] == ("sign", opening))
            yield Mistake("unfinished-line", f"This `{opening}` is never closed.", at, f"Add a `{closing}`.")
    for missing, called in ((":", "a colon (:)"), ("on", "`on`")):
        for place in (index, index - 1) if index < len(tokens) else ():
            is_verb = stuck.word(place) in _VERBS
            is_last = place == index == len(tokens) - 1
            if place and (is_verb or is_last) and stuck.mended_by(place, place, _made(missing)):
                yield _odd("Something is missing before this.", tokens[place].at, f"Put {called} before it.")


def _spelling(stuck: Stuck) -> Iterator[Mistake]:
    index, tokens = stuck.index, stuck.line.tokens
    if not 0 < index < len(tokens) or (before := tokens[index - 1]).kind != "word":
        return
    if (verb := closest(before.value, _VERBS)) and stuck.mended_by(index - 1, index, _made(verb)):
        yield _odd(f"`{before.value[:40]}` doesn't fit here.", before.at, f"Did you mean `{verb}`?")
    if stuck.word(index) == "says" and index + 1 < len(tokens) and tokens[index + 1].kind == "string":
        yield _odd("Here, `says` needs a line of its own.", tokens[index].at, "Put it on the next line, indented.")
    is_word_next = tokens[min(index + (stuck.word(index) == "-"), len(tokens) - 1)].kind == "word"
    if is_word_next and (end := _end_of_words(stuck, index - 1)):
        name = as_name(" ".join(token.value for token in tokens[index - 1 : end]))
        if end <= index + 2 or not any(token.value in _JOINERS for token in tokens[index - 1 : end]):
            yield TitleForName(
                "A name is one word, with no spaces or hyphens.", before.at, f"Did you mean `{name}`?", name
            )
