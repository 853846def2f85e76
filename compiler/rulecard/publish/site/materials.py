"""What the Play page and the playground are given of one pack.

Python's share is pickled, checked and parsed already, because a phone would take seconds over either. The pickles are
read only by the copy of Rulecard that is built into the same site.
"""

import json
import pickle
from itertools import count
from typing import Any

from rulecard.game.journal.log import checked_pack
from rulecard.language.shelf import Shelf
from rulecard.model.pack import Pack
from rulecard.model.stored import pack_to_json
from rulecard.publish.site.highlighting import keywords
from rulecard.publish.site.pages import Pages
from rulecard.publish.starters import first_change, new_overlay, new_pack

_PROTOCOL = 5  # the browser's Python may be older than this one


def materials(pack: Pack, shelf: Shelf, pages: Pages) -> dict[str, bytes]:
    unused = checked_pack(pack_to_json(pack))  # `pack` has been played, and holds compiled code
    playground = {
        **_beginnings(pack, shelf),
        "files": shelf.own_names,
        "keywords": keywords(),
        "changes": pages.changes_by_anchor(),
        "meanings": pages.meanings(),
    }
    return {
        "play.bin": pickle.dumps((unused, shelf.texts), _PROTOCOL),
        "workshop.bin": pickle.dumps(shelf.parsed(), _PROTOCOL),
        "playground.json": json.dumps(playground).encode(),
    }


def _beginnings(pack: Pack, shelf: Shelf) -> dict[str, Any]:
    """`starter` is a newcomer's first text, and `heading` the least that an overlay needs."""
    if not shelf.packs:
        return {"starter": new_pack("my_rules"), "heading": "", "extends": ""}
    # The site may be built from an earlier download, whose name the next one must not take.
    tries = ("my_house_rules" if number == 1 else f"my_house_rules_{number}" for number in count(1))
    name, extends = next(each for each in tries if each not in shelf.own_names), shelf.packs[0]["called"]
    starter = new_overlay(name, pack, extends, first_change(pack, extends, shelf.load))
    heading = next(line for line in starter.splitlines() if line.startswith("pack "))
    return {"starter": starter, "heading": f"{heading}\n", "extends": extends}
