"""A checked pack, which is what everything after the checker works on."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any

from rulecard.model.checked import declarations as d
from rulecard.model.checked.rules import Variable
from rulecard.model.meaning.footprints import Cell, Footprint
from rulecard.model.meaning.resolve import EDITION, Meaning
from rulecard.model.nodes import Node
from rulecard.model.records import record
from rulecard.model.rules import Rule
from rulecard.model.vocabulary import Declaration, Ruling
from rulecard.model.written_pack import WrittenPack, kind_of

_KINDS: dict[type[Any], str] = {Variable: "fact", d.Definition: "value"}


@record
class Pack(WrittenPack):
    """The written declarations, which have the names and the words, and what the checker made of them."""

    checked: tuple[d.Declaration, ...] = field(kw_only=True, compare=False, repr=False)

    edition: int = field(default=EDITION, kw_only=True, compare=False, repr=False)

    stale: frozenset[tuple[str, int]] = field(default=frozenset(), kw_only=True, compare=False, repr=False)
    """The file and line of each wording that no longer fits what is under it."""

    def is_stale(self, words: Node) -> bool:
        return words.at[:2] in self.stale

    @cached_property
    def meaning(self) -> Meaning:
        return Meaning(self, self.checked, self.edition)

    @cached_property
    def checked_by_name(self) -> dict[tuple[str, str], d.Declaration]:
        """By kind and name, as `changed` is. They still hold every reading of each ruling."""
        return {(_KINDS.get(type(each), type(each).__name__.lower()), each.name): each for each in self.checked}

    @cached_property
    def done_in_play(self) -> Footprint:
        """What anything but an example or a script may read and change."""
        return self.meaning.footprints.of(
            *(each for each in self.checked if not isinstance(each, d.Example | d.Script))
        )

    @cached_property
    def changed_in_play(self) -> set[Cell]:
        return self.done_in_play.writes

    def checked_form(self, declaration: Declaration) -> Node | None:
        """None for a declaration that holds no expression."""
        return self.checked_by_name.get((kind_of(declaration), declaration.name))

    def choosing(self, readings: Mapping[str, str], options: Mapping[str, bool]) -> "Pack":
        """The same pack under other rulings, or with other options switched on."""

        def chosen(each: Declaration) -> Declaration:
            if isinstance(each, Ruling) and each.name in readings:
                return replace(each, chosen=readings[each.name])
            if isinstance(each, Rule) and each.name in options:
                return replace(each, switched_on=options[each.name])
            return each

        return replace(self, declarations=tuple(map(chosen, self.declarations)))
