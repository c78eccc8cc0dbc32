# pyright: reportAttributeAccessIssue=false
"""Beancount books, by Beancount's parser and booking but never its loader.

The loader would run the plugins that a ledger names, and read and write a pickle beside it.
"""

import glob
import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..source import FailedAssertion, ReadError, SetAside, Source
from ..store import Store
from ..table import Column, Grid, SourceTable
from .files import copy_as_text, sha256

EXACT = "DECIMAL(38, 18)"
ROUNDING = Decimal("1e-12")  # weights that came from a division are cut to 18 decimals
VALUES = {
    "date": "DATE",
    "amount": EXACT,
    **dict.fromkeys(("currency", "account", "account_type", "vendor", "description"), "VARCHAR"),
    **dict.fromkeys(("entry", "source"), "VARCHAR"),
    "tolerance": EXACT,
}
ORIGINALS = {"units": "DOUBLE", "commodity": "VARCHAR", "flag": "VARCHAR", "tags": "VARCHAR"}
HEADERS = {
    "date": "date",
    "amount": "weight",
    "vendor": "payee",
    "account": "account",
    "description": "narration",
}
ROOTS = {
    "name_assets": "asset",
    "name_liabilities": "liability",
    "name_equity": "equity",
    "name_income": "income",
    "name_expenses": "expense",
}


@dataclass
class Parsed:
    """A file and all that it includes."""

    files: list[Path]
    options: dict[str, Any]
    entries: list[Any] = field(default_factory=list[Any])
    errors: list[Any] = field(default_factory=list[Any])
    doubts: list[str] = field(default_factory=list[str])
    plugins: list[str] = field(default_factory=list[str])


def parse_beancount(store: Store, path: Path, encoding: str | None) -> Parsed:
    try:
        from beancount.parser import parser
    except ImportError:
        raise ReadError(
            "it is a Beancount ledger; run `pip install beancount` to read it"
        ) from None
    parsed = Parsed([path.resolve()], {})
    for file in parsed.files:
        copy = copy_as_text(file, encoding, store.scratch_file()).path
        entries, errors, options = parser.parse_file(str(copy), report_filename=str(file))
        parsed.entries += entries
        parsed.errors += errors
        parsed.options = parsed.options or dict(options)
        parsed.plugins += [name for name, _ in options["plugin"]]
        for pattern in options["include"]:
            names = glob.glob(pattern, root_dir=file.parent, recursive=True)  # noqa: PTH207
            found = [p for name in sorted(names) if (p := (file.parent / name).resolve()).is_file()]
            if not found:
                parsed.doubts.append(f"{file.name} includes '{pattern}', which is not there.")
            parsed.files += [included for included in found if included not in parsed.files]
    return parsed


def beancount_tables(
    store: Store, parsed: Parsed, name: str
) -> tuple[list[SourceTable], list[FailedAssertion]]:
    """A table for each file, even one that only includes others."""
    from beancount.core import data
    from beancount.ops import balance, pad
    from beancount.parser import booking

    sources = {
        str(file): Source(
            file=os.path.normpath(Path(name).parent / os.path.relpath(file, parsed.files[0].parent))
            if place
            else name,
            sha256=sha256(file),
            columns=dict(HEADERS),
        )
        for place, file in enumerate(parsed.files)
    }
    main = sources[str(parsed.files[0])]
    main.warnings += parsed.doubts
    written: Any = sorted(parsed.entries, key=data.entry_sortkey)
    entries, errors = booking.book(written, parsed.options)
    entries, _ = pad.pad(entries, parsed.options)
    entries, _ = balance.check(entries, parsed.options)
    rows: dict[str, list[list[object]]] = {file: [] for file in sources}
    seen: Counter[str] = Counter()
    for entry in entries:
        if isinstance(entry, data.Transaction):
            rows[entry.meta["filename"]] += _postings(entry, parsed.options, seen)
    for error in [*parsed.errors, *errors]:
        place: Any = error.source or {}
        cause = str(error.message).split("\n")[0][:120]
        source = sources.get(place.get("filename", ""), main)
        source.warnings.append(f"Beancount rejects line {place.get('lineno', 0)}: {cause}")
        source.rejected += 1
    for file, source in sources.items():
        _account_for_lines(source, Path(file), {int(str(row[0])) for row in rows[file]})
    failed = [
        FailedAssertion(
            file=sources[entry.meta["filename"]].file,
            line=entry.meta["lineno"],
            date=entry.date,
            account=entry.account,
            currency=entry.amount.currency,
            expected=entry.amount.number or Decimal(0),
            actual=(entry.amount.number or 0) + (entry.diff_amount.number or Decimal(0)),
        )
        for entry in entries
        if isinstance(entry, data.Balance) and entry.diff_amount
    ]
    return [_table(store, sources[file], rows[file]) for file in sources], failed


def _postings(entry: Any, options: dict[str, Any], seen: Counter[str]) -> Iterator[list[object]]:
    from beancount.core import convert, interpolate

    postings = [p for p in entry.postings if isinstance(getattr(p.units, "number", None), Decimal)]
    content = [entry.payee, entry.narration, sorted(f"{p.account} {p.units}" for p in postings)]
    name = f"{entry.date} {hashlib.sha256(repr(content).encode()).hexdigest()[:8]}"
    seen[name] += 1
    name += f" ({seen[name]})" * (seen[name] > 1)
    tolerances = interpolate.infer_tolerances(postings, options)
    roots = {options[option]: kind for option, kind in ROOTS.items()}
    tags = " ".join(
        sorted([f"#{t}" for t in entry.tags or ()] + [f"^{n}" for n in entry.links or ()])
    )
    for posting in postings:
        weight: Any = convert.get_weight(posting)
        yield [
            entry.meta["lineno"],
            *(entry.date, f"{weight.number:f}", weight.currency),
            *(posting.account, roots.get(posting.account.split(":")[0])),
            *((entry.payee or "").strip() or None, (entry.narration or "").strip() or None),
            *(name, "pad" if entry.flag == "P" else None),
            f"{max(tolerances.get(weight.currency) or 0, ROUNDING):f}",
            *(f"{posting.units.number:f}", posting.units.currency),
            *(posting.flag or entry.flag, tags or None),
        ]


def _account_for_lines(source: Source, path: Path, loaded: set[int]) -> None:
    """Set aside each directive that gave no postings."""
    for line, text in enumerate(path.read_bytes().splitlines(), 1):
        parts = text.decode("latin-1").split()
        if line in loaded or not text[:1].isalnum():
            continue
        word = parts[1] if text[:1].isdigit() and len(parts) > 1 else parts[0]
        known = word.isalpha() and word.islower() and word != "txn" and len(word) < 10
        reason = f"{word} directive" if known else "could not be booked"
        source.set_aside.append(SetAside(line=line, reason=reason))
    if loaded:
        source.notes.append(f"A row is a posting. Transactions: {len(loaded):,}.")


def _table(store: Store, source: Source, rows: list[list[object]]) -> SourceTable:
    saved = store.save_rows({"line": "BIGINT"} | VALUES | ORIGINALS, rows)
    columns = [Column(name, name, kind, filled=len(rows)) for name, kind in ORIGINALS.items()]
    grid = Grid(saved, [], headers=[])
    return SourceTable(
        source, grid, saved, columns, len(rows), values=frozenset(VALUES), journal=True
    )
