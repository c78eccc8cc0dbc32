"""Roles: what each column is, from its header and its values together."""

import re
from collections.abc import Callable
from statistics import mean

from .amounts import NIL, is_number
from .dates import PLACEHOLDER, is_date, parse_day, without_time
from .source import ReadError, ReadOptions
from .table import MONEY_ROLES, Column, Table
from .vocabulary import REPEATING, VOCABULARY, meanings, words

ROLES = (
    *("date", "amount", "debit", "credit", "currency", "vendor", "vendor_id", "bank_account"),
    *("address", "category", "account", "account_type", "description", "invoice", "entry"),
    *("source", "user", "approver", "posted_at", "unit", "quantity", "unit_price", "id", "text"),
    *("label", "link"),
)
DEBIT_WORDS = r"d|dr|db|dbit|d[eé]bit|s|soll|af"
CREDIT_WORDS = r"c|cr|crdt|cr[eé]dit|h|haben|bij"
BAD_OUTCOMES = r"1(\.0)?|true|t|yes|y|fraud\w*|scam|spam|smish\w*|phish\w*|anomal\w*|bad|illicit"
GOOD_OUTCOMES = (
    r"0(\.0)?|false|f|no|n|ok|ham|normal|legit\w*|genuine|clean|good|safe|licit|benign|valid"
    r"|promo\w*|(not|non|no)[ _-]?(fraud|scam|spam)\w*"
)
UNKNOWN_OUTCOMES = r"unkn\w*|n/?a|\?|-1?|none|null"


def _matches(pattern: str) -> Callable[[str], object]:
    return lambda value: re.fullmatch(pattern, value, re.IGNORECASE)


def _is_day(value: str) -> object:
    return parse_day(without_time(value[:60]), "dmy")


def _mostly(column: Column, test: Callable[[str], object]) -> bool:
    """Headings and labels share a column with its values, so words count for little."""
    fitting = column.share(test)
    return fitting >= 0.15 and fitting >= column.share(lambda value: re.search(r"\d", value)) / 2


def _numbers(column: Column) -> bool:
    return _mostly(column, lambda value: is_number(value) or re.fullmatch(NIL, value))


def _dates(column: Column) -> bool:
    if column.share(str.isdecimal) > 0.9:  # counters and seconds pass through the serials' range
        real = column.share(lambda value: _is_day(value) or PLACEHOLDER.fullmatch(value))
        return real > 0.7 and column.share(_is_day) >= 0.5
    return _mostly(column, _is_day)


def _outcomes(column: Column) -> bool:
    known = f"{BAD_OUTCOMES}|{GOOD_OUTCOMES}"
    return column.distinct < 12 and column.share(_matches(f"{known}|{UNKNOWN_OUTCOMES}")) > 0.9


def _sides(column: Column) -> bool:
    """Under `Type`, a lone C or D could as well be a cheque or a direct debit."""
    vague = words(column.header).endswith("type") and column.share(lambda value: len(value) == 1)
    return not vague and column.share(_matches(f"{DEBIT_WORDS}|{CREDIT_WORDS}")) > 0.9


def _names(column: Column) -> bool:
    return column.share(lambda value: is_number(value) or is_date(value)) < 0.9


FITS: dict[str, Callable[[Column], bool]] = {
    **dict.fromkeys(("amount", "debit", "credit", "balance", "quantity", "unit_price"), _numbers),
    **dict.fromkeys(("date", "posted_at"), _dates),
    **dict.fromkeys(
        ("time", "posted_time"),
        lambda c: c.share(_matches(r"\d\d?:\d\d.*|[0-2]?\d[0-5]\d[0-5]\d|0\.\d+")) > 0.8,
    ),
    "side": _sides,
    "currency": lambda c: c.share(_matches(r"[a-z]{3,5}|[a-z]{0,2}[^\w\s]")) > 0.8,
    "label": _outcomes,
    "description": _names,
    "invoice": lambda c: words(c.header) != "number" or c.header.lower() == "num",
    "text": _names,
    "link": lambda c: c.share(_matches("yes|no|true|false")) < 0.9,
}


