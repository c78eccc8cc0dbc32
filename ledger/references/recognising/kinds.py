"""The standard columns of each reference table, and the fields that they are made from."""

from dataclasses import dataclass

DETAILS = (
    *("iban", "bank_account", "bank_code", "address", "address_2", "house", "city", "postcode"),
    *("phone", "mobile", "email", "tax_id"),
)
DATES = frozenset(
    {"created", "blocked_on", "joined", "started", "left", "date", "order_date", "receipt_date"}
    | {"valid_from", "valid_to", "invoice_date", "due"}
)
NUMBERS = frozenset(
    {"ordered", "received", "quantity", "unit_price", "price_unit", "amount", "least"}
)


@dataclass(frozen=True)
class Form:
    fields: tuple[str, ...]  # looked for in the header; of two that fit as well, the first wins
    columns: dict[str, tuple[str, ...]]  # standard column -> the fields that can fill it
    needs: tuple[tuple[str, ...], ...]  # one field of each group
    naming: tuple[str, ...]  # the standard columns that tell one row from another


def _same(*names: str) -> dict[str, tuple[str, ...]]:
    return {name: (name,) for name in names}


_VENDOR = _same("vendor_id", "vendor")
_GOODS = _same("order_line", "item", "description")
_CONTACT = _same("bank_account", "iban", "address", "postcode", "phone", "mobile", "email")
FORMS = {
    "vendors": Form(
        fields=(
            *("vendor_id", "vendor", *DETAILS, "own_id", "own_name", "contact", "account_holder"),
            *("vendor_type", "blocked_on", "status", "blocked", "active", "created", "created_by"),
            "terms",
        ),
        columns={"vendor_id": ("vendor_id", "own_id"), "vendor": ("vendor", "own_name")}
        | _CONTACT
        | _same("tax_id", "contact", "account_holder", "vendor_type", "status", "blocked")
        | _same("blocked_on", "created", "created_by"),
        needs=(("vendor_id", "vendor", "own_id", "own_name"),),
        naming=("vendor_id", "vendor"),
    ),
    "staff": Form(
        fields=(
            *("staff_id", "first_name", "last_name", "name", *DETAILS, "user", "own_id", "job"),
            *("personal", "joined", "started", "left", "status"),
        ),
        columns={"staff_id": ("staff_id", "own_id")}
        | _same("name", "user", "job")
        | _CONTACT
        | {"tax_id": ("tax_id",), "joined_on": ("joined", "started"), "left_on": ("left",)},
        needs=(("staff_id", "name", "last_name", "user"),),
        naming=("staff_id", "name"),
    ),
    "orders": Form(
        fields=(
            *("order_number", "order_date", "date", *_VENDOR, "ordered", "received", "quantity"),
            *(*_GOODS, "amount", "unit_price", "price_unit", "currency", "status", "buyer", "due"),
            *("created", "document", "own_name"),
        ),
        columns={"order_number": ("order_number", "document")}
        | {"date": ("order_date", "date", "created")}
        | {"vendor_id": ("vendor_id",), "vendor": ("vendor", "own_name")}
        | _GOODS
        | {"quantity": ("ordered", "quantity")}
        | _same("unit_price", "amount", "currency", "received", "status", "buyer"),
        needs=(("order_number", "document"),),
        naming=("order_number", "order_line", "item", "description"),
    ),
    "receipts": Form(
        fields=(
            *("order_number", "receipt", "receipt_date", "date", *_VENDOR, "received", "ordered"),
            *("quantity", *_GOODS, "amount", "receiver", "movement_type"),
        ),
        columns=_same("receipt", "order_number")
        | {"date": ("receipt_date", "date")}
        | _VENDOR
        | _GOODS
        | {"quantity": ("received", "quantity"), "amount": ("amount",)},
        needs=(("order_number",),),
        naming=("order_number", "receipt", "date", "order_line", "item"),
    ),
    "prices": Form(
        fields=(
            *(*_VENDOR, "item", "description", "unit_price", "price_unit", "currency", "least"),
            *("valid_from", "valid_to"),
        ),
        columns=_VENDOR
        | _same("item", "description", "unit_price", "currency", "valid_from", "valid_to"),
        needs=(("item", "description"), ("unit_price",)),
        naming=("vendor_id", "vendor", "item", "description", "valid_from"),
    ),
    "trial_balance": Form(
        fields=("account", "account_name", "account_type", "as_of"),
        columns=_same("account", "account_name", "account_type"),
        needs=(("account", "account_name"),),
        naming=("account", "account_name", "date"),
    ),
}
