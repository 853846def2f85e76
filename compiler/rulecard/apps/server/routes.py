"""The routes. They block on the campaign file, so FastAPI runs each in a thread."""

import re
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, Response

from rulecard.api.dice import own_dice, seeded
from rulecard.api.draws import Drawer
from rulecard.apps.server import messages
from rulecard.apps.server.access import Access, Caller
from rulecard.apps.server.bodies import Content, settings
from rulecard.apps.server.openapi import documented
from rulecard.apps.server.responses import respond, send_text
from rulecard.engine.questions import Refusal, whole
from rulecard.game import messages as protocol
from rulecard.game.description import describe
from rulecard.game.journal.entries import seen
from rulecard.game.journal.log import write_log
from rulecard.game.requests import read_request
from rulecard.game.store.campaign import Campaign, Receipt, SavedGame, game_name
from rulecard.game.store.database import StoreError
from rulecard.game.values import unknown_name
from rulecard.model.pack import Pack
from rulecard.version import __version__

MOST_STEPS = 100
LONGEST_KEY = 255
_LOG = "application/x-ndjson"


@dataclass(frozen=True)
class Served:
    """What the routes work on."""

    pack: Pack
    campaign: Campaign
    access: Access
    drawer: Drawer


async def _served(request: Request) -> Served:
    served: Served = request.app.state.served
    return served


Server = Annotated[Served, Depends(_served)]


def _caller(request: Request, server: Server) -> Caller:
    return server.access.caller(request.headers.get("authorization"), server.campaign)


Who = Annotated[Caller, Depends(_caller)]


def _game(name: str, server: Server, caller: Who) -> SavedGame:
    # Checked first, so that a token does not even learn which other games there are.
    if caller.game and game_name(name).casefold() != caller.game.casefold():
        raise Refusal("not-yours", "This token is for another game.")
    game = server.campaign.open(name, server.pack, create=False)
    game.dice = own_dice(game)
    return game


Game = Annotated[SavedGame, Depends(_game)]
router = APIRouter(
    dependencies=[Depends(_caller)],
    default_response_class=Response,
    generate_unique_id_function=lambda route: route.name,
)


@router.get("/", **documented(messages.Index))
def identify(server: Server) -> Response:
    """What is served here."""
    return respond({"rulecard": __version__, "title": server.pack.title, "openapi": "/openapi.json"})


@router.get("/openapi.json", include_in_schema=False)
def describe_routes(request: Request) -> Response:
    return respond(request.app.openapi())


@router.get("/pack", **documented(protocol.Description))
def describe_pack(server: Server) -> Response:
    """The pack's facts, moments, tables, rules, things and players, from which to build an interface."""
    return respond(describe(server.pack))


@router.post("/tables/{table}/roll", **documented(messages.Draw, messages.DrawRequest))
def roll_table(table: str, content: Content, server: Server) -> Response:
    """Roll once, outside any game. Whatever would be asked takes its default."""
    body = settings(content, messages.DrawRequest)
    draw = server.drawer.draw(table, seeded(whole(body.get("seed"))), body.get("facts"))
    return respond(
        {
            "text": str(draw),
            "rows": [asdict(row) for row in draw.rows],
            "effects": [effect.to_json() for effect in draw.effects],
            "assumed": [{"text": each.text, "name": each.name, "value": each.default} for each in draw.assumed],
        }
    )


@router.get("/games", **documented(messages.Games))
def list_games(server: Server, caller: Who) -> Response:
    """Every game in the campaign. It takes the server's token."""
    caller.must_be_owner()
    return respond({"games": [each._asdict() for each in server.campaign.games()]})


@router.put("/games/{name}", **documented(messages.GameReply, messages.GameRequest, fails=(409,)))
def start_game(name: str, content: Content, server: Server, caller: Who) -> Response:
    """Start a game unless it is already there, and show it. It takes the server's token."""
    caller.must_be_owner()
    body = settings(content, messages.GameRequest)
    seed, rolls = whole(body.get("seed")), body.get("dice", "roll") == "roll"
    try:
        game = server.campaign.create(name, server.pack, seeded(seed) if rolls else None, seed)
    except StoreError as error:
        if error.code != "exists":
            raise
        game = server.campaign.open(name, server.pack, create=False)
        if seed not in (None, game.seed) or ("dice" in body and rolls != game.rolls):
            raise Refusal("exists", f"There is already a game called “{game.name}”, with other dice.") from None
    return _reply(game.exchange({"op": "state"}))


@router.get("/games/{name}", **documented(messages.GameReply, fails=(409,)))
def show_game(game: Game, caller: Who) -> Response:
    """The reply to `state`, as the token's holder may see it."""
    return _reply(game.exchange(caller.speaking({"op": "state"})))


@router.post("/games/{name}/requests", **documented(messages.GameReply, protocol.Request, True, fails=(409, 412)))
def send_request(
    game: Game,
    content: Content,
    caller: Who,
    idempotency_key: Annotated[
        str | None,
        Header(min_length=1, max_length=LONGEST_KEY, description="A request sent again with the same key acts once."),
    ] = None,
    if_match: Annotated[
        str | None,
        Header(pattern=r'^(\*|\d{1,18}|(W/)?"\d{1,18}")$', description="Act only if the game is at this revision."),
    ] = None,
) -> Response:
    """Send one request of the protocol. With a player's token, it is that player's."""
    revision = int(found[0]) if (found := re.search(r"\d+", if_match or "")) else None
    return _reply(game.exchange(caller.speaking(read_request(content)), revision, idempotency_key))


@router.get("/games/{name}/history", **documented(messages.History, fails=(409,)))
def show_history(game: Game, caller: Who, since: Annotated[int, Query(ge=0)] = 0) -> Response:
    """What has happened after a revision, as the token's holder may see it. Poll it to follow the other players."""
    last = game.revision
    since = min(since, last)
    steps: list[dict[str, Any]] = [
        {
            "revision": revision,
            "op": entry["request"]["op"],
            "player": entry["request"].get("player", "").lower() or None,
            "effects": seen(entry.get("effects", ()), caller.player),
        }
        for revision, entry in enumerate(islice(game.entries(since), MOST_STEPS), since + 1)
    ]
    return respond({"revision": since + len(steps), "more": since + len(steps) < last, "steps": steps})


@router.get("/games/{name}/log", **documented(_LOG, fails=(409,)))
def download_log(game: Game, caller: Who) -> Response:
    """The whole game as a saved log, with its seed and every secret. Not for a player's token."""
    caller.must_be_game_master()
    return send_text(write_log(game, game.name), _LOG)


@router.post("/games/{name}/tokens", **documented(messages.Token, messages.TokenRequest, fails=(409,)))
def issue_token(game: Game, content: Content, server: Server, caller: Who) -> Response:
    """Make a token for the game, or for one player in it, in place of any earlier one. Not for a player's token."""
    caller.must_be_game_master()
    player, players = settings(content, messages.TokenRequest).get("player"), game.pack.player_names
    if player is not None and (player := player.lower()) not in players:
        raise unknown_name("player", player, players)
    return respond({"token": server.campaign.new_token(game.name, player or ""), "game": game.name, "player": player})


def _reply(receipt: Receipt) -> Response:
    headers = {"Idempotent-Replayed": "true"} if receipt.repeated else {}
    return respond(receipt.reply | {"revision": receipt.revision}, headers=headers)
