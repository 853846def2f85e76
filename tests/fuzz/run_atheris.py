"""Coverage-guided fuzzing, outside CI. It needs `pip install atheris`.

    python tests/fuzz/run_atheris.py text -max_total_time=600
    python tests/fuzz/run_atheris.py json -max_total_time=600

The other flags are libFuzzer's. An input that fails is saved here as crash-…; give its name to repeat it.
"""

import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rulecard"]):
    import harness

    from rulecard.language.decoding import decode
    from rulecard.language.syntax import parser  # noqa: F401  (it is otherwise imported too late to be instrumented)
    from rulecard.model.diagnostics import Mistake
    from rulecard.model.stored import pack_to_json


def run(data):
    try:
        text = decode(data, "input")
    except Mistake:
        return
    pack = harness.try_json(text) if TARGET == "json" else harness.try_text(text)
    if TARGET == "text":
        harness.try_formatting(text, pack)
    if pack:
        harness.try_pack(pack, random.Random(0), requests=8)


def mutate(data, most, seed):
    """Half the time by bytes, and half by words or values, which gets further."""
    if seed % 2:
        with suppress(ValueError, IndexError, TypeError, RecursionError):
            mutated = harness.mutated_json if TARGET == "json" else harness.mutated_text
            return mutated(data.decode(), random.Random(seed)).encode()[:most]
    return atheris.Mutate(data, most)


def starting_inputs():
    from rulecard.language.explanations import explanations

    texts = [*harness.SEEDS, *(each.right.text for each in explanations().values())]
    if TARGET == "json":
        return [pack_to_json(pack) for pack in map(harness.try_text, texts) if pack]
    return texts + [block for seed in harness.SEEDS for block in seed.split("\n\n")]


if __name__ == "__main__":
    if sys.argv[1:2] not in (["text"], ["json"]):
        sys.exit(__doc__)
    TARGET, arguments = sys.argv[1], sys.argv[2:]
    with tempfile.TemporaryDirectory() as corpus:
        for number, text in enumerate(starting_inputs()):
            Path(corpus, str(number)).write_text(text, encoding="utf-8")
        is_repeat = any(not each.startswith("-") for each in arguments)
        atheris.Setup([sys.argv[0], "-timeout=60", *arguments, *[corpus] * (not is_repeat)], run, custom_mutator=mutate)
        atheris.Fuzz()
