"""The `crossfoot` command. Commands import the library only once they run, to keep help quick."""

import atexit
import gc
import io
import os
import signal
import sys

import click

from .audit import audit
from .benchmark import benchmark
from .chat import chat
from .demo import demo
from .doctor import doctor
from .errors import PlainErrors
from .evaluate import evaluate
from .fit import fit
from .inspect import inspect
from .mcp import mcp
from .review import review
from .rules import draft_rules, example_rules
from .sample import sample
from .sql import sql
from .train import train
from .train_scams import train_scams


def _exit_cleanly(number: int, _frame: object) -> None:
    sys.exit(128 + number)


@click.group(
    cls=PlainErrors,
    commands=[
        audit,
        benchmark,
        chat,
        demo,
        doctor,
        evaluate,
        fit,
        inspect,
        mcp,
        draft_rules,
        example_rules,
        review,
        sample,
        sql,
        train,
        train_scams,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="crossfoot")
def main() -> None:
    """Audit the export you already have, and get a short ranked list of findings."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # its encoding may lack a ledger's characters
            stream.reconfigure(errors="replace")
    # Left to the default, these would leave the temporary copy of the ledger behind.
    signal.signal(signal.SIGTERM, _exit_cleanly)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _exit_cleanly)
    # Imports make a million long-lived objects, and searching them for cycles costs seconds.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Checks already run side by side, and on small matrices further threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A query's thread needs the interpreter for an instant at a time, and must not queue for it.
    sys.setswitchinterval(0.0005)
