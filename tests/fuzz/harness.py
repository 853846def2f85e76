"""Mutates packs and puts them through every stage. Shared by the seeded tests and by run_atheris.py."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulecard.analysis.changelog import changelog
from rulecard.engine.scripts import play_script
from rulecard.engine.seeded import SeededDice
from rulecard.game.examples import run_examples
from rulecard.game.game import Game
from rulecard.language.check.compile import check_pack
from rulecard.language.diagnostics import DiagnosticWriter
from rulecard.language.formatter.layout import Unformattable, format_text
from rulecard.language.loading import load
from rulecard.model import types as t
from rulecard.model.diagnostics import Mistake
from rulecard.model.stored import pack_from_json, pack_to_json
from rulecard.wording.book import book_of

FOLDER = Path(__file__).resolve().parent / "seeds"
SEEDS = [file.read_text(encoding="utf-8") for file in sorted(FOLDER.iterdir())]
_PIECE = re.compile(r'"[^"\n]*"|\w+|\s+|.')
_ODD = [*'"\\()[]{}:,#\t\n-+/0é\0\u00a0–“', "nothing", "[]", "0", "-1", "9" * 19, "1d6", "it", "this", "yes", '"{x}"']


@cache
def _followers():
    """For each word or sign of the seeds, the pieces that come after it somewhere. They make plausible mistakes."""
    pieces = [piece for seed in SEEDS for piece in _PIECE.findall(seed) if not piece.isspace()]
    found = {}
    for index, piece in enumerate(pieces[:-3]):
        found.setdefault(piece, []).append(pieces[index + 1 : index + 4])
    return found


def mutated_text(text, random):
    lines = text.split("\n")
    at, other = random.randrange(len(lines)), random.choice(random.choice(SEEDS).split("\n"))
    pieces = _PIECE.findall(lines[at])
    solid = [index for index, piece in enumerate(pieces) if not piece.isspace()]
    indent, kind = lines[at][: -len(lines[at].lstrip())], random.randrange(10)
    if kind == 0 or len(solid) < 2:
        lines.insert(at, indent + other.lstrip())
    elif kind == 1:
        del lines[at]
    elif kind == 2:
        lines[at] = " " * random.randrange(9) + lines[at].lstrip()
    elif kind == 3 and ": " in lines[at] and ": " in other:
        lines[at] = f"{lines[at].partition(': ')[0]}: {other.partition(': ')[2]}"
    else:
        place = random.randrange(1, len(solid))
        after = random.choice(_followers().get(pieces[solid[place - 1]], [[""]]))
        choices = {4: "", 5: random.choice(_ODD), 6: " ".join(after), 7: random.choice(_PIECE.findall(text))}
        pieces[solid[place]] = choices.get(kind, after[0])
        lines[at] = "".join(pieces)
    return "\n".join(lines)


def mutated_json(text, random):
    """One value is dropped, or takes the place of another: mostly one from under the same key, so that it may fit."""
    data, slots = json.loads(text), []
    todo = [("", data)]
    while todo:
        label, holder = todo.pop()
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            slots.append((name := key if isinstance(key, str) else f"in {label}", holder, key))
            todo += [(name, value)] * isinstance(value, dict | list)
    name, holder, key = random.choice([slot for slot in slots if slot[0] not in ("line", "file")])
    kind = random.randrange(8)
    if kind == 0:
        del holder[key]
    elif kind == 1:
        holder[key] = random.choice([None, "", "x y", 0, -1, 2**63 - 1, 1.5, True, [], {}, "nothing", "{", "list of "])
    else:
        _, source, its_key = random.choice([slot for slot in slots if kind == 2 or slot[0] == name])
        holder[key] = json.loads(json.dumps(source[its_key]))
    return json.dumps(data)


def load_beside_seeds(text):
    return load(FOLDER / "mutant.rules", {FOLDER / "mutant.rules": text})


def try_text(text):
    """The pack, if the text checks. Raises only for a fault in Rulecard."""
    loaded = load_beside_seeds(text)
    assert loaded.pack or loaded.diagnostics
    for diagnostic in loaded.diagnostics:
        assert DiagnosticWriter(loaded.sources).text(diagnostic) and diagnostic.hint, diagnostic
    return loaded.pack


def try_formatting(text, pack):
    try:
        formatted = format_text(text)
    except Unformattable as refusal:
        assert pack is None and refusal.diagnostics[0].code != "cannot-format"
        return
    assert format_text(formatted) == formatted
    if pack and formatted != text:
        assert load_beside_seeds(formatted).pack == pack


def try_json(text):
    with suppress(Mistake):
        checked = check_pack(pack_from_json(text, "pack.json"))
        assert checked.pack or checked.diagnostics
        return checked.pack


def try_pack(pack, random, requests=25):
    """Store, word and play a pack that checks."""
    assert try_json(pack_to_json(pack)) == pack
    assert book_of(pack).title == pack.title
    assert changelog(pack, pack).endswith("no rule differs.\n")
    list(run_examples(pack))
    for name in pack.scripts:
        play_script(pack, name, SeededDice(random.getrandbits(32)))
    game = Game(pack, SeededDice(random.getrandbits(32)))
    choices = [{"op": "roll", "table": name} for name in pack.tables] * 2 + [{"op": "state"}]
    choices += [{"op": "signal", "moment": name} for name in pack.moments]
    choices += [{"op": "next"}] * 4 * bool(pack.sequence)
    for _ in range(requests):
        held = [{"op": "use", "rule": copy.rule} for copy in game.state.copies[:1]]
        reply = game.send(request := random.choice(choices + held))
        for _ in range(30):
            if not reply["ok"] or not reply["question"]:
                break
            reply = game.send({"op": "answer", "value": _answer(reply["question"], random)})
        json.dumps(reply)
        if game.open:
            game.undo()
        elif reply["ok"]:
            for name, value in game.send({"op": "state"})["facts"].items():
                assert name not in pack.facts or _is_of_type(pack, value, pack.facts[name].type), (name, value)
            for field in pack.moments[request["moment"]].fields if reply["data"] else ():
                assert _is_of_type(pack, reply["data"][field.name], field.type), (field.name, reply["data"])


def _answer(question, random):
    if question.get("options"):
        return random.choice(question["options"])["value"]
    default = question.get("default")
    return random.random() < 0.5 if isinstance(default, bool) or question["kind"] == "hold" else default


def _is_of_type(pack, value, kind):
    if value is None or not kind:
        return True
    if t.element_of(kind):
        return isinstance(value, list) and all(_is_of_type(pack, item, t.element_of(kind)) for item in value)
    if kind in pack.scales:
        return value in [each.name for each in pack.scales[kind].values]
    return type(value) in ((int,) if t.is_number(kind) else (bool,) if kind == t.YES_NO else (str, dict))
