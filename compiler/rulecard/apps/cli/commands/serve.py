import os
import re
from pathlib import Path

import click

from rulecard.apps.cli.campaigns import opened
from rulecard.apps.cli.common import load_or_exit, needs_extra, pack_argument, say

SHORTEST_TOKEN = 16
_NEW_TOKEN = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


@click.command("serve")
@pack_argument
@click.option(
    "--campaign",
    "path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file that keeps the games. It is made if it is not there.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port.")
@click.option(
    "--token",
    envvar="RULECARD_TOKEN",
    show_envvar=True,
    help="The server's own token, which opens everything. With one, every request must bear a token.",
)
@click.option("--allow-host", "hosts", multiple=True, metavar="NAME", help="Answer to this name, behind a proxy.")
@click.option("--allow-origin", "origins", multiple=True, metavar="URL", help="Take requests from this site's pages.")
def command(
    pack_name: str,
    path: Path,
    host: str,
    port: int,
    token: str | None,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
) -> None:
    """Serve a pack's games over HTTP, for a chat bot or a web site.

    The routes are described at /openapi.json. Ctrl+C stops the server.

    \b
    Examples:
      rulecard serve tft --campaign group.db
      RULECARD_TOKEN=… rulecard serve troopers --campaign club.db --host 0.0.0.0
    """
    needs_extra("serve", "fastapi", "uvicorn")
    from rulecard.apps.server.access import Access, is_loopback
    from rulecard.apps.server.app import create_app
    from rulecard.apps.server.listening import listen, serve, url_of

    openings = {"--host": not is_loopback(host), "--allow-host": hosts, "--allow-origin": origins}
    _check_token(token, next((option for option, given in openings.items() if given), ""))
    access = Access(
        token or "", not is_loopback(host) and not hosts, tuple(map(_host, hosts)), tuple(map(_origin, origins))
    )
    pack, _ = load_or_exit(pack_name)
    try:
        listener = listen(host, port)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "that is not an address of this machine"
        raise click.ClickException(f"Can't listen on {host}, port {port}: {reason}. See --host and --port.") from None
    with listener, opened(path, create=True) as campaign:
        app = create_app(pack, campaign, access)
        say(f"Serving {pack.title} at {url_of(listener)}")
        serve(app, listener)


def _check_token(token: str | None, opened_by: str) -> None:
    if token is None and opened_by:
        raise click.UsageError(
            f"With this {opened_by}, others can reach the server, so it needs a token in RULECARD_TOKEN or --token.\n"
            + _NEW_TOKEN
        )
    if token is not None and not re.fullmatch(f"[!-~]{{{SHORTEST_TOKEN},}}", token):
        raise click.UsageError(
            f"The token must be at least {SHORTEST_TOKEN} ASCII characters, with no spaces.\n{_NEW_TOKEN}"
        )


def _host(text: str) -> str:
    if not (found := re.fullmatch(r"([a-z0-9_.-]+)(:\d+)?", text.lower())):
        raise click.BadParameter("Give a name alone, such as games.example.org.", param_hint="--allow-host")
    return found[1]


def _origin(text: str) -> str:
    """An origin as a browser writes it: in lower case, with no path and no default port."""
    if not (found := re.fullmatch(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d+)?/?", text.lower())):
        raise click.BadParameter("Give a site with no path, such as https://example.org.", param_hint="--allow-origin")
    scheme, name, port = found.groups("")
    return f"{scheme}://{name}{'' if (scheme, port) in (('http', ':80'), ('https', ':443')) else port}"