def assign_roles(table: Table, options: ReadOptions) -> None:
    chosen = _chosen_by_user(table, options)
    table.roles = {role: columns[0] for role, columns in chosen.items() if role not in REPEATING}
    barred = {role for role, headers in options.roles.items() if not any(headers)}
    if "amount" in chosen and "debit" not in chosen and "credit" not in chosen:
        barred |= {"debit", "credit"}
    if "account" in chosen:
        barred.add("account_name")
    taken = {column for columns in chosen.values() for column in columns}
    _assign_by_header(table, taken, barred)
    _assign_by_values(table, taken | set(table.roles.values()), barred)
    _settle_money(table, set(chosen))
    _settle_names(table, set(chosen))
    table.units = chosen.get("unit") or sorted(
        _repeating(table, "unit", barred), key=lambda c: (-c.distinct, not _names(c), c.header)
    )
    table.links = chosen.get("link") or _repeating(table, "link", barred)


def _chosen_by_user(table: Table, options: ReadOptions) -> dict[str, list[Column]]:
    by_header = {words(c.header): c for c in table.columns}
    by_header |= {c.header.casefold(): c for c in table.columns}
    chosen: dict[str, list[Column]] = {}
    for role, headers in options.roles.items():
        found = [
            by_header.get(h.strip().casefold()) or by_header.get(words(h)) for h in headers if h
        ]
        if columns := [column for column in found if column]:
            chosen[role] = columns
    return chosen


def check_mapping(tables: list[Table], options: ReadOptions) -> None:
    """Files may differ in their headers, but each mapped column must be in one of them."""
    headers = list(dict.fromkeys(c.header for table in tables for c in table.columns))
    known = {form for header in headers for form in (header.casefold(), words(header))}
    for role, wanted in options.roles.items():
        if role not in ROLES:
            raise ReadError(f"--map: there is no role '{role}'; the roles are {', '.join(ROLES)}")
        for header in filter(None, wanted):
            if not known & {header.strip().casefold(), words(header)}:
                raise ReadError(
                    f"--map {role}: there is no column '{header}'; the columns are "
                    + ", ".join(headers[:40])
                )


def _assign_by_header(table: Table, taken: set[Column], barred: set[str]) -> None:
    order = list(VOCABULARY)
    fullest = max((column.filled for column in table.columns), default=0)
    claims = sorted(
        (
            # A mostly empty column yields to any fuller one, but for the two sides of a journal.
            role not in ("debit", "credit") and column.filled < fullest / 4,
            role == "amount" and column.share(_matches(r"\D*[0.,]*\D*")) == 1,
            role in ("date", "posted_at") and column.share(PLACEHOLDER.fullmatch) > 0.2,
            rank,
            order.index(role),
            place,
        )
        for place, column in enumerate(table.columns)
        for role, rank in meanings(column.header).items()
        if column.filled and role not in REPEATING and role not in barred
    )
    taken = set(taken)
    for *_, role_place, place in claims:
        role, column = order[role_place], table.columns[place]
        if role not in table.roles and column not in taken and FITS.get(role, bool)(column):
            table.roles[role] = column
            taken.add(column)
    if "date" not in table.roles and "posted_at" in table.roles and "date" not in barred:
        table.roles["date"] = table.roles.pop("posted_at")


def _assign_by_values(table: Table, taken: set[Column], barred: set[str]) -> None:
    """Where no header says so: the column of dates, of money, of names, of outcomes."""
    roles = table.roles
    headless = not any(column.written for column in table.columns)
    free = [c for c in table.columns[:60] if c not in taken and c.filled >= table.size / 2 > 0]

    def take(role: str, columns: list[Column]) -> None:
        if role not in roles and role not in barred and columns:
            roles[role] = columns[0]
            free.remove(columns[0])

    if "date" not in roles:
        take("date", [c for c in free if c.share(is_date) > 0.8])
    if not {"amount", "debit", "credit"} & roles.keys() and ("date" in roles or headless):
        numbers = [c for c in free if _numbers(c) and "balance" not in meanings(c.header)]
        money = [c for c in numbers if c.share(_matches(r".*\d[.,]\d\d?\D*|.*[£$€].*")) > 0.2]
        take("amount", money or (numbers if headless and len(numbers) == 1 else []))
        if "amount" in roles and len(money) > 1:
            table.warn(
                f"No header says which column is the amount, so '{roles['amount'].header}' was "
                "used. Correct it with --map amount=COLUMN."
            )
    if "label" not in roles:
        worded = _matches("fraud|scam|spam|ham|smish.*")
        take("label", [c for c in free if c.share(worded) and _outcomes(c)])
    texts = sorted((c for c in free if _names(c)), key=lambda c: -c.distinct)
    if "amount" not in roles and "debit" not in roles:
        take("text", [c for c in texts if mean(map(len, c.sample)) > 25 and not _coded(c)])
    elif "date" in roles and not any(meanings(c.header) for c in table.columns if c.written):
        take("vendor", [c for c in texts if c.share(_matches(r"\D{3}.*")) > 0.7 and not _coded(c)])


