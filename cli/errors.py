"""Exit statuses, and one-line errors in place of tracebacks."""

import os
from enum import IntEnum

import click


class Status(IntEnum):
    COMPLETE = 0
    COULD_NOT_RUN = 1
    WRONG_USAGE = 2
    INCOMPLETE = 3
    FAILED_ON = 4
    INTERRUPTED = 130


class PlainErrors(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            ctx.exit(Status.INTERRUPTED)
        except Exception as error:
            if os.environ.get("CROSSFOOT_DEBUG"):
                raise
            from ..api import SettingsError

            click.echo(f"Error: {one_line(error)}", err=True)
            wrong_usage = isinstance(error, SettingsError)
            ctx.exit(Status.WRONG_USAGE if wrong_usage else Status.COULD_NOT_RUN)


def one_line(error: Exception) -> str:
    from ..report.terminal import inert

    text = " ".join(str(error).split())
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif not type(error).__module__.startswith("crossfoot."):
        text = f"{type(error).__name__}: {text} (CROSSFOOT_DEBUG=1 shows the traceback)"
    return inert(text)
