"""The sentence tree: what a clause says, before it is English.

Nouns stand for values, claims for conditions, and steps for statements. Scope is in the shape of the tree, and
`speech.py` and `steps.py` are the only places that decide how to show it.
"""

from typing import Generic, TypeVar

from rulecard.model.records import record

T = TypeVar("T")
Values = tuple[tuple[str, "Noun"], ...]
"""What fills each placeholder of a template."""


@record
class Words:
    text: str


@record
class Ref:
    """Something that a sentence has brought in, such as a list's item. It goes by its `pronoun` while it is in focus.

    One whose `name` would not tell it from another in view is `introduced` by that name.
    """

    key: int
    name: str
    introduced: bool = False
    pronoun: str = "it"


@record
class Phrase:
    """A template with its values: an author's, or else one of `ours`, whose words leave no doubt where a sum ends.

    It is a noun or, in a step or a claim, a whole clause. `term` is the name and title of the part that defines it.
    """

    template: str
    values: Values = ()
    ours: bool = False
    term: tuple[str, str] | None = None
    mark: str = ""
    rolls: bool = False  # so that saying it twice is not the same as once


@record
class Owned:
    owner: "Noun"
    noun: str


@record
class Sum:
    """`operator` is one of + − × ÷, and `rounding` is "up" or "down" for the last."""

    operator: str
    left: "Noun"
    right: "Noun"
    rounding: str = ""


@record
class Minus:
    operand: "Noun"


@record
class Series:
    items: tuple["Noun", ...]
    conjunction: str = "and"


@record
class Square:
    """A space of one of several boards. Those that stand together in a series name their board once."""

    name: str
    board: str


@record
class Some:
    """Items of a list, as in "2 fighters at random whose pilot is green"."""

    determiner: Phrase
    singular: str
    plural: str
    is_plural: bool
    item: Ref
    source: Phrase | None = None  # such as "among {list}"
    where: "Claim | None" = None
    manner: Phrase | None = None  # such as "at random"
    order: str = ""  # such as "lowest first"
    anchor: "Noun | None" = None  # whose friends or enemies they are, if the sentence has shown that


@record
class Whether:
    claim: "Claim"


@record
class Cases(Generic[T]):
    """A noun or a claim that is one thing or another, by the first condition that holds."""

    cases: tuple[tuple["Claim", T], ...]
    otherwise: T


@record
class Given(Generic[T]):
    """A noun or a claim that speaks of values which are worked out once."""

    body: T
    values: tuple[tuple[Ref, "Noun"], ...]


@record
class NounByCases:
    choice: Cases["Noun"]


@record
class NounGiven:
    given: Given["Noun"]


Noun = Words | Ref | Phrase | Owned | Sum | Minus | Series | Square | Some | Whether | NounByCases | NounGiven


@record
class Stated:
    """A plain statement. `opposite` is the template that denies it, or "" if there is none but "it is not the case"."""

    phrase: Phrase
    opposite: str = ""
    denied: bool = False  # the phrase is the negative of the pair
    is_nearness: bool = False  # of two things, and so the same from either end
    is_identity: bool = False  # its subject is the very thing that it ends with
    adverb: str = ""  # a template that says as much without "if", such as "in round {value}"


@record
class All:
    claims: tuple["Claim", ...]


@record
class Either:
    claims: tuple["Claim", ...]


@record
class NotSo:
    claim: "Claim"


@record
class There:
    """There is such an item, or there is none."""

    items: Some
    exists: bool


@record
class ClaimByCases:
    choice: Cases["Claim"]


@record
class ClaimGiven:
    given: Given["Claim"]


Claim = Stated | All | Either | NotSo | There | ClaimByCases | ClaimGiven
Steps = tuple["Step", ...]


@record
class Do:
    """One thing to do. One that `ends` what it is in has nothing after it; one that stands `alone` is a sentence."""

    phrase: Phrase
    ends: bool = False
    alone: bool = False


@record
class If:
    condition: Claim
    then: Steps
    otherwise: Steps = ()


@record
class OnRoll:
    """A roll, once or for `each` item, and what follows if it comes out so."""

    dice: Noun
    outcome: Phrase
    then: Steps
    otherwise: Steps = ()
    each: Some | None = None


@record
class Within:
    """Steps that belong to what opens them: a loop, a pick, or a moment whose outcome they look at."""

    opening: Phrase
    body: Steps
    joint: str = ":"
    item: Ref | None = None  # the one in hand
    is_aside: bool = False  # it does not follow from the step before


@record
class Picked:
    """Items that are each the subject of all that follows."""

    item: Some
    predicates: tuple[Phrase, ...]


@record
class May:
    who: Noun
    body: Steps
    otherwise: Steps = ()
    spends: str = ""  # such as "use this up", if it costs the rule in hand


@record
class Courses:
    """One is chosen, among those whose claim holds. Each has a label."""

    who: Noun | None
    cases: tuple[tuple[str, Claim | None, Steps], ...]


@record
class Results:
    dice: Noun
    cases: tuple[tuple[str, Steps], ...]


Step = Do | If | OnRoll | Within | Picked | May | Courses | Results


def ours(template: str, **values: Noun) -> Phrase:
    return Phrase(template, tuple(values.items()), ours=True)
