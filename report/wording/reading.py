"""What every output says about how the files were read: what is proved, and what is guessed."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from ...findings import Audit
from ...findings.wording import count
from ...ledger import Source
from .text import display

Tone = Literal["good", "bad", "neutral"]

BASES = {
    "proved": "proved",
    "given": "as you gave it",
    "header": "by its header",
    "values": "guessed from its values",
    "model": "proposed by the model",
}


def loaded(sources: Sequence[Source]) -> list[Source]:
    """The files whose rows are under audit."""
    return [source for source in sources if not source.excluded and source.table == "lines"]


def roles(source: Source) -> list[str]:
    """Each role with its column and what that rests on, such as `amount = Betrag (proved)`."""
    return [
        f"{role} = {header}" + (f" ({BASES[source.basis[role]]})" if role in source.basis else "")
        for role, header in source.columns.items()
    ]


def grounds(source: Source) -> list[str]:
    """What arithmetic proved about the reading of a file, and what is only a guess."""
    guessed = [
        f"{role} = {source.columns[role]}"
        for role, basis in source.basis.items()
        if basis in ("values", "model")
    ]
    lines = [f"Proved: {proof}" for proof in source.proofs]
    if guessed:
        lines.append(f"Guessed: {'; '.join(guessed)}.")
    by_header = source.basis.get("amount", source.basis.get("debit")) == "header"
    if by_header and not source.proofs and not source.reconciled:
        lines.append("Not proved: the amounts are taken from their header alone.")
    return lines


def brief_grounds(sources: Sequence[Source]) -> list[str]:
    """`grounds` for the whole book, in a few lines."""
    read = loaded(sources)
    if len(read) == 1:
        return grounds(read[0])
    guessed = sum(not {"values", "model"}.isdisjoint(source.basis.values()) for source in read)
    proved = sum(bool(source.proofs or source.reconciled) for source in read)
    line = f"Arithmetic proves the reading of {proved} of {count(len(read), 'file')}"
    if guessed:
        line += f", and a column is guessed in {guessed}"
    return [f"{line}; `crossfoot inspect` shows which."] if proved or guessed else []


def proposals(proposed: Mapping[str, Mapping[str, str]], sources: Sequence[Source]) -> list[str]:
    """What became of a model's proposals, with the lines of `crossfoot.toml` that keep them."""
    kept: dict[str, str] = {}
    refused: dict[str, str] = {}
    for source in sources:
        for role, header in proposed.get(source.file, {}).items():
            (kept if source.columns.get(role) == header else refused).setdefault(role, header)
    lines = [f"The values do not bear out the model's {r} = {h}." for r, h in refused.items()]
    if kept:
        lines += ["The model proposed these columns. To keep them, put in crossfoot.toml:", "[map]"]
        lines += [f"{r} = {json.dumps(header, ensure_ascii=False)}" for r, header in kept.items()]
    return lines


def tie_out(source: Source) -> str:
    """Whether one file agrees with what it offers to compare with."""
    if source.excluded:
        return f"Not audited: {source.excluded}"
    if source.unread_amounts and source.reconciled is not False:
        return f"Its total leaves out {count(source.unread_amounts, 'unreadable amount')}"
    if source.reconciled is None:
        return "No control total to compare with"
    figures = {"printed total": source.printed_total, "credits": source.credits}
    against = [
        name if figures.get(name) is None else f"{name} of {display(figures[name])}"
        for name, agrees in source.controls.items()
        if agrees == source.reconciled
    ]
    verdict = "Agrees" if source.reconciled else "Does not agree"
    return f"{verdict} with its {' and '.join(against) or 'own totals'}"


def reconciliation(audit: Audit) -> tuple[Tone, str, str]:
    """A tone, a headline and the detail, for the whole book."""
    read = loaded(audit.sources)
    outcomes = Counter(source.reconciled for source in read)
    files = count(len(read), "file")
    if outcomes[False]:
        detail = f"{outcomes[False]} of {files} did not agree with their own totals"
        return "bad", "Does not reconcile", tie_out(read[0]) if len(read) == 1 else detail
    if others := [source for source in audit.sources if source.reconciled is False]:
        name = others[0].excluded or f"the {others[0].table.replace('_', ' ')}"
        return "bad", "Does not reconcile", f"The rows do not agree with {name}"
    if audit.unread:
        return "bad", "Incomplete", f"{count(len(audit.unread), 'file')} could not be read"
    if unread := sum(source.unread_amounts + source.rejected for source in read):
        return "bad", "Incomplete", f"The total leaves out {count(unread, 'unreadable row')}"
    if not outcomes[True]:
        doubted = any(source.warnings for source in read)
        lines = "The reading has warnings, and" if doubted else "Every line is accounted for, but"
        return "neutral", "No control total", f"{lines} there is no total to tie to"
    if outcomes[None]:
        detail = f"{outcomes[True]} of {files} agreed; the rest give no control total"
        return "neutral", "Partly reconciled", detail
    detail = tie_out(read[0]) if len(read) == 1 else f"All {files} agree with their own totals"
    if any(each.table == "trial_balance" and each.reconciled is None for each in audit.sources):
        untested = "the trial balance was not rolled forward in full"
        return "neutral", "Partly reconciled", f"{detail}, but {untested}"
    if any(source.warnings for source in read):
        return "neutral", "Totals agree", f"{detail}, but the reading has warnings"
    return "good", "Reconciled", detail
