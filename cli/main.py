"""The `crossfoot` command. Commands import the library only once they run, to keep help quick."""

import click

from .audit import audit
from .demo import demo
from .errors import PlainErrors
from .evaluate import evaluate
from .inspect import inspect
from .sql import sql


@click.group(
    cls=PlainErrors,
    commands=[audit, demo, evaluate, inspect, sql],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="crossfoot")
def main() -> None:
    """Audit the export you already have, and get a short ranked list of findings."""
