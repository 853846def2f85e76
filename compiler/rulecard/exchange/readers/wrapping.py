"""Puts the wrapped lines of pasted rows together again, without what the page added."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from rulecard.exchange.drafts import Draft, few, shortened
from rulecard.exchange.grids import Line
from rulecard.exchange.readers.row_starts import ends_sentence
from rulecard.exchange.readers.surroundings import FOOTNOTE, header_parts, is_title
from rulecard.exchange.rolls import Leading, leading_roll

_PAGE_NUMBER = re.compile(r"(?:page |p\. ?)?[-–— ]*[0-9]{1,4}(?: ?(?:of|/) ?[0-9]+)?[-–— ]*", re.IGNORECASE)
_VARYING = re.compile(r"^[0-9]+\W+|\W+[0-9]+$|\W+cont(?:inued|'?d|\.)\W*$", re.IGNORECASE)
_ENDINGS = re.compile(r"(?:ing|ed|er|ly|ble|ness|ous|ful|less|ance|ence|ture|ment|[st]ion|tive)s?")
_COMPOUNDS = """half self non anti well mid ill all semi cross long short high low full hard one two three four five six
    ten twenty old new red blue black white hand man fire iron blood off lost made like eyed sized born worn"""


def _stem(text: str) -> str:
    """Without what changes from page to page."""
    return _VARYING.sub("", " ".join(text.split()))


def _is_heading(text: str) -> bool:
    words = text.split()
    return is_title(text) and not words[-1].islower() and not any(word.islower() and len(word) > 3 for word in words)


class Wrapping:
    """The lines of one text, from which rows are put together."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines

    @cached_property
    def words(self) -> set[str]:
        """Those that the text has whole, which show what a hyphen at the end of a line means."""
        text = "\n".join(line.text for line in self.lines).lower()
        return set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\b\w+-\n+\w+", "", text)))

    @cached_property
    def running_heads(self) -> set[str]:
        """Titles that come twice with a page number: in the line itself, or next to it."""
        texts = [line.text for line in self.lines if line.text and len(line.text) < 100]
        numbered = [_stem(text) for text in set(texts) if _VARYING.search(text)]
        for above, text, below in zip(["", *texts], texts, [*texts[1:], ""], strict=False):
            numbered += [text] if _PAGE_NUMBER.fullmatch(above) or _PAGE_NUMBER.fullmatch(below) else []
        return {text for text, count in Counter(numbered).items() if count > 1 and _is_heading(text)}

    def texts(self, run: Sequence[Leading], limit: int, about: Draft) -> tuple[list[str], int]:
        """The text of each row, and where the table ends. Whatever is in doubt becomes a remark on `about`."""
        first = run[0].position
        above = {_stem(line.text) for line in self.lines[max(first - 7, 0) : first] if line.text}
        width = max(len(line.text) for line in self.lines[first : run[-1].position + 1])
        texts, joined, end = [], list[int](), limit
        for start, stop in zip(run, [*(each.position for each in run[1:]), limit], strict=True):
            below = range(start.position + 1, stop)
            furniture = [at for at in below if self._is_furniture(at, above, start)]
            skipped = {near for at in furniture for near in range(at - 2, at + 3) if near in below}
            kept = [at for at in below if (at not in furniture if self.lines[at].text else at not in skipped)]
            if start is run[-1]:
                kept = self._last_row(start, kept, width if joined else 0, about)
                end = kept[-1] + 1 if kept else start.position + 1
            more = [self.lines[at] for at in kept]
            texts.append(self._joined(start, more, about))
            joined += [line.number for line in more if line.text][0 if start.text else 1 :]
            if dropped := [self.lines[at] for at in furniture if at < end]:
                named = few(f"“{shortened(line.text)}”" for line in dropped)
                message = f"A page number or repeated heading was left out of the row for `{start.typed}`: {named}."
                about.remark("left-out", message, dropped[0].number)
            if more and start.text[:1].islower() != run[0].text[:1].islower():
                message = f"“{shortened(self.lines[start.position].text)}” was read as a row, as its number fits."
                about.remark(
                    "read-as", message, self.lines[start.position].number, "If it ends the row above, join the lines."
                )
        about.remark_joined(joined)
        return texts, end

    def _is_furniture(self, at: int, above: set[str], start: Leading) -> bool:
        text = self.lines[at].text
        if not text or len(text) > 100 or (not start.text and at <= start.position + 1):
            return False
        stem = _stem(text)
        is_repeated = stem in above and (header_parts(stem) or is_title(stem))
        return bool(_PAGE_NUMBER.fullmatch(text) or is_repeated or stem in self.running_heads)

    def _last_row(self, start: Leading, below: list[int], width: int, about: Draft) -> list[int]:
        """No next roll shows where the last row ends. `width` is 0 if no other row wraps."""
        before, kept = self.lines[start.position].text, list[int]()
        for at in below:
            line = self.lines[at]
            if not start.text and not kept and not line.heading:  # its text comes under its roll
                kept, before = [at] if line.text else [], line.text
                continue
            if not line.text or line.heading or line.bullet or line.text.startswith((*"*†‡^",)):
                break
            is_full = 0 < width * 0.7 <= len(before) + len(line.text.partition(" ")[0])
            opens_more = header_parts(line.text) or _is_heading(line.text) or FOOTNOTE.match(line.text)
            if (opens_more and ends_sentence(before)) or (
                not is_full and (line.text[0].isupper() or header_parts(line.text))
            ):
                if is_full or not opens_more:
                    message = f"The row for `{start.typed}` was taken to end before “{shortened(line.text)}”."
                    about.remark("read-as", message, line.number)
                break
            kept.append(at)
            before = line.text
        return kept

    def _joined(self, start: Leading, more: Sequence[Line], about: Draft) -> str:
        parts, apart, row = [start.text] if start.text else [], False, f"the row for `{start.typed}`"
        for line in more:
            text, end = line.text, parts[-1] if parts else ""
            if text and end:
                if (stray := leading_roll(text)) and not line.bullet:
                    message = (
                        f"“{shortened(text)}” was read as part of {row}, since `{stray.typed}` is out of sequence."
                    )
                    about.remark("joined-lines", message, line.number)
                if broken := re.search(r"(\w*)[-\xad‐]$", end[-40:]) if not end.endswith(" -") else None:
                    if self._is_one_word(broken[0], text, row, line.number, about):
                        parts[-1] = end[:-1]
                else:
                    is_name = len(parts) == 1 and not start.text and is_title(end) and len(end) < 30
                    is_new = (apart and ends_sentence(end)) or line.bullet or is_name
                    parts.append(
                        "\n" if is_new and not text[0].islower() else "" if re.search(r"\w[/–—]$", end[-2:]) else " "
                    )
            parts += [text] if text else []
            apart = not text
        return "".join(parts)

    def _is_one_word(self, broken: str, rest: str, row: str, number: int, about: Draft) -> bool:
        """Whether a hyphen only breaks a word, as in "rein-forcements", or belongs to it, as in "long-lost"."""
        head, tail = broken[:-1].lower(), re.split(r"\W", rest, maxsplit=1)[0]
        if broken.endswith("\xad") or not (head.isalpha() and tail.islower() and tail.isalpha()):
            return broken.endswith("\xad")
        if f"{head}-{tail}" in self.words or head + tail in self.words or _ENDINGS.fullmatch(tail):
            return f"{head}-{tail}" not in self.words
        is_one = not ({head, tail} & set(_COMPOUNDS.split()) or (len(head) > 3 and {head, tail} & self.words))
        read, other = (head + tail, f"{head}-{tail}") if is_one else (f"{head}-{tail}", head + tail)
        about.remark("read-as", f"In {row}, a word that two lines share was read as “{read}”, not “{other}”.", number)
        return is_one
