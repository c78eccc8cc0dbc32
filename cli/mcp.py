"""`crossfoot mcp`."""

from pathlib import Path
from typing import Any

import click

from . import options


@click.command()
@options.files
@options.reading
@options.checking
@click.option("--out", metavar="DIR", help="An audit's folder, whose decisions are shown.")
def mcp(files: tuple[Path, ...], **flags: Any) -> None:
    """Serve the findings, tools and SQL to an assistant, over MCP on standard input and output."""
    from ..api import Session
    from ..api.mcp_server import serve

    # A client starts its servers in any folder, where there may be no right to make one.
    usual = options.REPORT_FOLDER if options.REPORT_FOLDER.is_dir() else None
    settings = options.settings_from(flags | {"no_model": True}, usual)
    with Session(files, settings) as session:
        click.echo("Rows that the assistant looks up go to it, and so to its provider.", err=True)
        serve(session)
