"""Plays a script many times, in batches that any executor can run."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from functools import lru_cache
from typing import NamedTuple

from rulecard.analysis.measures import Measurer
from rulecard.analysis.tally import Counts, Tally
from rulecard.engine.scripts import play_script
from rulecard.engine.seeded import SeededDice
from rulecard.engine.step import Refused
from rulecard.game.narration import Narrator
from rulecard.language.check.compile import check_pack
from rulecard.model.diagnostics import suggest
from rulecard.model.pack import Pack
from rulecard.model.stored import pack_from_json, pack_to_json
from rulecard.version import __version__

_FIRST_BATCH, _LARGEST_BATCH = 20, 500
_BATCHES_AHEAD = 3  # for each worker


class SimulationError(Exception):
    """A simulation that can't be started or finished. The message is for the user."""


class Workers(NamedTuple):
    """An executor, and how many batches it plays at once."""

    executor: Executor
    size: int


class _Job(NamedTuple):
    """All that a worker on another machine needs."""

    version: str
    packs: tuple[str, ...]
    script: str
    seed: int


def script_named(packs: Sequence[Pack], name: str | None) -> str:
    """The name of a script that all these packs have: with none given, the first. Raises `SimulationError`."""
    chosen = (name or next(iter(packs[0].scripts), "")).lower()
    for pack in packs:
        if chosen not in pack.scripts:
            table = next(iter(pack.tables), "TABLE")
            example = f'script trial "Three draws"\n  for each turn in numbers(1, 3): roll {table}'
            hint = suggest(chosen, pack.scripts) if pack.scripts else f"A script says what one run does:\n\n{example}"
            wanted = f"script `{chosen}`" if chosen else "script"
            raise SimulationError(f"{pack.title} has no {wanted}. {hint}")
    return chosen


def dice_for(seed: int, run: int) -> SeededDice:
    """The dice of one run. Their seed is hashed, so that neighbouring seeds share no runs."""
    return SeededDice(int.from_bytes(hashlib.blake2b(f"{seed} {run}".encode(), digest_size=8).digest()))


def simulate(
    packs: Sequence[Pack],
    script: str,
    runs: int,
    seed: int,
    workers: Workers | None = None,
    progress: Callable[[int], object] = lambda _: None,
) -> Tally:
    """The tally of many runs of a script.

    One pack, or two on the same dice. With no `workers`, in this process. `progress` gets the runs done so far.
    """
    if workers:
        parts = _shared_out(_Job(__version__, tuple(map(pack_to_json, packs)), script, seed), runs, workers)
    else:
        measurers = [Measurer(pack) for pack in packs]
        parts = (_play(measurers, script, seed, batch) for batch in _batches(runs, 1))
    tally = Tally()
    for part in parts:
        tally.merge(part)
        progress(tally.runs)
    return tally


def _batches(runs: int, workers: int) -> Iterator[range]:
    """The runs in batches.

    Small at first, so that progress shows at once, and at the end, so that the workers finish together.
    """
    first = 0
    while first < runs:
        share = (runs - first) // (2 * workers) if workers > 1 else runs
        size = max(_FIRST_BATCH, min(_LARGEST_BATCH, first // workers, share))
        yield range(first, min(first + size, runs))
        first += size


def _shared_out(job: _Job, runs: int, workers: Workers) -> Iterator[Tally]:
    """The tally of each batch, from the workers.

    In order, so the first run to fail is the one reported. Only a few batches exist at any time.
    """
    waiting: deque[Future[Tally]] = deque()
    try:
        for batch in _batches(runs, workers.size):
            waiting.append(workers.executor.submit(_work, job, batch))
            if len(waiting) >= workers.size * _BATCHES_AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _work(job: _Job, batch: range) -> Tally:
    if job.version != __version__:
        raise SimulationError(f"A worker has Rulecard {__version__}, and this is {job.version}. They must be the same.")
    return _play([Measurer(_unpacked(text)) for text in job.packs], job.script, job.seed, batch)


@lru_cache(maxsize=2)
def _unpacked(text: str) -> Pack:
    pack = check_pack(pack_from_json(text, "pack.json")).pack
    assert pack
    return pack


def _play(measurers: Sequence[Measurer], script: str, seed: int, batch: range) -> Tally:
    tally = Tally()
    runs: list[list[Counts]] = []
    for run in batch:
        dice = dice_for(seed, run)
        runs.append(sides := [])
        for measurer in measurers:
            pack = measurer.pack
            if isinstance(outcome := play_script(pack, script, dice), Refused):
                # Again with words, which the reason for a refusal may need.
                reason = getattr(Narrator(pack).outcome(play_script(pack, script, dice, narrate=True)), "message", "")
                raise SimulationError(f"In run {run + 1:,} of seed {seed}, {pack.title} refused the script. {reason}")
            sides.append(measurer.measure(outcome))
    tally.add(runs)
    return tally
