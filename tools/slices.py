"""A part of the book to examine on its own, such as one month or one department."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import date

from pydantic import Field

from ..ledger import Book, quote_name
from .contract import Options, ToolError


class Slice(Options):
    vendor: str | None = Field(default=None, description="Part of a vendor's name")
    account: str | None = Field(default=None, description="Part of an account's name")
    unit: str | None = Field(default=None, description="Part of a department or cardholder")
    user: str | None = Field(default=None, description="Part of a user's name")
    since: date | None = None
    until: date | None = None

    @contextmanager
    def of(self, book: Book) -> Generator[Book]:
        given = self.model_dump(include=set(Slice.model_fields), exclude_none=True)
        if not given:
            yield book
            return
        units = ", ".join(["unit", *map(quote_name, book.units)])
        conditions = {
            "vendor": "contains(lower(concat_ws('|', party, vendor, vendor_id)), lower($vendor))",
            "account": "contains(lower(account), lower($account))",
            "unit": f"contains(lower(concat_ws('|', {units})), lower($unit))",
            "user": 'contains(lower("user"), lower($user))',
            "since": "date >= $since",
            "until": "date <= $until",
        }
        with book.where(" AND ".join(conditions[name] for name in given), given) as part:
            if not part.size:
                raise ToolError("no rows match " + ", ".join(f"{k} {v}" for k, v in given.items()))
            yield part
