"""SWIFT MT940 and MT942. The `mt940` library reads each field, and this keeps its line."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ...source import ReadError
from .statement import Balance, Movement, Statement, tidy

FIELD = re.compile(r"^:(2[015]|25P|28C?|6[02][FM]?|6[145]|86|13D?|34F?|90[CD]|NS):", re.MULTILINE)
END_OF_MESSAGE = re.compile(r"^-(\}.*|\s*|XXX)$|^\x03", re.MULTILINE)
DECIMAL_POINT = re.compile(r"^([\d ]{0,10}R?[CD]\d{0,6}[A-Z]{0,3}\d+)\.")
# Dutch and Belgian banks structure field 86 with /CODE/ marks.
NAME = re.compile(r"/NAME/([^/]+)|/CNTP/[^/]*/[^/]*/([^/]+)")
ACCOUNT = re.compile(r"/(?:IBAN|CNTP)/([^/]+)")


def swift_statements(text: str) -> list[Statement]:
    statements: list[Statement] = []
    fields = list(_fields(text))
    for place, (line, tag, value) in enumerate(fields):
        if tag == "20" or not statements:
            statements.append(Statement(line))
        elif tag.startswith(("25", "60")) and statements[-1].closing:  # a next page, with no :20:
            statements.append(Statement(line, statements[-1].account))
        statement = statements[-1]
        try:
            if tag.startswith("25"):
                statement.account = tidy(value)
            elif tag.startswith("60"):
                statement.opening = _balance(line, value)
            elif tag.startswith("62"):
                statement.closing = _balance(line, value)
            elif tag == "61":
                currency = statement.opening.currency if statement.opening else None
                statement.movements.append(_movement(line, value, _notes(fields, place), currency))
        except (RuntimeError, ValueError, ArithmeticError):
            raise ReadError(f"field :{tag}: on line {line} is not valid MT940") from None
    return statements


def _fields(text: str) -> Iterator[tuple[int, str, str]]:
    before, *parts = FIELD.split(text)
    line = before.count("\n") + 1
    for tag, value in zip(parts[::2], parts[1::2], strict=True):
        yield line, tag, END_OF_MESSAGE.split(value)[0].strip()
        line += value.count("\n")


def _notes(fields: list[tuple[int, str, str]], place: int) -> str:
    """The text of the fields that follow a movement and describe it."""
    end = place + 1
    while end < len(fields) and fields[end][1] in ("86", "NS"):
        end += 1
    return " \n".join(value for _, _, value in fields[place + 1 : end])


@cache
def _parser_settings() -> dict[str, Any]:
    import mt940

    logging.getLogger("mt940").addHandler(logging.NullHandler())  # it logs what it also raises
    long_references = mt940.tags.StatementGLS()
    return {"tags": {long_references.id: long_references}, "options": mt940.Options.all()}


def _parse(tag: str, value: str, notes: str = "") -> Any:
    from mt940.models import Transactions

    parsed = Transactions(**_parser_settings())
    value = DECIMAL_POINT.sub(r"\1,", value)  # the library would stop at a point
    parsed.parse(f":{tag}:{value}\n:86:{notes}")
    return parsed


def _balance(line: int, value: str) -> Balance:
    balance = _parse("60", value).data["opening_balance"]
    return Balance(line, balance.date, balance.amount.amount, balance.amount.currency)


def _movement(line: int, value: str, notes: str, currency: str | None) -> Movement:
    first, _, rest = value.partition("\n")
    found = _parse("61", f"{first}\n{tidy(rest) or ''}", notes)[0].data
    text = found.get("transaction_details") or ""
    unwrapped = text.replace("\n", "")
    name, account = NAME.search(unwrapped), ACCOUNT.search(unwrapped)
    own_reference = tidy(found["customer_reference"])
    return Movement(
        line,
        found.get("entry_date") or found["date"],
        found["amount"].amount,
        currency,
        counterparty=tidy(*name.groups()) if name else tidy(found.get("applicant_name")),
        counterparty_account=tidy(account[1] if account else found.get("applicant_iban")),
        description=tidy(
            unwrapped if name else text, found.get("purpose"), found.get("additional_purpose")
        )
        or tidy(found.get("posting_text"), found["extra_details"]),
        reference=tidy(found["bank_reference"]),
        type=tidy(found["id"]),
        value_date=found["date"],
        cheque=own_reference if found["id"] == "NCHK" and own_reference != "NONREF" else None,
    )
