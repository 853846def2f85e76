"""Makes English of steps.

A condition, a loop or a pick reaches to the end of its sentence. What takes more goes in a list under it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Literal, NamedTuple, assert_never

from rulecard.wording import english, templates, terms
from rulecard.wording import tree as w
from rulecard.wording.paragraphs import Passage, Span
from rulecard.wording.rewriting import is_one_order, predicate_of, sharing_predicate, subject_of
from rulecard.wording.speech import Ends, Speaker, closed

_LONG_SENTENCE = 72  # characters, past which things to do that need not share a sentence don't
_MOST_RUN_IN = 4  # sentences, past which they are numbered


class Sentence(NamedTuple):
    """Without its capital or its full stop. One that has `items` leads into them."""

    text: str
    style: Literal["", "steps", "cases", "results"] = ""
    items: tuple[Passage, ...] = ()
    is_otherwise: bool = False
    is_plain: bool = False  # it only does things, so it governs nothing that may be joined to it
    is_roll: bool = False  # and all that comes of it
    is_pick: bool = False  # its items are its subject, so it governs nothing either
    link: str = ""  # shows that a choice or a loop before it is over, where no numbering does


def passage(speaker: Speaker, steps: w.Steps, capital: bool = True) -> Passage:
    """Steps that nothing governs but a trigger. Without `capital`, they go on from its sentence."""
    sentences = _sentences(speaker, steps, free=True) or [Sentence("nothing happens")]
    if len(sentences) > _MOST_RUN_IN or any(each.items for each in sentences[:-1]):
        style = _style_of(sentences)
        return Passage((), style, _items(sentences, style))
    return _joined([each._replace(text=each.link + each.text) for each in sentences], capital)


def running_text(speaker: Speaker, steps: w.Steps) -> str:
    """For a message in play: no capital, no last full stop, and no marks."""
    return passage(speaker, steps, capital=False).flattened().removesuffix(".")


def listing(opening: str, texts: Sequence[str]) -> Passage:
    items = [Sentence(text) for text in texts]
    return Passage(terms.spans(f"{opening}:"), "cases", _items(items, "cases"))


def _joined(sentences: Sequence[Sentence], capital: bool = True, label: str = "") -> Passage:
    texts = [f"{english.capitalised(each.text)}:" if each.items else english.sentence(each.text) for each in sentences]
    if not capital:
        texts[0] = sentences[0].text + texts[0][len(english.capitalised(sentences[0].text)) :]
    return Passage(terms.spans(" ".join(texts)), sentences[-1].style, sentences[-1].items, label)


def _items(sentences: Sequence[Sentence], style: str) -> tuple[Passage, ...]:
    """In numbered steps, "otherwise" stays with its "if"."""
    groups: list[list[Sentence]] = []
    for each in sentences:
        if style == "steps" and each.is_otherwise and groups and not groups[-1][-1].items:
            groups[-1].append(each)
        else:
            groups.append([each])
    return tuple(_joined(each, label=f"{at}." if style == "steps" else "•") for at, each in enumerate(groups, 1))


def _is_plain(step: w.Step) -> bool:
    return isinstance(step, w.Do) and not step.alone


def _sentences(speaker: Speaker, steps: w.Steps, free: bool = False) -> list[Sentence]:
    """`free`: they need not fit in one sentence."""
    found: list[Sentence] = []
    before: w.Step | None = None
    for is_run, group in groupby(steps, _is_plain):
        for run in [list(group)] if is_run else [[each] for each in group]:
            phrases = [each.phrase for each in run if isinstance(each, w.Do)]
            plain = (Sentence(each, is_plain=True) for each in _run(speaker, phrases, free)) if is_run else None
            first, *rest = plain or _step(speaker, run[0])
            if isinstance(before, w.If | w.OnRoll) and not before.otherwise and _ends(before.then):
                first = first._replace(text=f"otherwise, {first.text}", is_otherwise=True)
            else:
                first = first._replace(link=_link(before, run[0]))
            found += [first, *rest]
            before = run[-1]
    return found


def _ends(steps: w.Steps) -> bool:
    return all(map(_is_plain, steps)) and any(isinstance(each, w.Do) and each.ends for each in steps)


def _link(before: w.Step | None, step: w.Step) -> str:
    if isinstance(step, w.Within) and step.is_aside:
        return ""
    if isinstance(before, w.If | w.May) or (isinstance(before, w.OnRoll) and not before.each):
        return "" if isinstance(step, w.If) else "either way, "
    return "then " if isinstance(before, w.Within | w.Picked | w.OnRoll | w.Courses) else ""


def _run(speaker: Speaker, phrases: Sequence[w.Phrase], free: bool) -> list[str]:
    orders = [_to_you(each) for each in phrases]
    if any(templates.is_order(each.template) for each in phrases) and all(
        templates.is_order(each.template) for each in orders
    ):
        phrases = orders  # "turn back and drop out", not "turn back; you drop out"
    phrases = _sharing_objects(_sharing_verbs(phrases))
    if one := phrases[0] if len(phrases) == 1 else sharing_predicate(phrases, "and"):
        return [speaker.phrase(one).text]
    # A bare modifier needs a verb once it stands beside other things to do.
    phrases = [_applied(each) for each in phrases]
    shared = speaker.sharing_subject(phrases)
    parts = shared or [speaker.phrase(each) for each in phrases]
    texts = [closed(each, Ends.SUM).text for each in parts[:-1]] + [parts[-1].text]
    is_even = len({templates.is_order(each.template) for each in phrases}) == 1
    is_light = all(templates.is_simple(each.template) for each in phrases[:-1]) and Ends.OPEN not in (
        each.ends for each in parts[:-1]
    )
    if free and not shared and not (is_even and is_light and sum(map(len, texts)) <= _LONG_SENTENCE):
        return [each.text for each in parts]
    return [english.series(texts) if (is_even and is_light) or (shared and is_light) else "; ".join(texts)]


def _to_you(phrase: w.Phrase) -> w.Phrase:
    return predicate_of(phrase) if subject_of(phrase) == w.Phrase("you") else phrase


def _sharing_verbs(phrases: Sequence[w.Phrase]) -> list[w.Phrase]:
    """Says a verb once, as in "add 2 to hull and 1 to shot"."""

    def verb(phrase: w.Phrase) -> str:
        is_sum = phrase.template.startswith(("add {value} to ", "take {value} from "))
        is_number = isinstance(value := dict(phrase.values).get("value"), w.Words) and value.text.isdigit()
        is_short = all(_is_name(each) for name, each in phrase.values if f"{{{name}}}" in phrase.template)
        is_plain = is_sum and is_number and is_short and templates.is_simple(phrase.template)
        return phrase.template.partition(" ")[0] if is_plain else ""

    found: list[w.Phrase] = []
    for shared, group in groupby(phrases, verb):
        run = list(group)
        if not shared or len(run) == 1:
            found += run
            continue
        names = [f"item{at}" for at in range(len(run))]
        items = (replace(each, template=each.template.removeprefix(f"{shared} ")) for each in run)
        template = f"{shared} {english.series([f'{{{name}}}' for name in names])}"
        found.append(w.Phrase(template, tuple(zip(names, items, strict=True)), ours=True))
    return found


def _sharing_objects(phrases: Sequence[w.Phrase]) -> list[w.Phrase]:
    """Names a thing once, as in "reveal and remove the mine"."""

    def thing(phrase: w.Phrase) -> w.Noun | None:
        verb, _, rest = phrase.template.partition(" ")
        found = dict(phrase.values).get(rest.strip("{}")) if templates.is_order(verb) else None
        return found if isinstance(found, w.Ref) else None

    found: list[w.Phrase] = []
    for shared, group in groupby(phrases, thing):
        run = list(group)
        verbs = english.series([each.template.partition(" ")[0] for each in run])
        found += [w.ours(f"{verbs} {{thing}}", thing=shared)] if shared and len(run) > 1 else run
    return found


def _is_name(words: object) -> bool:
    if isinstance(words, w.Phrase):
        return not words.values and templates.is_simple(words.template)
    return isinstance(words, w.Words)


def _is_modifier(phrase: w.Phrase) -> bool:
    return phrase.template.startswith("{change}")


def _applied(phrase: w.Phrase) -> w.Phrase:
    return replace(phrase, template=f"apply {phrase.template}") if _is_modifier(phrase) else phrase


def _step(speaker: Speaker, step: w.Step) -> list[Sentence]:
    match step:
        case w.Do(phrase):
            return [Sentence(speaker.phrase(phrase).text)]
        case w.If(condition, then, otherwise):
            return _choice(speaker, f"if {speaker.claim(condition).text}", then, otherwise)
        case w.OnRoll():
            return _on_roll(speaker, step, ":")
        case w.Within(opening, body, joint, item):
            inner = _sentences(
                speaker.turning_to(item, body), body
            )  # first, so that the opening knows what to introduce
            return [_governing(speaker.phrase(opening).text, joint, inner)]
        case w.Picked():
            return [Sentence(_picked(speaker, step), is_pick=True)]
        case w.May():
            return _may(speaker, step)
        case w.Courses(who, courses):
            choosing = f"{speaker.noun(who).text} chooses one" if who else "choose one"
            return [Sentence(choosing, "cases", tuple(_course(speaker, *each) for each in courses))]
        case w.Results(dice, cases):
            rows = tuple(replace(passage(speaker, body), label=rolls) for rolls, body in cases)
            return [Sentence(f"roll {speaker.noun(dice).text}", "results", rows)]
        case _:
            assert_never(step)


def _on_roll(speaker: Speaker, step: w.OnRoll, joint: str) -> list[Sentence]:
    inside = speaker.turning_to(step.each.item, step.then) if step.each else speaker
    opening = f"on {speaker.phrase(step.outcome).text}"
    match step.then:
        case (w.OnRoll(otherwise=()) as further,) if not step.otherwise:  # one colon is enough for a sentence
            first, *rest = [_governing(opening, ",", _on_roll(inside, further, ", and"))]
        case _:
            then, otherwise = _with_a_verb(step.then), _with_a_verb(step.otherwise)
            first, *rest = _choice(inside, opening, then, otherwise, "on anything else")
    about = f" for {speaker.some(step.each).text}" if step.each else ""
    return [
        first._replace(text=f"roll {speaker.noun(step.dice).text}{about}{joint} {first.text}", is_roll=not rest),
        *rest,
    ]


def _with_a_verb(steps: tuple[w.Step, ...]) -> tuple[w.Step, ...]:
    """Or "on 1–2, −2 on the roll" would run its numbers together."""
    match steps:
        case (w.Do(phrase) as only,):
            return (replace(only, phrase=_applied(phrase)),)
    return steps


def _picked(speaker: Speaker, step: w.Picked) -> str:
    first, *others = step.predicates
    if len(others) == 1 and (rest := templates.after_shared_verb(f"it {first.template}", f"it {others[0].template}")):
        others = [replace(others[0], template=rest)]
    parts = [speaker.about(None).phrase(each) for each in (first, *others)]
    texts = [closed(each, Ends.SUM).text for each in parts[:-1]] + [parts[-1].text]
    return f"{speaker.some(step.item).text} {english.series(texts)}"


def _may(speaker: Speaker, step: w.May) -> list[Sentence]:
    chooser = speaker.noun(step.who).text
    ending, does = ("", "do") if chooser == "you" else ("s", "does")
    first = _as_an_order(step.body[0], chooser) if step.body else None
    is_a_roll = isinstance(first, w.OnRoll) and not step.otherwise
    offered = _sentences(speaker, (first,)) if first and (is_one_order((first,)) or is_a_roll) else []
    if len(offered) == 1 and (len(step.body) == 1 or isinstance(first, w.Do)):
        found = [
            offered[0]._replace(
                text=f"{chooser} may {step.spends and f'{step.spends} to '}{offered[0].text}",
                is_plain=False,
                is_pick=False,
            )
        ]
        if price := step.body[1:]:
            found.append(
                _governing(f"if {chooser} {does}", ",", _sentences(speaker, price))._replace(is_otherwise=True)
            )
    else:
        opening = (
            f"if {chooser} choose{ending} to {step.spends}" if step.spends else f"if {chooser} wish{ending and 'es'}"
        )
        listed = bool(step.otherwise) and not all(isinstance(each, w.Do) for each in step.body)
        found = [_governing(opening, ",", _sentences(speaker, step.body), listed)]
    if step.otherwise:
        declined = _governing(f"if {chooser} {does} not", ",", _sentences(speaker, step.otherwise))
        found.append(declined._replace(is_otherwise=True))
    return found


def _as_an_order(step: w.Step, chooser: str) -> w.Step:
    """ "you drop out" as "drop out", and "+1 on the roll" as "take +1 on the roll"."""
    if isinstance(step, w.Do) and _is_modifier(step.phrase):
        return replace(step, phrase=replace(step.phrase, template=f"take {step.phrase.template}"))
    if isinstance(step, w.Do) and chooser == "you" and (order := _to_you(step.phrase)) is not step.phrase:
        return replace(step, phrase=replace(order, template=order.template.replace("lose {value}", "spend {value}")))
    return step


def _course(speaker: Speaker, label: str, condition: w.Claim | None, body: w.Steps) -> Passage:
    said = passage(speaker, body, capital=False)
    joint = f" (only if {speaker.claim(condition).text}): " if condition else ": "
    opening = Span(label, bold=True), *terms.spans(joint if said.spans else joint.rstrip())
    return replace(said, spans=(*opening, *said.spans), label="•")


def _choice(
    speaker: Speaker, opening: str, then: w.Steps, otherwise: w.Steps, if_not: str = "otherwise"
) -> list[Sentence]:
    # With an inner choice in the same sentence, nothing would show which "if" an "otherwise" answers.
    found = [
        _governing(
            opening,
            ",",
            _sentences(speaker, then),
            listed=bool(otherwise) and not all(isinstance(each, w.Do) for each in then),
        )
    ]
    if len(otherwise) == 1 and isinstance(otherwise[0], w.If):
        first, *rest = _step(speaker, otherwise[0])
        return [*found, first._replace(text=f"otherwise, {first.text}", is_otherwise=True), *rest]
    if not otherwise:
        return found
    other = _governing(if_not, ",", _sentences(speaker, otherwise))
    both = f"{found[0].text}; {other.text}"
    is_light = all(isinstance(each, w.Do) and "," not in each.phrase.template for each in then) or if_not != "otherwise"
    is_light &= both.count(";") == 1 and len(both) <= 2 * _LONG_SENTENCE
    if is_light and all(map(_is_plain, (*then, *otherwise))):
        return [Sentence(both)]  # or "otherwise" might seem to answer the trigger
    return [*found, other._replace(is_otherwise=True)]


def _governing(opening: str, joint: str, inner: list[Sentence], listed: bool = False) -> Sentence:
    inner = inner or [Sentence("nothing happens")]
    if len(inner) == 2 and inner[0].is_plain and (inner[1].style == "results" or inner[1].is_roll):
        inner = [inner[1]._replace(text=f"{inner[0].text}; then {inner[1].text}")]
    if len(inner) == 2 and inner[0].is_pick and inner[1].is_plain and not listed:
        inner = [Sentence(f"{inner[0].text}; then {inner[1].text}")]
    if (
        len(inner) == 1
        and not (listed and inner[0].style != "results")
        and ". " not in inner[0].text.replace("no. ", "")
    ):
        return inner[0]._replace(text=f"{opening}{joint} {inner[0].text}", is_plain=False, is_pick=False)
    return Sentence(opening, _style_of(inner), _items(inner, _style_of(inner)))


def _style_of(sentences: Sequence[Sentence]) -> Literal["cases", "steps"]:
    return "cases" if all(each.is_otherwise for each in sentences[1:]) else "steps"
