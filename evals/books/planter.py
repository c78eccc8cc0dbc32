"""Plant schemes in a copy of any payments book."""

import csv
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random

from ...ledger import Book, ReadOptions, quote_name
from . import amount_schemes, behaviour_schemes, party_schemes, relation_schemes, repeat_schemes
from .draft import Draft, NoRoom
from .scheme import Scheme

Schemes = dict[str, Callable[[Draft], repeat_schemes.Planted]]
SCHEMES: Schemes = {
    "paid twice": repeat_schemes.paid_again,
    "altered invoice": repeat_schemes.altered_invoice,
    "second vendor record": repeat_schemes.second_vendor,
    "extra instalment": repeat_schemes.extra_instalment,
    "slipped decimal": amount_schemes.slipped_decimal,
    "inflated amount": amount_schemes.inflated_amount,
    "split purchase": amount_schemes.split_purchase,
    "just under the limit": amount_schemes.just_under_limit,
    "price jump": amount_schemes.price_jump,
    "shell vendor": party_schemes.shell_vendor,
    "shared details": party_schemes.shared_details,
    "diverted payment": party_schemes.diverted_payment,
    "miscoded payment": party_schemes.miscoded_payment,
    "card burst": party_schemes.card_burst,
    "private merchant": party_schemes.private_merchant,
}
# Planted in a copy of their own, or together they would fill the first hundred findings.
FURTHER_SCHEMES: Schemes = {
    "paid from a statement": relation_schemes.paid_from_statement,
    "paid net and gross": relation_schemes.paid_net_and_gross,
    "paid again, miskeyed": relation_schemes.paid_again_miskeyed,
    "paid to another vendor": relation_schemes.paid_to_another_vendor,
    "escalating vendor": behaviour_schemes.escalating_vendor,
    "dormant vendor": behaviour_schemes.dormant_vendor,
    "raised level": behaviour_schemes.raised_level,
    "quickened pace": behaviour_schemes.quickened_pace,
    "look-alike vendor": behaviour_schemes.lookalike_vendor,
    "under an unknown ceiling": behaviour_schemes.under_unknown_ceiling,
    "large stranger": behaviour_schemes.large_stranger,
}
_COPIED_ROLES = """date id vendor vendor_id invoice description account category user approver
quantity unit_price amount currency bank_account address"""
_LIMITS = [int(step * 10**power) for power in range(2, 9) for step in (1, 2.5, 5)]


@dataclass(frozen=True)
class PlantedBook:
    schemes: list[Scheme]
    approval_limit: Decimal  # that the schemes stay under
    options: ReadOptions  # with which to read the copy


def plant(draft: Draft, each: int, schemes: Schemes = SCHEMES) -> None:
    """Plant every scheme for which the book has the columns and the room."""
    for _ in range(each):
        for name, scheme in schemes.items():
            with suppress(NoRoom):
                draft.marks.append((name, *scheme(draft)))


def plant_in_payments(
    book: Book, target: Path, seed: int, each: int = 3, schemes: Schemes = SCHEMES
) -> PlantedBook:
    """Write the columns that play a role, with `each` of every scheme among the rows, as CSV."""
    roles = [role for role in _COPIED_ROLES.split() if book.has(role)]
    columns = {role: "spend" if role == "amount" else quote_name(role) for role in roles}
    units = {f"unit {n}" if n else "unit": quote_name(name) for n, name in enumerate(book.units)}
    columns |= {name: f"nullif(trim({column}::TEXT), '')" for name, column in units.items()}
    rows = book.query(
        f"SELECT party, date, {', '.join(columns.values())} FROM lines ORDER BY row_id"
    )
    large = book.value("SELECT quantile_disc(spend, 0.93) FROM lines WHERE spend > 0") or 0
    limit = Decimal(next((limit for limit in _LIMITS if limit >= large), _LIMITS[-1]))
    payments = [dict(zip(["party", "date", *columns], row, strict=True)) for row in rows]
    draft = Draft(payments, limit, Random(seed))
    plant(draft, each, schemes)
    with target.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(columns)
        planted = draft.write(file, list(columns))
    mapping = {role: [role] for role in roles} | ({"unit": list(units)} if units else {})
    return PlantedBook(planted, limit, ReadOptions(roles=mapping))
