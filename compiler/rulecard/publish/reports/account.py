"""A game's log as an account: one chapter for each mission or the like, in parts for each zone or the like."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from rulecard.engine.program import program_of
from rulecard.engine.run import Inputs, Run
from rulecard.engine.secrets import face_down
from rulecard.engine.state import State
from rulecard.engine.step import first_state
from rulecard.game.journal.entries import Played, Told, seen, standing
from rulecard.game.journal.journal import Journal
from rulecard.game.journal.places import place_in, place_words
from rulecard.game.names import names_in
from rulecard.game.progress import outcome_of
from rulecard.game.telling import Line, effect_lines, fact_words, request_words, result_lines
from rulecard.model import types as t
from rulecard.model.checked.expressions import Constant
from rulecard.model.pack import Pack
from rulecard.publish.reports.story import Story
from rulecard.wording import english
from rulecard.wording.lexicon import Lexicon


@dataclass(frozen=True)
class Step:
    """One request in an account, and what came of it."""

    text: str
    lines: list[Line]
    override: str = ""  # that the game master overrode the rules here, and why
    is_note: bool = False  # the text is the player's own


@dataclass
class Part:
    """The steps of one zone, or the like."""

    heading: str
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True)
class Chapter:
    """The account of one mission, or the like, with its totals."""

    heading: str
    rules: str  # the pack's title and version
    reached: str
    outcome: str  # "" until it has ended
    names: list[str]  # that the player has given, as to his ship
    roster: list[str]  # the listed things that he has named, as her crew
    changes: list[str]  # to the rules, since the chapter before
    parts: list[Part]
    drawn: list[str]
    standing: list[str]  # how things stand at its end
    in_play: list[str]
    overrides: list[Step]
    undone: int
    typed_rolls: int
    seeded_rolls: int

    def called(self, game: str) -> str:
        """The game's name, with those that it does not already say."""
        others = [each for each in self.names if each.casefold() != game.casefold()]
        return f"{game} ({', '.join(others)})" if others else game

    @property
    def summary(self) -> list[tuple[str, str]]:
        rolls = ((self.typed_rolls, "at the table"), (self.seeded_rolls, "by Rulecard"))
        rows = {
            "Outcome": self.outcome,
            "Names": "; ".join(self.roster),
            "Drawn": "; ".join(self.drawn),
            "As things stand": " ".join(self.standing),
            "Still in play": "; ".join(self.in_play),
            "Rolls": ", ".join(f"{number} {how}" for number, how in rolls if number),
            "Overrides": str(len(self.overrides) or ""),
            "Steps taken back": str(self.undone or ""),
        }
        return [(heading, text) for heading, text in rows.items() if text]


