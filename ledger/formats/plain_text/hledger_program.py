"""Run the `hledger` program, which reads Ledger's journals as well as its own."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from ...source import ReadError

MISSING = (
    "it is a Ledger or hledger journal, and reading it needs the `hledger` program; install it "
    "from https://hledger.org/install.html, or export the journal as CSV"
)
INCLUDE = re.compile(rb"^[!@]?include\s", re.MULTILINE)


def journal_files(path: Path) -> list[Path]:
    """A journal and all that it includes."""
    listed = _run(path, "files").decode().splitlines() if INCLUDE.search(path.read_bytes()) else []
    return list(dict.fromkeys(Path(file).resolve() for file in [path, *listed]))


def transactions_in(path: Path) -> list[dict[str, Any]]:
    printed = _run(path, "print", "--explicit", "--output-format=json")
    return json.loads(printed, object_hook=_without_style)


def _without_style(part: dict[str, Any]) -> dict[str, Any]:
    part.pop("astyle", None)  # a third of the memory
    return part


def _run(path: Path, *arguments: str) -> bytes:
    program = shutil.which("hledger")
    if not program:
        raise ReadError(MISSING)
    # A failed assertion is a finding, so hledger is not to stop at one.
    common = [f"--file=journal:{path.resolve()}", "--ignore-assertions", *_no_settings(program)]
    done = subprocess.run(
        [program, *arguments, *common],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        env=os.environ | {"LC_ALL": "C.UTF-8", "NO_COLOR": "1"},
        check=False,
    )
    if done.returncode:
        raise ReadError(f"hledger rejects it: {_complaint(done.stderr, path)}")
    return done.stdout


@cache
def _no_settings(program: str) -> list[str]:
    """From 1.40, a hledger.conf nearby could filter what is printed."""
    said = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
    version = re.search(r"(\d+)\.(\d+)", said.stdout)
    return ["--no-conf"] if version and (int(version[1]), int(version[2])) >= (1, 40) else []


def _complaint(printed: bytes, path: Path) -> str:
    """hledger's message on one line, without its excerpt of the journal."""
    text = printed.decode(errors="replace").replace(f"{path.resolve().parent}{os.sep}", "")
    lines = [line for line in text.splitlines() if not re.match(r"\s*\d*\s*\||\s|\d{4}-", line)]
    return re.sub(r"^hledger: (Error: )?", "", " ".join(filter(None, lines)))[:300]
