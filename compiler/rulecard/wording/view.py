"""What is in view while a clause is made into a sentence tree: the pack, whose words to use, and the names so far."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from rulecard.model.checked import expressions as e
from rulecard.model.checked.statements import Perform, Selection
from rulecard.model.nodes import Node, walk
from rulecard.model.pack import Pack
from rulecard.model.vocabulary import Action, Definition, Field, Says
from rulecard.wording import english
from rulecard.wording import tree as w
from rulecard.wording.lexicon import Lexicon

Part = Definition | Action
_MOST_WRITTEN_OUT = 150  # nodes, for a part whose words are not used; a larger one is printed once, as a term
_MOST_WITHOUT_WORDS = 2_000


@dataclass
class Voice:
    """Whose words are used, for one text. With `exact`, none of the authors' for parts, clauses and rules."""

    pack: Pack
    exact: bool = False
    peek: Callable[[e.Expression], str | None] | None = None  # in play: the words for an expression's present value
    terms: dict[str, Part] = field(default_factory=dict)  # those that the text has used, and that are printed in full
    used_own_words: bool = False
    keys: Iterator[int] = field(default_factory=count)
    _sizes: dict[tuple[type, str], int] = field(default_factory=dict)

    def trusts(self, words: Node | None) -> bool:
        """Whether to print an author's words, or to believe that something is only bookkeeping."""
        trusted = words is not None and not self.exact and not self.pack.is_stale(words)
        self.used_own_words |= trusted
        return trusted

    def words_of(self, part: Part) -> Says | None:
        """A part's own wording. That of a titled one only names what is printed in full, so it is exact too."""
        if part.title and part.says and not self.pack.is_stale(part.says):
            return part.says
        return part.says if self.trusts(part.says) else None

    def title(self, part: Part) -> str:
        """The title under which a part is printed in full, or "" if it is written out or has words of its own."""
        if part.title or (part.says and not self.exact and not self.pack.is_stale(part.says)):
            return part.title
        is_large = self._size(part) > (_MOST_WRITTEN_OUT if part.says else _MOST_WITHOUT_WORDS)
        return english.capitalised(english.spaced(part.name)) if is_large else ""

    def _size(self, part: Part) -> int:
        if (key := (type(part), part.name)) not in self._sizes:
            pack, size = self.pack, 0
            for node in walk(
                pack.meaning.actions[part.name] if isinstance(part, Action) else pack.meaning.definitions[part.name]
            ):
                used = (
                    pack.actions[node.action]
                    if isinstance(node, Perform)
                    else pack.definitions[node.name]
                    if isinstance(node, e.NamedValue)
                    else None
                )
                is_written_out = (
                    used and not self.title(used) and (self.exact or not used.says or pack.is_stale(used.says))
                )
                size += 1 + (self._size(used) if used and is_written_out else 0)
            self._sizes[key] = size
        return self._sizes[key]


@dataclass(frozen=True)
class View:
    voice: Voice
    names: Mapping[str, w.Noun] = field(default_factory=dict)  # by variable, or by "moment.field"
    taken: frozenset[str] = frozenset()  # the names by which things are spoken of here
    mark: str = ""  # the mark on the whole text, which its words need not repeat
    looping: str = ""  # the plural of the innermost loop's items
    action: str = ""  # the action that is being written out
    ignored: str = "this result, as if it had never been drawn"  # what `ignore this` ignores
    above: str = ""  # the action whose roll is the only one that the rule has printed
    tells_terms: bool = True  # of a roll or a draw; otherwise they get a sentence of their own
    peeking: bool = True
    is_card: bool = False  # the rule in hand
    title: str = ""  # of the row in hand, if that is short enough to call it by
    is_cut_short: bool = False  # `end this` does no more than keep the rest of the row from acting
    in_hand: w.Ref | None = None  # the item of the innermost list
    just_found: Selection | None = None  # a pick whose items the trigger has just described

    @property
    def pack(self) -> Pack:
        return self.voice.pack

    @property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.pack, self.mark)

    def field(self, node: e.Stored) -> Field:
        return self.pack.meaning.variable(node).field

    def peek(self, node: e.Expression) -> str | None:
        return self.voice.peek(node) if self.voice.peek and self.peeking else None

    def naming(self, names: Mapping[str, w.Noun]) -> "View":
        taken = {each.name for each in names.values() if isinstance(each, w.Ref)}
        return replace(self, names={**self.names, **names}, taken=self.taken | taken)

    def new_ref(self, *choices: str) -> w.Ref:
        """Under the first free one, or else the last with a number. Only the first needs no introducing."""
        numbered = (f"{choices[-1]} no. {number}" for number in count(2))
        name = next(each for names in (choices, numbered) for each in names if each not in self.taken)
        return w.Ref(next(self.voice.keys), name, introduced=name != choices[0])

    def inside(self, part: Part, names: Mapping[str, w.Noun]) -> "View":
        """For writing out a named part, which sees its parameters, `this` and the moment's fields."""
        kept = {key: noun for key, noun in self.names.items() if "." in key or key == e.THIS}
        view = replace(
            self, names=kept, peeking=False, looping="", action=part.name, mark=self.lexicon.mark(part) or self.mark
        )
        return view.naming(names)


def view_of(pack: Pack, exact: bool = False) -> View:
    return View(Voice(pack, exact))