class Account:
    """A game's chapters as one player, the game master ("") or an onlooker (None) may see them."""

    def __init__(self, journal: Journal, viewer: str | None) -> None:
        self.journal, self.viewer = journal, viewer
        played, self._undone_last = standing(journal.entries())
        self._chapters: list[list[Played]] = [[]]
        for each in played:
            starting = "question" in each.outcome and "rules_changed" in each.entries[0] and self._chapters[-1]
            if starting or each.outcome.get("chapter", 1) > len(self._chapters):
                self._chapters.append([])
            self._chapters[-1].append(each)

    def __len__(self) -> int:
        return len(self._chapters)

    @property
    def latest(self) -> int:
        """The last chapter in which something happened."""
        return len(self) - (len(self) > 1 and len(self._chapters[-1]) < 2)

    def chapter(self, number: int) -> Chapter:
        played = self._chapters[number - 1]
        end = self.journal.pages.position(played[-1].last_number if played else 0)
        pack = end.rules.pack
        undone_last = self._undone_last if number == len(self) else []
        undone = [each for step in played for each in step.undone] + undone_last
        effects = [told for each in played for told in self._effects(each)]
        story = Story(pack, names_in(pack, end.state))
        parts = self._parts(story, played, undone_last)
        entries = [entry for each in played for entry in each.entries]
        unasked = [entry.get("dice", ()) for entry in entries if self._sees_all(pack)]  # some may have been secret
        return Chapter(
            heading=place_words({pack.longest_period: number}) if pack.longest_period else "",
            rules=", version ".join(filter(None, (pack.title, pack.version))),
            reached=place_words(place_in(pack, end.counts, end.state)),
            outcome=outcome_of(self.journal.pages, end),
            names=[each.text for each in story.names if each.text and each.key in pack.facts],
            roster=[f"{each.text}, {each.of}" for each in story.names if each.text and each.key not in pack.facts],
            changes=[change for entry in entries for change in entry.get("rules_changed", ())],
            parts=parts,
            drawn=[Lexicon(pack).rule(told["rule"]) for told in effects if told["kind"] == "drawn"],
            standing=list(_standing(story, end.state, self.viewer)),
            in_play=[f"{Lexicon(pack).rule(copy.rule)}, {copy.status}" for copy in end.state.copies],
            overrides=[step for part in parts for step in part.steps if step.override],
            undone=len(undone),
            typed_rolls=sum(len(list(_typed_dice(each))) for each in played),
            seeded_rolls=sum("thrown" in entry for entry in entries) + sum(map(len, unasked)),
        )

    def _effects(self, played: Played) -> list[Told]:
        return seen(played.outcome.get("effects", ()), self.viewer)

    def _parts(self, story: Story, played: list[Played], undone_last: list[Played]) -> list[Part]:
        pack = story.pack
        parts = [Part(_heading(pack, place_in(pack, {}, first_state(pack))))]
        for each in played:
            parts[-1].steps += self._taken_back(pack, each.undone)
            place = None if "chapter" in each.outcome else each.outcome.get("place")
            if place and _heading(pack, place) != parts[-1].heading:
                parts.append(Part(_heading(pack, place)))
            parts[-1].steps += self._steps(story, each)
        parts[-1].steps += self._taken_back(pack, undone_last)
        return list(_quiet_joined(part for at, part in enumerate(parts) if part.steps or at))

    def _may_know(self, pack: Pack, played: Played) -> bool:
        """Whether the viewer may see what a request gave, and how its questions were answered."""
        return self._sees_all(pack) or self.viewer == played.request.get("player", "").lower()

    def _sees_all(self, pack: Pack) -> bool:
        return self.viewer == "" or not any(thing.secret_to for thing in pack.things.values())

    def _steps(self, story: Story, played: Played) -> Iterator[Step]:
        pack = story.pack
        request, effects, open_to_view = played.request, self._effects(played), self._may_know(pack, played)
        if request["op"] == "note":
            writer = pack.members.get(request.get("player", "").lower())
            yield Step(f"{writer.title}: {request['text']}" if writer else request["text"], [], is_note=True)
            return
        lines = [Line("note", text) for text in _asides(played, open_to_view and not pack.players)]
        lines += effect_lines(story.effects(effects), dice=True)
        lines += result_lines(pack, request, effects, played.outcome.get("data")) if open_to_view else []
        if question := played.outcome.get("question"):
            lines.append(Line("note", "Not finished." if pack.players else f"Not finished. {question['text']}"))
        reasons = [entry["request"]["override"] for entry in played.entries if "override" in entry["request"]]
        text = story.request(request, open_to_view)
        if request["op"] == "roll" and not reasons and (drawn := next((a for a in lines if a.style == "drawn"), None)):
            lines.remove(drawn)
            text = drawn.text
        bare_start = "began" in played.outcome and not set(request.get("data", ())) - pack.periods.keys()
        if request["op"] == "next":
            title, is_milestone = story.step(effects)
            text, bare_start = (
                title or ("The next step." if question else lines.pop(0).text if lines else ""),
                not is_milestone,
            )
        says_nothing = bare_start or story.only_gives_names(request) or (pack.players and request.get("data") == {})
        if lines or reasons or (open_to_view and not says_nothing):
            why = "; ".join(dict.fromkeys(filter(None, reasons)))
            override = f"Game master's override: {why}" if why else "Game master's override"
            yield Step(text, lines, override if reasons else "")

    def _taken_back(self, pack: Pack, undone: list[Played]) -> Iterator[Step]:
        """The undone requests that had come to dice. The others are slips of the keyboard, and are only counted."""
        for each in undone:
            entries = each.entries[1:] if each.answer_to else each.entries
            seeded = [faces for entry in entries for faces in (entry.get("thrown"), *entry.get("dice", ())) if faces]
            if not self._sees_all(pack):  # only the dice that effects showed him; the others may have picked a secret
                rolled = (roll for told in self._effects(each) for roll in told["dice"])
                seeded = list(map(list, dict.fromkeys(tuple(roll["faces"]) for roll in rolled))) if seeded else []
            rolls = [
                " ".join(map(str, roll)) if isinstance(roll, list) else str(roll)
                for roll in (*_typed_dice(each), *seeded)
            ]
            if rolls:
                rules, open_to_view = self.journal.pages.position(each.number).rules.pack, self._may_know(pack, each)
                text = request_words(rules, each.request, open_to_view).removesuffix(".")
                dice = f", with dice {', '.join(rolls)}" if open_to_view else ""
                yield Step(f"Taken back: {text}{dice}.", [])


