"""The command that puts the findings in a browser."""

from functools import partial
from typing import Annotated

import typer

from recon.cli.app import ConfigFile, app, configuration
from recon.cli.output import say


@app.command()
def serve(
    config: ConfigFile = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8765,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="The address that people type, if it is another.")
    ] = None,
    user_header: Annotated[
        str | None, typer.Option(metavar="NAME", help="The header in which a proxy names the person. No token then.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None, typer.Option(metavar="ADDRESS", help="Who may send that header. Default: loopback.")
    ] = None,
) -> None:
    """Show the report live in a browser, with buttons for the decisions. It never resends."""
    from recon.web import server

    access = server.access_for(host, url, user_header, trusted_proxy or [])
    server.serve(partial(configuration, config), access, port, say)
