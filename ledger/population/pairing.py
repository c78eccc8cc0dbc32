"""Pair the rows of two tables one to one, and measure what else the pairs agree on."""

from dataclasses import dataclass

from ..store import Store, quote_name
from ..table import SourceTable
from .shared_days import SharedDays, day_and_cents

ROW = "row_of_table"  # a line may hold several rows


@dataclass(frozen=True)
class Pairing:
    """Each share is None where the tables have nothing of the kind to compare."""

    pairs: str  # a relation of the other table's rows: `row`, and each measure below
    identical: float  # every name, text and number
    alike: float | None  # the counterparty, perhaps reworded
    same_document: float | None  # invoice, entry or row number
    same_id: float | None
    same_balance: float | None
    same_owner: float | None  # currency, and cardholder or department
    amounts: int  # how many different ones


def pair_rows(store: Store, fuller: SourceTable, other: SourceTable, on: SharedDays) -> Pairing:
    """Identical rows pair first, so that a late row of the same amount is the one left over."""
    ids = _have_ids(store, fuller, other)
    ours, theirs = _keyed(fuller, other, on, on.sign, ids), _keyed(other, fuller, on, 1, ids)
    pairs = store.save(
        f"""WITH ours AS ({ours}), theirs AS ({theirs}),
        identical AS (
            SELECT a.row AS kept, b.row FROM ours AS a
            JOIN theirs AS b USING (day, cents, content, twin)),
        reworded AS (
            SELECT a.row AS kept, b.row
            FROM ({_left_over("ours", "kept")}) AS a
            JOIN ({_left_over("theirs", "row")}) AS b USING (day, cents, turn))
        SELECT b.row, b.cents, a.content = b.content AS identical,
            CASE WHEN a.party = b.party THEN true ELSE
                {_says("a.party", "b.text")} OR {_says("b.party", "a.text")} END AS alike,
            a.document = b.document AS same_document, a.id = b.id AS same_id,
            a.balance = b.balance AS same_balance,
            coalesce(a.currency = b.currency, true) AND coalesce(a.unit = b.unit, true)
                AS same_owner
        FROM (FROM identical UNION ALL FROM reworded) AS pair
        JOIN ours AS a ON a.row = pair.kept JOIN theirs AS b ON b.row = pair.row"""
    )
    measures = ("identical", "alike", "same_document", "same_id", "same_balance", "same_owner")
    shares = ", ".join(f"avg({quote_name(name)}::INTEGER)" for name in measures)
    found = store.row(f"SELECT {shares}, count(DISTINCT cents) FROM {pairs} WHERE cents != 0")
    return Pairing(pairs, *found)


def _have_ids(store: Store, one: SourceTable, other: SourceTable) -> bool:
    """Ids that follow a row from one export to the next, unlike a count that starts again."""
    if "id" not in one.values & other.values or one.grid.statement != other.grid.statement:
        return False
    lowest = (f"SELECT min(try_cast(id AS BIGINT)) FROM {t.relation}" for t in (one, other))
    return any(store.row(sql)[0] not in (0, 1) for sql in lowest)


def _keyed(table: SourceTable, other: SourceTable, on: SharedDays, sign: int, has_ids: bool) -> str:
    def shared(*roles: str) -> list[str]:
        """Those that both files have, and that the reader did not make up."""
        both = table.values & other.values & table.roles.keys() & other.roles.keys()
        return [f"lower(ltrim({quote_name(role)}, '0'))" for role in roles if role in both]

    def first(*values: str) -> str:
        return f"coalesce({', '.join([*values, 'NULL::VARCHAR'])})"

    texts = [f"lower({role})" for role in ("vendor", "description") if role in table.values]
    party = shared("vendor", "vendor_id") or ([] if table.journal else texts)
    ids = shared("id") if has_ids else []
    content = [*party, *ids, *shared("description", "account", "invoice", "entry"), "NULL"]
    currency = ["regexp_extract(currency, '^[A-Z]{3}$')"] if "currency" in table.values else []
    same_units = [c.header for c in table.units] == [c.header for c in other.units]
    unit = [f"lower({c.text})" for c in table.units if same_units and not table.grid.statement]
    balances = "balance" in table.roles and "balance" in other.roles and not table.journal
    balance = f"regexp_replace({table.roles['balance'].text}, '\\D', '', 'g')" if balances else "''"
    return f"""SELECT * REPLACE (cents * {sign} AS cents),
            row_number() OVER (PARTITION BY day, cents, content ORDER BY row) AS twin
        FROM (SELECT {ROW} AS row, {day_and_cents(table)}, hash({", ".join(content)}) AS content,
            {first(*party)} AS party, concat_ws(' ', {", ".join([*party, *texts, "NULL"])}) AS text,
            {first(*shared("invoice", "entry"))} AS document, {first(*ids)} AS id,
            nullif(trim({balance}, '0'), '') AS balance,
            nullif({first(*currency)}, '') AS currency, {first(*unit)} AS unit
            FROM {table.relation})
        WHERE day BETWEEN '{on.first}' AND '{on.last}'"""


def _left_over(side: str, key: str) -> str:
    return f"""SELECT *, row_number() OVER (PARTITION BY day, cents ORDER BY party, row) AS turn
        FROM {side} WHERE row NOT IN (SELECT {key} FROM identical)"""


def _says(name: str, text: str) -> str:
    """SQL for whether a text holds most of a name's words, or its start: banks cut names."""
    ours, theirs = (rf"regexp_extract_all({cell}, '[\pL\pN]+')" for cell in (name, text))
    start, joined = (f"array_to_string({parts}, '')" for parts in (ours, theirs))
    return f"""(2 * len(list_intersect({ours}, {theirs})) > len(list_distinct({ours}))
        OR length({start}) > 7 AND contains({joined}, {start}[:10]))"""
