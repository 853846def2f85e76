import click

from rulecard.apps.cli.common import needs_extra


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Changes nothing; some editors always pass it.")
def command() -> None:
    """Serve an editor, on standard input and output.

    The editor starts this command. It shows mistakes as you type, completes and explains names, and formats.

    \b
    Examples:
      rulecard lsp
    """
    needs_extra("lsp", "pygls")
    from rulecard.apps.lsp.server import new_server

    new_server().start_io()
