"""The model's arm of `real`: which of a book's rarest rows does it think do not belong?"""

from collections.abc import Sequence
from pathlib import Path

from ...agent import direct
from ...agent.llm.model import Model
from ...api import Settings
from ...findings.ranking.merging import ROWS_READ
from ...ledger import read
from ..harness import Answer


def swept_places(model: Model, files: Sequence[Path], settings: Settings) -> Answer:
    """Each pick's rows as file:line, the likeliest pick first."""
    with read(list(files), settings.read_options) as book:
        swept = direct.sweep(model, book)
        picks = [book.rows(lead.rows[:ROWS_READ], "file, line") for lead in swept.leads]
    places = [[f"{Path(row.file).name}:{row.line}" for row in rows] for rows in picks]
    return Answer(places if places or not swept.fault else None, swept.tokens, swept.fault)
