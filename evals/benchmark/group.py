"""A group audited by entity: on this machine, and on Dask workers that stand in for others."""

import json
import os
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from . import books
from .commands import Bench, Line
from .process import CROSSFOOT, measure, start

ENTITIES = 8
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def by_entity(bench: Bench) -> Iterator[Line]:
    yield [f"{ENTITIES} entities, {bench.rows:,} payments", "seconds", "MB, workers apart"]
    path = books.write_payments(bench.fresh() / "group.csv", bench.rows, ENTITIES)
    command, folder = [*CROSSFOOT, "audit", str(path), "--each", "entity"], bench.fresh()
    for name in ("on this machine", "the same again"):
        cost = measure(command, folder, bench.fresh())
        yield [name, cost.seconds, round(cost.megabytes)]
    for workers in (1, 2, 4, 8) if find_spec("distributed") else ():
        if workers <= (os.cpu_count() or 1):
            with _cluster(bench, workers) as address:
                cost = measure([*command, "--cluster", address], bench.fresh(), bench.fresh())
            yield [f"workers of one core: {workers}", cost.seconds, round(cost.megabytes)]


@contextmanager
def _cluster(bench: Bench, workers: int) -> Generator[str]:
    from distributed import Client

    folder = bench.fresh()
    file = folder / "scheduler.json"
    commands = [["scheduler", "--port", "0"], *[["worker", "--no-nanny", "--nthreads=1"]] * workers]
    processes = [
        start(
            [sys.executable, "-m", "dask", *command, *LOCAL, "--scheduler-file", str(file)],
            folder,
            bench.fresh(),
            stderr=subprocess.DEVNULL,
        )
        for command in commands
    ]
    try:
        for core, worker in enumerate(processes[1:]):
            if hasattr(worker, "cpu_affinity"):  # macOS has none
                worker.cpu_affinity([worker.cpu_affinity()[core]])
        with Client(scheduler_file=str(file), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)
        yield json.loads(file.read_bytes())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()
