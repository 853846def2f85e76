"""Finds generated rules that print the same exact wording, and compares what they do."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from random import Random
from unittest.mock import patch

from rulecard.language.check import compile as checker
from rulecard.language.loading import load_text
from rulecard.model.nodes import walk
from rulecard.wording.entries import Entries
from rulecard.wording.plain import plain_lines
from trials.outcomes import outcomes
from trials.trees import family, rule_text

_GAME = Path(__file__).with_name("caravan.rules").read_text(encoding="utf-8")
_IN_A_PACK = 200
_IN_A_FAMILY = 10
_SIZES = (3, 4, 5, 6, 7, 8, 10, 14)


@dataclass
class Search:
    printed: int = 0
    refused: Counter = field(default_factory=Counter)  # by the checker, with its message
    groups: int = 0  # of rules that are written differently and print alike
    compared: int = 0  # the rules in them
    cut_short: int = 0  # those that had too many paths, or divided by zero, from some start
    nodes: list = field(default_factory=list)  # one of each sort in the rules, written and checked
    misread: list = field(default_factory=list)  # a wording, and two rules that have it and play differently

    def report(self, most=20):
        shortest = sorted(self.misread, key=lambda each: len("".join(each)))[:most]
        return "\n\n".join("\n".join(each).replace("#x", "") for each in shortest)


def generated(seed):
    """Rule texts without end, all different."""
    random, seen = Random(seed), set()
    while True:
        for text in map(rule_text, family(random, random.choice(_SIZES), _IN_A_FAMILY)):
            if text not in seen:
                seen.add(text)
                yield text


def search(texts, count):
    """Takes rules until `count` of them have passed the checker, or there are no more."""
    found, by_wording, sorts, texts = Search(), defaultdict(dict), {}, iter(texts)
    while batch := [text for _, text in zip(range(min(_IN_A_PACK, count - found.printed)), texts, strict=False)]:
        pack, names = _pack_of(batch, found.refused)
        found.printed += len(names)
        entries = Entries(pack, exact=True)
        for text, name in names.items():
            for wording in _wordings(entries.rule(pack.rules[name])):
                by_wording[text.partition(" ")[0], wording][text] = None
        own = (each for each in (*pack.declarations, *pack.checked) if re.search("[0-9]x", each.name))
        sorts |= {_sort_of(node): node for node in walk(*own)}
    found.nodes = list(sorts.values())
    groups = {tuple(group): wording for (_, wording), group in by_wording.items() if len(group) > 1}
    _compare(groups, found)
    return found


def _sort_of(node):
    words = ("operator", "test", "manner", "extreme", "leaves", "verb", "up", "instead")
    return type(node), *(getattr(node, each, None) for each in words), type(node).__name__ == "Function" and node.name


def _wordings(entry):
    """As the chart sets it, and as the running text of messages and spreadsheets; each with the terms that it uses."""
    each_entry = (entry, *entry.terms)
    lines = (line for each in each_entry for line in (each.title, *plain_lines(each.paragraphs)))
    running = (str(paragraph) for each in each_entry for paragraph in (each.title, *each.paragraphs))
    return [re.sub("(?<=art)[0-9]+x", "", text) for text in ("\n".join(lines), " ".join(running))]


def _pack_of(texts, refused):
    """One pack for them all, and each one's name in it. Those with mistakes are counted and left out."""
    while True:
        numbered = [text.replace("#", str(at)) for at, text in enumerate(texts)]
        with patch.object(checker, "_warnings", return_value=[]):  # of the order of rules that never meet
            loaded = load_text(_GAME + "".join(numbered))
        if loaded.pack:
            return loaded.pack, {text: f"trial{at}x" for at, text in enumerate(texts)}
        ends = list(accumulate(each.count("\n") for each in (_GAME, *numbered)))
        wrong = {sum(end < each.at.line for end in ends) - 1: each.message for each in loaded.diagnostics}
        assert -1 not in wrong, loaded.diagnostics
        refused.update(wrong.values())
        texts = [text for at, text in enumerate(texts) if at not in wrong]


def _compare(groups, found):
    texts, played = list(dict.fromkeys(text for group in groups for text in group)), {}
    for start in range(0, len(texts), _IN_A_PACK // 8):
        pack, names = _pack_of(texts[start : start + _IN_A_PACK // 8], found.refused)
        for text, name in names.items():
            played[text] = [each and hash(each) for each in outcomes(pack, name)]
    found.groups, found.compared = len(groups), len(texts)
    found.cut_short = sum(None in each for each in played.values())
    for group, wording in groups.items():
        first, *others = sorted(group, key=lambda text: (played[text].count(None), len(text)))
        for other in others:
            if any(a and b and a != b for a, b in zip(played[first], played[other], strict=True)):
                found.misread.append((wording, first, other))
                break
