"""A client's whole folder: the made-up company's payments, with the tables that go with them."""

from pathlib import Path
from random import Random

from .client import honest_client
from .files import Planted, write_files
from .ledgers import add_bank, add_journal
from .schemes import LEDGER_SCHEMES, RECORD_SCHEMES, plant

__all__ = ["Planted", "write_engagement"]


def write_engagement(
    folder: Path,
    seed: int = 0,
    size: int = 3000,
    each: int = 1,
    style: str = "plain",
    journal: bool = False,
) -> list[Planted]:
    """Write the folder, with `each` of every scheme, and return the schemes.

    `style` is a key of `files.STYLES`. With `journal`, the folder holds the journal, the trial
    balance and the bank statement; without, the payments and every other table.
    """
    client = honest_client(Random(f"client {seed}"), seed, size, each=0 if journal else each)
    if not journal:
        plant(client, RECORD_SCHEMES, each)
    add_bank(client)
    if journal:
        add_journal(client)
    plant(client, LEDGER_SCHEMES, each)
    return write_files(client, folder, style)
