"""Whole commands from a cold start, as users run them."""

import csv
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp

from ...ledger import read
from ..books.company import write_company
from ..books.contracts import USUAL_CLAUSES, write_contract
from ..books.engagement.large import write_large
from . import books
from .process import CROSSFOOT, NOTEBOOK, Cost, measure, start

Line = list[object]
CONTRACTS = 100
CHAT_COMMANDS = (
    "/sql SELECT party, sum(spend) FROM lines GROUP BY 1 ORDER BY 2 DESC LIMIT 5",
    "/history line=2",
    "/duplicates",
    "/findings",
    "/report",
)


@dataclass(frozen=True)
class Bench:
    scratch: Path
    rows: int  # of a large book
    own_book: Path | None
    to_tile: Sequence[Path] = ()

    def fresh(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def audit(self, *paths: Path, cache: Path | None = None, flags: Sequence[str] = ()) -> Cost:
        command = [*CROSSFOOT, "audit", *(str(path.resolve()) for path in paths), *flags]
        return measure(command, self.fresh(), cache or self.fresh())

    def payments(self, size: int, suffix: str = ".csv") -> Path:
        path = self.scratch / f"payments-{size}{suffix}"
        return path if path.exists() else books.write_payments(path, size)

    def tiled(self, path: Path, size: int) -> Path:
        with read([path]) as book:
            return books.write_tiled(book, self.fresh() / "tiled.csv", size)

    def company(self, size: int) -> Path:
        path = self.scratch / f"company-{size}.csv"
        if not path.exists():
            write_company(path, seed=7, size=size)
        return path


def beside_notebook(bench: Bench) -> Iterator[Line]:
    yield ["book", "crossfoot s", "notebook s", "times faster", "crossfoot MB", "notebook MB"]
    named = {f"{size:,} payments": bench.payments(size) for size in (100, 30_000, bench.rows)}
    for path in bench.to_tile:
        tiled = bench.tiled(path, bench.rows)
        named |= {path.name: path, f"{path.name}, tiled to {bench.rows:,}": tiled}
    if bench.own_book:
        named[bench.own_book.name] = bench.own_book
    for name, path in named.items():
        with read([path]) as book:
            clean = books.write_clean(book, bench.fresh() / "clean.csv")
        ours = bench.audit(path)
        theirs = measure([*NOTEBOOK, str(clean), "results"], bench.fresh(), bench.fresh())
        seconds = (ours.seconds, theirs.seconds, theirs.seconds / ours.seconds)
        yield [name, *seconds, round(ours.megabytes), round(theirs.megabytes)]


def month_added(bench: Bench) -> Iterator[Line]:
    yield ["run", "seconds"]
    files = sorted(bench.own_book.glob("*")) if bench.own_book else []
    if len(files) > 1:
        cache = bench.fresh()
        yield ["all files but the last, cold", bench.audit(*files[:-1], cache=cache).seconds]
        yield ["with the last file added", bench.audit(*files, cache=cache).seconds]
        yield ["the same again", bench.audit(*files, cache=cache).seconds]


def tables_and_documents(bench: Bench) -> Iterator[Line]:
    """Purchases with memos, compared by spelling so that the embedding model hides nothing."""
    sizes = (30_000, bench.rows)
    yield ["the payments", *(f"seconds, {size:,} rows" for size in sizes)]
    lines: list[Line] = [["alone"], ["with vendors and staff"], [f"with {CONTRACTS} contracts"]]
    for size in sizes:
        folder, flags = bench.fresh(), ["--embedding-model", "spelling"]
        write_large(folder, size, vendors=size // 10, staff=size // 20)
        payments, contracts = folder / "payments.csv", _contracts(bench.fresh(), folder)
        costs = [bench.audit(path, flags=flags) for path in (payments, folder)]
        costs.append(bench.audit(payments, flags=[*flags, "--documents", str(contracts)]))
        for line, cost in zip(lines, costs, strict=True):
            line.append(cost.seconds)
    yield from lines


def _contracts(folder: Path, client: Path) -> Path:
    with (client / "vendors.csv").open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(islice(csv.DictReader(file), CONTRACTS)):
            write_contract(folder / f"agreement-{number}.md", row["vendor"], USUAL_CLAUSES)
    return folder


def ten_times_larger(bench: Bench) -> Iterator[Line]:
    """Of the first book to tile, or else of generated payments."""
    yield ["payments", "seconds", "MB"]
    for size in (bench.rows, 10 * bench.rows):
        path = bench.tiled(bench.to_tile[0], size) if bench.to_tile else bench.payments(size)
        cost = bench.audit(path)
        yield [f"{size:,}", cost.seconds, round(cost.megabytes)]


def awkward_shapes(bench: Bench) -> Iterator[Line]:
    yield ["shape", "rows", "seconds", "seconds for a quarter of the rows"]
    for name, (size, select) in books.AWKWARD.items():
        size = min(size, bench.rows)
        paths = [books.write_rows(bench.fresh() / "b.csv", select, n) for n in (size, size // 4)]
        yield [name, f"{size:,}", *(bench.audit(path).seconds for path in paths)]


def start_up_and_chat(bench: Bench) -> Iterator[Line]:
    sizes = (30_000, bench.rows)
    yield ["step", *(f"seconds, {size:,} rows" for size in sizes)]
    yield ["--help", measure([*CROSSFOOT, "--help"], bench.fresh(), bench.fresh()).seconds, ""]
    steps = ["chat prompt", *(command.split()[0] for command in CHAT_COMMANDS)]
    timings = [list(_chat_seconds(bench, bench.payments(size))) for size in sizes]
    for line in zip(steps, *timings, strict=True):
        yield list(line)


def _chat_seconds(bench: Bench, path: Path) -> Iterator[float]:
    """A piped chat echoes each line as it takes it up, which marks the end of the one before."""
    began, pipe = time.perf_counter(), subprocess.PIPE
    command = [*CROSSFOOT, "chat", str(path)]
    with start(command, bench.fresh(), bench.fresh(), stdin=pipe, stdout=pipe) as chat:
        chat.stdin.write("\n".join([*CHAT_COMMANDS, "/quit\n"]).encode())
        chat.stdin.close()
        for line in chat.stdout:
            if line.startswith(b"crossfoot>"):
                yield (now := time.perf_counter()) - began
                began = now
