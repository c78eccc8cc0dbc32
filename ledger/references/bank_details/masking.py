"""Replace staff bank details in everything that a book stores, so that no output can hold one."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate

from ...store import Store, quote_name
from .bank_accounts import parsed_accounts

HIDDEN = "****"
SHORTEST, LONGEST = 6, 8  # of the last digits of an account, by which it is looked for
RUN = re.compile(r"(?:\b[A-Za-z]{2}\d\d ?(?:[A-Za-z]{1,4} ?)?)?\d(?:[^\w,;:\n]{0,3}\d)*")
WHOLE_NUMBERS = ("INTEGER", "BIGINT", "HUGEINT", "DOUBLE")


class Mask:
    """Call it with any text. Two accounts never get the same mask, or they would seem shared."""

    def __init__(self, store: Store, cells: str) -> None:
        """`cells` is a query of the staff's accounts, in a column `cell`."""
        store.run(
            f"""CREATE TABLE waiting.private AS SELECT digits, padded, bank,
                right(lpad(number, greatest(length(number), {SHORTEST})::INTEGER, '0'), {LONGEST})
                    AS tail
            FROM {parsed_accounts(cells)}"""
        )
        rows = store.rows("SELECT tail, padded, bank FROM waiting.private")
        self._accounts: dict[str, tuple[str, str | None]] = {row[0]: row[1:] for row in rows}
        self._lengths = sorted(set(map(len, self._accounts)), reverse=True)
        self._labels: dict[str, str] = {}
        self._used = Counter[str]()

    def __call__(self, text: str) -> str:
        banks: list[str] = []

        def hide(run: re.Match[str]) -> str:
            digits = re.sub(r"\D", "", run[0])
            if not (tail := self._tail_in(run[0], digits)):
                return run[0]
            whole, bank = self._accounts[tail]
            if bank:
                banks.append(bank)
            same = whole in digits or whole.endswith(digits.lstrip("0"))
            return self._label(whole, tail) if same else self._label(digits, tail, " elsewhere")

        text = RUN.sub(hide, text)
        for bank in banks:
            text = re.sub(rf"(?<!\d){r'[ .-]?'.join(bank)}(?!\d)", HIDDEN, text)
        return text

    def _tail_in(self, run: str, digits: str) -> str | None:
        """Digits in the middle of a longer number are chance, unless they are many."""
        ends = list(accumulate(map(len, re.findall(r"\d+", run))))
        for end in range(len(digits), 0, -1) if len(digits) > 18 else ends:
            for length in self._lengths:
                tail = digits[max(end - length, 0) : end]
                if tail in self._accounts and (
                    length == LONGEST
                    or end - length in (0, *ends)
                    or digits[end - length - 1] == "0"
                    or self._accounts[tail][0] in digits
                    or (self._accounts[tail][1] or "?") in digits
                ):
                    return tail
        return None

    def _label(self, account: str, tail: str, remark: str = "") -> str:
        """An employee's number at another bank is hidden too, but must not look like theirs."""
        if account not in self._labels:
            label = HIDDEN + tail[len(tail) // 2 :] + remark
            self._used[label] += 1
            repeat = self._used[label]
            self._labels[account] = label if repeat == 1 else f"{label} ({repeat})"
        return self._labels[account]

    def apply(self, store: Store, table: str, spared: Collection[str]) -> None:
        """To every column of a stored table that could hold an account, but those `spared`."""
        types = store.types(table)
        columns = {
            name: kind
            for name, kind in types.items()
            if kind in ("VARCHAR", *WHOLE_NUMBERS) and name not in spared
        }
        touched: list[str] = []
        for name, kind in columns.items():
            if changed := self._changes(store, table, _text(name, kind)):
                touched.append(_replace(store, table, name, kind, changed))
        if not touched:
            return
        rows = " UNION ".join(f"FROM {ids}" for ids in touched)
        for name, kind in columns.items():  # the bank's code, in a column of its own
            store.run(
                rf"""UPDATE {table} SET {quote_name(name)} = {_hidden(kind)} WHERE rowid IN ({rows})
                AND ltrim(regexp_replace({_text(name, kind)}, '[ .-]', '', 'g'), '0')
                    IN (SELECT ltrim(bank, '0') FROM waiting.private WHERE length(bank) > 4)"""
            )

    def apply_to_unread(self, store: Store, table: str, name: str, value: str) -> None:
        """To the cells of a column of dates or amounts that gave no `value`, and so are text."""
        unread = f"(FROM {table} WHERE {value} IS NULL)"
        if changed := self._changes(store, unread, quote_name(name)):
            _replace(store, table, name, "VARCHAR", changed)

    def _changes(self, store: Store, table: str, cell: str) -> list[tuple[str, str]]:
        rows = store.rows(self._suspects(table, cell))
        return [(text, masked) for (text,) in rows if (masked := self(text)) != text]

    def _suspects(self, table: str, cell: str) -> str:
        windows = ", ".join(f"substr(digits, place, {length})" for length in self._lengths)
        shortest = min(self._lengths, default=SHORTEST)
        return rf"""SELECT DISTINCT cell FROM (
            SELECT cell, unnest([{windows}]::VARCHAR[]) AS tail FROM (
                SELECT cell, digits, unnest(range(1, length(digits) - {shortest - 2})) AS place
                FROM (SELECT cell, regexp_replace(cell, '\D+', '', 'g') AS digits
                    FROM (SELECT DISTINCT {cell} AS cell FROM {table}
                        WHERE strlen({cell}) >= {shortest})
                    WHERE regexp_matches(cell, '(\d\D*){{{shortest}}}'))))
            SEMI JOIN waiting.private USING (tail) ORDER BY cell"""


def hide_columns(store: Store, table: str, accounts: Sequence[str], codes: Sequence[str]) -> None:
    """In the staff's own table, whatever these columns hold is hidden."""
    changes = [
        rf"""{name} = '{HIDDEN}' || if(length(regexp_replace({name}, '\D', '', 'g')) < 8,
            {name}[:0], right(regexp_replace({name}, '\D', '', 'g'), 4))"""
        for name in map(quote_name, accounts)
    ]
    changes += [f"{name} = '{HIDDEN}' || {name}[:0]" for name in map(quote_name, codes)]
    store.run(f"UPDATE {table} SET {', '.join(changes)}")


def _replace(store: Store, table: str, name: str, kind: str, changed: list[tuple[str, str]]) -> str:
    """Returns a table of the rows that were changed."""
    lookup = store.save_rows({"as_written": "VARCHAR", "as_masked": "VARCHAR"}, changed)
    match = f"{_text(name, kind)} = as_written"
    rows = store.save(f"SELECT own.rowid AS id FROM {table} AS own JOIN {lookup} ON {match}")
    new = "as_masked" if kind == "VARCHAR" else "NULL"
    store.run(f"UPDATE {table} SET {quote_name(name)} = {new} FROM {lookup} WHERE {match}")
    return rows


def _text(name: str, kind: str) -> str:
    column = quote_name(name)
    if kind == "DOUBLE":
        return f"if({column} = trunc({column}), try_cast({column} AS HUGEINT), NULL)::VARCHAR"
    return f"{column}::VARCHAR"


def _hidden(kind: str) -> str:
    return f"'{HIDDEN}'" if kind == "VARCHAR" else "NULL"
