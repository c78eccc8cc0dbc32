"""Run the benchmark's parts in turn, and save their tables."""

import os
import platform
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...findings import Table
from ..results import markdown
from . import commands, group, parts, servers
from .commands import Bench

PARTS = {
    "notebook": commands.beside_notebook,
    "rerun": commands.month_added,
    "chat": commands.start_up_and_chat,
    "servers": servers.review_and_mcp,
    "tables": commands.tables_and_documents,
    "group": group.by_entity,
    "awkward": commands.awkward_shapes,
    "readers": parts.readers,
    "tools": parts.tools_and_reports,
    "scale": commands.ten_times_larger,
}


def run_benchmark(
    names: Sequence[str],
    rows: int,
    own_book: Path | None,
    to_tile: Sequence[Path],
    folder: Path,
    progress: Callable[[str], None],
) -> Iterator[Table]:
    """Yields each table as it is finished, by when `benchmark.md` holds it too."""
    folder.mkdir(parents=True, exist_ok=True)
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    sections = ["# Benchmark", machine]
    with TemporaryDirectory(dir=folder) as scratch:
        bench = Bench(Path(scratch).resolve(), rows, own_book, to_tile)
        for name in names or PARTS:
            progress(f"Timing: {name}")
            header, *lines = PARTS[name](bench)
            cells = [[round(c, 2) if isinstance(c, float) else c for c in line] for line in lines]
            table = Table(title=name, columns=[str(column) for column in header], rows=cells)
            sections.append(markdown(table))
            (folder / "benchmark.md").write_text("\n\n".join(sections) + "\n", encoding="utf-8")
            yield table
