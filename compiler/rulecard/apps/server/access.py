"""Who may reach the server, and what each token opens."""

import hmac
import ipaddress
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rulecard.engine.questions import Refusal
from rulecard.game.store.campaign import Campaign

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d*)?")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


def is_loopback(host: str) -> bool:
    """Whether a host is this machine.

    Judged by its spelling alone: whoever controls another name can point it anywhere.
    """
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Caller:
    """Who sent a request. With no `game`, the server's owner; with no `player`, a game master."""

    game: str = ""
    player: str = ""

    def must_be_owner(self) -> None:
        if self.game:
            raise Refusal("not-yours", "This needs the server's own token.")

    def must_be_game_master(self) -> None:
        if self.player:
            raise Refusal("not-yours", "Only the game master can do this.")

    def speaking(self, request: Any) -> Any:
        """A player's request is theirs, whether it says so or not."""
        if not self.player or not isinstance(request, dict):
            return request
        named = request.get("player")
        if named is not None and not (isinstance(named, str) and named.lower() == self.player):
            raise Refusal("not-yours", f"This token is for the player `{self.player}` alone.")
        return request | {"player": self.player}


@dataclass(frozen=True)
class Access:
    """Who may use the server.

    Without a `token`, a request that bears none is the owner's, so only this machine's programs may get through.
    """

    token: str = ""
    any_host: bool = False
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()

    def check_sender(self, headers: Mapping[str, str]) -> None:
        """Keeps out web pages, which can send to loopback, or point a name of their own at it."""
        host = headers.get("host", "").lower()
        name = (found[1] or found[2]) if (found := _HOST.fullmatch(host)) else ""
        if not (self.any_host or is_loopback(name) or name in self.hosts):
            raise Refusal("foreign-host", "This server does not answer to that host name. See --allow-host.")
        if not self.token and any(each in headers for each in _PROXY_HEADERS):
            raise Refusal("foreign-host", "This request came through a proxy, so the server needs a token of its own.")
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", *self.origins):
            raise Refusal("foreign-origin", "This server takes no requests from that web page. See --allow-origin.")

    def caller(self, authorization: str | None, campaign: Campaign) -> Caller:
        if authorization is None and not self.token:
            return Caller()
        scheme, _, token = (authorization or "").partition(" ")
        if scheme.lower() != "bearer" or not (token := token.strip()):
            raise Refusal("bad-token", "Send a token in the header `Authorization: Bearer TOKEN`.")
        if hmac.compare_digest(token.encode(), self.token.encode()):
            return Caller()
        if not (holder := campaign.holder(token)):
            raise Refusal("bad-token", "This token is not known here. It may have been replaced.")
        return Caller(holder.game, holder.player)
