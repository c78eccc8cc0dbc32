"""OFX and QFX, both SGML (1.x) and XML (2.x).

Banks leave out end tags and break the schema freely, so the tags are read as HTML's are.
"""

import html
import re
from html.parser import HTMLParser

from ...source import ReadError
from .statement import Balance, Movement, Statement, day_in, figure_in, tidy

STATEMENTS = ("stmtrs", "ccstmtrs", "invstmtrs")
# Aggregates inside a transaction whose fields would be taken for another's.
NESTED = ("bankacctto", "ccacctto", "currency", "origcurrency")
NOT_BOOKED = {"stmttrnp": "pending", "invtran": "investment transaction"}
CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)


def ofx_statements(text: str) -> list[Statement]:
    parser = _Parser()
    parser.feed(CDATA.sub(lambda found: html.escape(found[1]), text))
    parser.close()
    if parser.statement:
        raise ReadError("the OFX statement is cut short; download it again")
    return parser.statements


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.statements: list[Statement] = []
        self.statement: Statement | None = None
        self.currency: str | None = None
        self.record: tuple[str, int] | None = None  # the open transaction or balance, and its line
        self.fields: dict[str, str] = {}
        self.prefix = ""
        self.field = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        line, _ = self.getpos()
        self.field = self.prefix + tag
        if tag in STATEMENTS:
            self.statement, self.currency = Statement(line), None
            self.statements.append(self.statement)
        elif tag in ("stmttrn", "ledgerbal"):
            self._close_record()
            self.record = tag, line
        elif tag in NESTED:
            self.prefix = f"{tag}."
        elif tag in NOT_BOOKED and self.statement:
            self.statement.skipped[line] = NOT_BOOKED[tag]

    def handle_data(self, data: str) -> None:
        if not self.statement or not self.field or not data.strip():
            return
        if self.record:
            self.fields[self.field] = self.fields.get(self.field, "") + data
        elif self.field == "curdef":
            self.currency = data.strip().upper()
        elif self.field == "acctid":
            self.statement.account = self.statement.account or data.strip()

    def handle_endtag(self, tag: str) -> None:
        self.field = ""
        if tag in NESTED:
            self.prefix = ""
        elif tag in ("stmttrn", "ledgerbal", "banktranlist", *STATEMENTS):
            self._close_record()
        if tag in STATEMENTS:
            self.statement = None

    def _close_record(self) -> None:
        if self.statement and self.record:
            tag, line = self.record
            if tag == "stmttrn":
                self.statement.movements.append(_movement(line, self.fields, self.currency))
            elif (amount := figure_in(self.fields.get("balamt"))) is not None:
                day = day_in(self.fields.get("dtasof"))
                self.statement.closing = Balance(line, day, amount, self.currency)
        self.record, self.fields, self.prefix = None, {}, ""


def _movement(line: int, fields: dict[str, str], currency: str | None) -> Movement:
    cheque = tidy(fields.get("checknum"))
    return Movement(
        line,
        day_in(fields.get("dtposted")),
        figure_in(fields.get("trnamt")),
        # Under CURRENCY the amount is in that currency; under ORIGCURRENCY it is converted.
        tidy(fields.get("currency.cursym")) or currency,
        counterparty=tidy(fields.get("name")),
        counterparty_account=tidy(fields.get("bankacctto.bankid"), fields.get("bankacctto.acctid")),
        description=tidy(fields.get("memo")),
        reference=tidy(fields.get("fitid")),
        type=tidy(fields.get("trntype")),
        cheque=cheque if cheque and cheque.strip("0") else None,
    )
