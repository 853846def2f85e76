import json
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from rulecard.cli.common import load_or_exit, pack_argument
from rulecard.engine.game import Game
from rulecard.engine.seeded import SeededDice
from rulecard.model import limits


@click.command("run")
@pack_argument
@click.option("--seed", type=int, help="Roll the dice from this seed. Without it, every die is asked for.")
def command(pack_name: str, seed: int | None) -> None:
    """Run a pack for another program: one JSON object a line in, one out.

    \b
    Example:
      echo '{"op": "roll", "table": "events"}' | rulecard run tft --seed 7
    """
    pack, _ = load_or_exit(pack_name)
    game = Game(pack, None if seed is None else SeededDice(seed))
    for line in request_lines(sys.stdin.buffer):
        print(json.dumps(game.send_line(line)), flush=True)


def request_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Lines that are not blank. Of one that is past the limit, only enough is kept to show that it is."""
    while line := stream.readline(limits.REQUEST_BYTES + 2):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(limits.REQUEST_BYTES)
        if line.strip() or len(line) > limits.REQUEST_BYTES:
            yield line.rstrip(b"\r\n")