def _quiet_joined(parts: Iterable[Part]) -> Iterator[Part]:
    """A run of parts in which nothing happened is one."""
    for has_steps, group in groupby(parts, lambda part: bool(part.steps)):
        first, *others = group
        if has_steps or not others:
            yield from (first, *others)
        else:
            yield Part(f"{first.heading} to {others[-1].heading.lower()}")


def _heading(pack: Pack, place: dict[str, int]) -> str:
    return place_words({name: number for name, number in place.items() if name != pack.longest_period})


def _answers(played: Played) -> Iterator[tuple[dict[str, Any], Any]]:
    for before, entry in pairwise(played.entries):
        if entry["request"]["op"] == "answer" and "question" in before:
            yield before["question"], entry["request"]["value"]


def _typed_dice(played: Played) -> Iterator[Any]:
    return (value for question, value in _answers(played) if question["kind"] == "dice")


def _asides(played: Played, answers: bool) -> Iterator[str]:
    for question, value in _answers(played) if answers else ():
        if question["kind"] == "fact":
            words = Lexicon(Pack("", "", checked=())).value(tuple(value) if isinstance(value, list) else value, t.TEXT)
            yield f"{question['text']} {english.sentence(english.spaced(words))}"
    if any(entry.get("reseeded") for entry in played.entries):
        yield "From here on, the dice come from another seed."


def _standing(story: Story, state: State, viewer: str | None) -> Iterator[str]:
    """The facts, and the fields of listed things, that are not as they start or as they usually are."""
    pack, names = story.pack, {each.key for each in story.names}
    start, meaning, run = first_state(pack), pack.meaning, Run(program_of(pack), state, Inputs())
    stated = {each.name for moment in pack.moments.values() for each in moment.fields if not each.type}
    slots = [(name, fact, start.facts, state.facts) for name, fact in meaning.facts.items() if name not in stated]
    for name, member in pack.members.items():
        if not (thing := pack.collections[member.collection]).secret_to:
            fields = start.things[name].fields, state.things[name].fields
            slots += [(f"{name}.{each.name}", each, *fields) for each in meaning.things[thing.name].variables]
    for key, each, first, now in slots:
        value = face_down(now.get(each.name), run.keeper, viewer)
        usual = first.get(each.name, each.usually.value if isinstance(each.usually, Constant) else None)
        nameable = not t.element_of(each.type) and (each.type not in pack.things or value in pack.members)
        owner = key.rpartition(".")[0]
        is_news = not (each.field.quiet or key in names or story.is_bookkeeping(owner, each.name))
        if value is not None and value != usual and nameable and is_news:
            yield story.named(english.sentence(fact_words(pack, key, value)), owner)