def _coded(column: Column) -> bool:
    return column.share(_matches(r"\S*\d\S*|\W+")) > 0.7


def _settle_money(table: Table, chosen: set[str]) -> None:
    roles = table.roles
    headers = {role for c in table.columns for role in meanings(c.header)}
    if {"debit", "credit"} & roles.keys():
        paired = {"debit", "credit"} <= headers or {"debit", "credit"} & chosen
        if paired and "amount" not in chosen:
            roles.pop("amount", None)
            roles.pop("side", None)
        elif not paired:
            alone = roles.pop("debit", None) or roles.pop("credit")
            roles.setdefault("amount", alone)
            roles.pop("credit", None)
    if "amount" not in roles:
        roles.pop("side", None)
    if (money := roles.get("amount") or roles.get("debit")) and "currency" not in chosen:
        _match_currency(table, money)
    if {"amount", "debit", "credit"} & roles.keys() and "text" in roles and "text" not in chosen:
        if words(roles["text"].header) == "text":
            roles.setdefault("description", roles.pop("text"))
    elif (
        "text" not in roles
        and "description" in roles
        and "label" in roles
        and "amount" not in roles
    ):
        roles["text"] = roles["description"]


def _match_currency(table: Table, amount: Column) -> None:
    """An original amount goes with the original currency, and a local amount never does."""

    def basis(column: Column) -> str:
        text = words(column.header)
        if re.search("original|foreign|entered|source|document|wrbtr", text):
            return "foreign"
        return (
            "own"
            if re.search(
                r"local|accounted|lcurr|\bloc\b|\blc\b|home|base|billing|dmbtr|hwaer|haus",
                text,
            )
            else ""
        )

    columns = [c for c in table.columns if "currency" in meanings(c.header) and FITS["currency"](c)]
    amounts = {
        basis(c) for c in table.columns if MONEY_ROLES & meanings(c.header).keys() and c.filled
    }
    same = [column for column in columns if basis(column) == basis(amount)]
    # A currency column belongs to another amount column of its own basis, if there is one.
    spare = [column for column in columns if basis(column) not in amounts]
    if basis(amount) == "own" and len(amounts) > 1:
        spare = []
    table.roles.pop("currency", None)
    if found := same or spare:
        table.roles["currency"] = min(found, key=lambda c: meanings(c.header)["currency"])


def _settle_names(table: Table, chosen: set[str]) -> None:
    roles = table.roles
    vendor = roles.get("vendor")
    if vendor and "vendor" not in chosen:
        names = [
            column
            for column in table.columns
            if "vendor" in meanings(column.header) and column not in roles.values()
            if column.filled >= vendor.filled / 3 and not _coded(column)
        ]
        if names and _coded(vendor) and "vendor_id" not in roles:
            best = min(names, key=lambda column: meanings(column.header)["vendor"])
            roles["vendor_id"], roles["vendor"] = vendor, best
    if "description" not in roles and "header_text" in roles:
        roles["description"] = roles.pop("header_text")
    if "account" not in roles and "account_name" in roles:
        roles["account"] = roles.pop("account_name")
    posted = "account" in roles and {"debit", "side"} & roles.keys() and "id" not in chosen
    if (
        posted
        and "entry" not in roles
        and "id" in roles
        and "entry" in meanings(roles["id"].header)
    ):
        roles["entry"] = roles.pop("id")
    identifier = roles.get("id")
    if identifier and "id" not in chosen and words(identifier.header) == "id":
        if identifier.distinct < identifier.filled / 2:
            del roles["id"]


def _repeating(table: Table, role: str, barred: set[str]) -> list[Column]:
    headers = {words(column.header) for column in table.columns if column.filled}
    used = {column for name, column in table.roles.items() if name not in ("vendor_id", "address")}
    return [
        column
        for column in table.columns
        if role in meanings(column.header) and role not in barred
        if column.filled and column not in used and FITS.get(role, bool)(column)
        if role == "link" or not _has_named_twin(words(column.header), headers)
    ]


def _has_named_twin(header: str, headers: set[str]) -> bool:
    """`Cost centre` beside `Cost centre name`."""
    stem = re.sub(" (code|id|number)$", "", header)
    return bool({f"{stem} description", f"{stem} name", stem} - {header} & headers)
