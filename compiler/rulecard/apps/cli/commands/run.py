import json
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from rulecard.apps.cli.campaigns import campaign_option, game_option, opened
from rulecard.apps.cli.common import load_or_exit, pack_argument
from rulecard.engine.seeded import SeededDice
from rulecard.game.journal.journal import Journal
from rulecard.model import limits


@click.command("run")
@pack_argument
@click.option("--seed", type=int, help="Roll the dice from this seed. Without it, every die is asked for.")
@campaign_option("Keep the game in this file. Without it, nothing is saved.")
@game_option
@click.option("--brief", is_flag=True, help="Leave spent rules out of every reply, for a long game.")
def command(pack_name: str, seed: int | None, campaign_path: Path | None, game_name: str | None, brief: bool) -> None:
    """Run a pack for another program: one JSON object a line in, one out.

    With --campaign, each request is on the disk before it is answered, and a game goes on where it stopped.

    \b
    Examples:
      echo '{"op": "roll", "table": "events"}' | rulecard run tft --seed 7
      rulecard run tft --campaign group.db --game "Lucky Penny"
    """
    if game_name is not None and not campaign_path:
        raise click.UsageError("--game names a game in a campaign file. Give --campaign FILE too.")
    pack, _ = load_or_exit(pack_name)
    dice = None if seed is None else SeededDice(seed)
    if not campaign_path:
        game = Journal(pack, dice, secrets.randbits(64))
        for line in request_lines(sys.stdin.buffer):
            print(json.dumps(game.send_line(line, brief)), flush=True)
        return
    from rulecard.game.store.database import StoreError

    with opened(campaign_path, create=True) as campaign:
        game, failure = campaign.open(pack.name if game_name is None else game_name, pack, dice), None
        for line in request_lines(sys.stdin.buffer):
            try:
                reply = game.send_line(line, brief)
            except StoreError as error:
                # The client may try again once there is room, or the lock is gone.
                reply, failure = {"ok": False, "error": {"code": "not-saved", "message": str(error)}}, error
            print(json.dumps(reply), flush=True)
        if failure:
            raise failure


def request_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Lines that are not blank. Of one that is past the limit, only enough is kept to show that it is."""
    while line := stream.readline(limits.REQUEST_BYTES + 2):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(limits.REQUEST_BYTES)
        if line.strip() or len(line) > limits.REQUEST_BYTES:
            yield line.rstrip(b"\r\n")
