"""Time a whole process, with the peak memory of it and its children."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

from ..harness import EvalError

CROSSFOOT = [sys.executable, "-m", "crossfoot.cli"]
NOTEBOOK = [sys.executable, "-P", str(Path(__file__).with_name("notebook.py"))]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def start(command: list[str], folder: Path, cache: Path, **streams: object) -> psutil.Popen:
    """In `folder`, and with none of the user's settings."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith("CROSSFOOT_")}
    variables |= {"CROSSFOOT_CACHE": str(cache), "PYTHONUNBUFFERED": "1"}
    return psutil.Popen(command, cwd=folder, env=variables, **streams)  # pyright: ignore


def measure(command: list[str], folder: Path, cache: Path) -> Cost:
    with TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0
        process = start(command, folder, cache, stdout=subprocess.DEVNULL, stderr=errors)
        while True:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.1)
                break
        seconds = time.perf_counter() - began
        if status:
            errors.seek(0)
            said = errors.read().decode(errors="replace")[-300:]
            raise EvalError(f"{' '.join(command[2:])} exited with {status}: {said}")
    return Cost(seconds, peak / 1e6)
