"""Results go to standard output; progress and notices go to standard error."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console
from rich.status import Status
from rich.table import Column, Table
from rich.text import Text

from ..report.terminal import inert


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(document: str) -> None:
    """As UTF-8, whatever the terminal's encoding."""
    click.echo(document.encode())


def print_facts(facts: Sequence[tuple[str, str]]) -> None:
    grid = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    for name, fact in facts:
        grid.add_row(name, Text(inert(fact)))
    console().print(grid)


class _Notices(logging.Handler):
    def __init__(self, screen: Console) -> None:
        super().__init__(logging.WARNING)
        self.screen = screen

    def emit(self, record: logging.LogRecord) -> None:
        self.screen.print(inert(record.getMessage()), style="yellow", soft_wrap=True)


class _LongSteps(logging.Handler):
    """Progress within a tool: on the spinner or, where there is none, a line now and then."""

    def __init__(self, screen: Console, status: Status) -> None:
        super().__init__()
        self.screen, self.status, self.due = screen, status, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        self.status.update(Text(inert(record.getMessage())))
        if not self.screen.is_terminal and record.created >= self.due:
            self.screen.print(inert(record.getMessage()))
            self.due = record.created + 30


@contextmanager
def notices_on(screen: Console) -> Generator[None]:
    logger, notices = logging.getLogger("crossfoot"), _Notices(screen)
    logger.addHandler(notices)
    try:
        yield
    finally:
        logger.removeHandler(notices)


@contextmanager
def working(screen: Console | None = None) -> Generator[Callable[[str], None]]:
    """Show a spinner and the library's notices. Yields the function that names the current step."""
    screen = screen or console(stderr=True)
    with notices_on(screen), screen.status("Starting") as status:
        logger, steps = logging.getLogger("crossfoot.progress"), _LongSteps(screen, status)
        logger.setLevel(logging.INFO)
        logger.addHandler(steps)
        try:
            yield lambda step: status.update(Text(inert(step)))
        finally:
            logger.removeHandler(steps)
