# pyright: reportAttributeAccessIssue=false
"""Beancount books, by Beancount's parser and booking but never its loader.

The loader would run the plugins that a ledger names, and read and write a pickle beside it.
"""

import glob
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from ...batch import Batch
from ...source import FailedAssertion, ReadError, Source
from ...store import Store
from ..text import copy_as_text
from .postings import ROUNDING, EntryNames, Posting, posting_tables, sources_of

MOST_WARNINGS = 20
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


def open_beancount(store: Store, parsed: Parsed, name: str) -> Batch:
    from beancount.core import data
    from beancount.ops import balance, pad
    from beancount.parser import booking

    sources = sources_of(parsed.files, name)
    main = sources[str(parsed.files[0])]
    main.warnings += parsed.doubts
    written: Any = sorted(parsed.entries, key=data.entry_sortkey)
    entries, errors = booking.book(written, parsed.options)
    entries, _ = pad.pad(entries, parsed.options)
    entries, _ = balance.check(entries, parsed.options)
    rows: dict[str, list[Posting]] = {file: [] for file in sources}
    names = EntryNames()
    for entry in entries:
        if isinstance(entry, data.Transaction):
            rows[entry.meta["filename"]] += _postings(entry, parsed.options, names)
    for error in [*parsed.errors, *errors]:
        _report(error, sources, main).rejected += 1
    for error in _invalid(entries, parsed):
        source = _report(error, sources, main)
        # An imbalance becomes a finding, and a plugin that was not run might have mended the rest.
        if not parsed.plugins and "does not balance" not in error.message:
            source.rejected += 1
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
    plugins = ", ".join(parsed.plugins)
    note = f"Beancount plugins were not run, so their changes are missing: {plugins}."
    return Batch(
        sources=tuple(sources.values()),
        tables=posting_tables(store, sources, rows, _directive),
        failed_assertions=tuple(failed),
        notes=(note,) if plugins else (),
    )


def _invalid(entries: list[Any], parsed: Parsed) -> list[Any]:
    """Beancount's own validation: accounts open when used, allowed currencies, and the like."""
    from beancount.ops import validation

    errors: list[Any] = validation.validate(entries, parsed.options)
    if {"beancount.plugins.auto_accounts", "beancount.plugins.auto"} & set(parsed.plugins):
        return [error for error in errors if "unknown account" not in error.message]
    return errors


def _report(error: Any, sources: dict[str, Source], main: Source) -> Source:
    """Warn of an error, and return the source that it is in."""
    place: Any = error.source or {}
    cause = str(error.message).split("\n")[0][:120]
    source = sources.get(place.get("filename", ""), main)
    if len(source.warnings) < MOST_WARNINGS:
        source.warnings.append(f"Beancount rejects line {place.get('lineno', 0)}: {cause}")
    elif len(source.warnings) == MOST_WARNINGS:
        source.warnings.append("Beancount rejects more lines; `bean-check` lists them all.")
    return source


def _postings(entry: Any, options: dict[str, Any], names: EntryNames) -> Iterator[Posting]:
    from beancount.core import convert, interpolate

    postings = [p for p in entry.postings if isinstance(getattr(p.units, "number", None), Decimal)]
    content = [entry.payee, entry.narration, sorted(f"{p.account} {p.units}" for p in postings)]
    name = names.next(entry.date, content)
    tolerances = interpolate.infer_tolerances(postings, options)
    roots = {options[option]: kind for option, kind in ROOTS.items()}
    tags = " ".join(
        sorted([f"#{t}" for t in entry.tags or ()] + [f"^{n}" for n in entry.links or ()])
    )
    for posting in postings:
        weight: Any = convert.get_weight(posting)
        yield Posting(
            line=entry.meta["lineno"],
            date=entry.date,
            amount=weight.number,
            currency=weight.currency,
            account=posting.account,
            account_type=roots.get(posting.account.split(":")[0]),
            vendor=(entry.payee or "").strip() or None,
            description=(entry.narration or "").strip() or None,
            entry=name,
            source="pad" if entry.flag == "P" else None,
            tolerance=max(tolerances.get(weight.currency) or Decimal(0), ROUNDING),
            units=posting.units.number,
            commodity=posting.units.currency,
            flag=posting.flag or entry.flag,
            tags=tags or None,
        )


def _directive(words: list[str]) -> str:
    word = words[1] if words[0][0].isdigit() and len(words) > 1 else words[0]
    known = word.isalpha() and word.islower() and word != "txn" and len(word) < 10
    return f"{word} directive" if known else "could not be booked"
