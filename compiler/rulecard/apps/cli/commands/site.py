from contextlib import suppress
from pathlib import Path
from typing import get_args

import click

from rulecard.apps.cli.common import count, load_or_exit, needs_extra, pack_argument, say
from rulecard.language.diagnostics import plain
from rulecard.publish.print.settings import Paper, PrintError, Settings


@click.command("site")
@pack_argument
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write.",
)
@click.option("--paper", type=click.Choice(get_args(Paper), case_sensitive=False), default="letter", help="[letter]")
@click.option(
    "--assets",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="A folder with the npm packages of Pyodide and the editor, for a site that needs no other host.",
)
@click.option("--force", is_flag=True, help="Replace files in the way that an earlier build did not write.")
@click.option("--preview", is_flag=True, help="Show the site on this computer, until Ctrl-C. -o is then optional.")
@click.option("--port", type=click.IntRange(0, 65535), default=8642, metavar="N", help="The preview's port. [8642]")
def command(
    pack_name: str, folder: Path | None, paper: Paper, assets: Path | None, force: bool, preview: bool, port: int
) -> None:
    """Build a web site on which a group can read, print, play and change the rules.

    It is one folder of static files, for any web host. Other files in the folder are left alone.

    \b
    Examples:
      rulecard site tft -o public
      rulecard site house.rules --preview
      rulecard site house.rules -o public --paper a4 --assets vendor
    """
    if not folder and not preview:
        raise click.UsageError("Give a folder to write to with -o, or add --preview.")
    needs_extra("site", "mkdocs")
    from rulecard.publish.site.build import rulebook, site_files
    from rulecard.publish.site.errors import SiteError
    from rulecard.publish.site.folder import write_site
    from rulecard.publish.site.preview import Preview
    from rulecard.publish.site.runtime import runtime_files

    pack, loaded = load_or_exit(pack_name, warnings=True)
    try:
        runtime = runtime_files(assets)
        book = rulebook(pack_name, pack, loaded.sources, Settings(paper=paper))
        files = site_files(book, pack, runtime)
        if folder:
            write_site(folder, files, force)
        server = Preview(files, port) if preview else None
    except (SiteError, PrintError) as error:
        raise click.ClickException(plain(str(error))) from None
    for warning in book.warnings:
        say(f"warning: {warning}", err=True)
    if folder:
        advice = "" if server else " Copy the folder to a web host. To try it here first, add --preview."
        say(f"Wrote a site of {count(len(book.pages), 'page')} to {folder}.{advice}")
    if server:
        with server, suppress(KeyboardInterrupt):
            say(f"Open {server.address} in a browser on this computer. Ctrl-C stops the preview.")
            server.serve_forever()
