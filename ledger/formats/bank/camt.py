"""ISO 20022 CAMT.053 statements of any version, and their kin CAMT.052 and CAMT.054."""

from decimal import Decimal
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...source import ReadError
from .statement import Balance, Movement, Statement, day_in, figure_in, tidy

STATEMENTS = ("Stmt", "Rpt", "Ntfctn")
PLACED = {*STATEMENTS, "Bal", "Ntry", "TxDtls"}
OPENING = ("OPBD", "PRCD")


def camt_statements(text: str) -> list[Statement]:
    """Each entry is read as soon as it ends, so that the whole tree is never held."""
    statements: list[Statement] = []
    tree = TreeBuilder()
    parser = expat.ParserCreate(namespace_separator=" ")

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        if tag in PLACED:
            attributes["line"] = str(parser.CurrentLineNumber)
            if tag in STATEMENTS:
                statements.append(Statement(parser.CurrentLineNumber))
        tree.start(tag, attributes)

    def end(name: str) -> None:
        element = tree.end(name.rpartition(" ")[2])
        if element.tag == "Ntry" and statements:
            _add_entry(statements[-1], element)
            element.clear()
        elif element.tag in STATEMENTS:
            _describe(statements[-1], element)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ReadError(f"the CAMT statement is not valid XML ({error})") from None
    return statements


def _text(element: Element, *paths: str) -> str | None:
    """The text at the first of these paths that has any."""
    for path in paths:
        if text := tidy(*(found.text for found in element.iterfind(path))):
            return text
    return None


def _signed(amount: Element | None, direction: str | None) -> Decimal | None:
    figure = None if amount is None else figure_in(amount.text)
    if figure is None or direction not in ("CRDT", "DBIT"):
        return None
    return figure if direction == "CRDT" else -figure


def _describe(statement: Statement, element: Element) -> None:
    statement.account = _text(element, "Acct/Id/IBAN", "Acct/Id/Othr/Id")
    interim: list[Balance] = []
    for stated in element.iterfind("Bal"):
        amount = stated.find("Amt")
        figure = _signed(amount, _text(stated, "CdtDbtInd"))
        if amount is None or figure is None:
            continue
        day = day_in(_text(stated, "Dt/*"))
        balance = Balance(int(stated.attrib["line"]), day, figure, amount.get("Ccy"))
        code = _text(stated, "Tp/CdOrPrtry/Cd", "Tp/Cd")
        if code in OPENING:
            statement.opening = balance
        elif code == "CLBD":
            statement.closing = balance
        elif code == "ITBD":
            interim.append(balance)
    # The pages of a long statement meet at interim balances.
    if interim and not statement.opening and (statement.closing or len(interim) > 1):
        statement.opening = interim.pop(0)
    if interim and not statement.closing:
        statement.closing = interim[-1]


def _add_entry(statement: Statement, entry: Element) -> None:
    line = int(entry.attrib["line"])
    if _text(entry, "Sts/Cd", "Sts") in ("PDNG", "INFO", "FUTR"):
        statement.skipped[line] = "pending"
        return
    direction, stated = _text(entry, "CdtDbtInd"), entry.find("Amt")
    amount = _signed(stated, direction)
    currency = None if stated is None else stated.get("Ccy")
    details = entry.findall("NtryDtls/TxDtls")
    parts = [_part(detail, direction, currency) for detail in details]
    if len(parts) > 1 and None not in parts and sum(filter(None, parts)) == amount:
        for detail, part in zip(details, parts, strict=True):  # a batch, as its payments
            own_line = int(detail.attrib["line"])
            statement.movements.append(_movement(own_line, entry, detail, part, currency))
    else:
        detail = details[0] if len(details) == 1 else Element("TxDtls")
        statement.movements.append(_movement(line, entry, detail, amount, currency))


def _part(detail: Element, direction: str | None, currency: str | None) -> Decimal | None:
    for amount in (detail.find("Amt"), detail.find("AmtDtls/TxAmt/Amt")):
        if amount is not None and amount.get("Ccy") == currency:
            return _signed(amount, _text(detail, "CdtDbtInd") or direction)
    return None


def _movement(
    line: int, entry: Element, detail: Element, amount: Decimal | None, currency: str | None
) -> Movement:
    # A reversal keeps the parties of the payment that it undoes.
    reversal = _text(entry, "RvslInd") in ("true", "1")
    other = "RltdPties/Cdtr" if ((amount or 0) < 0) != reversal else "RltdPties/Dbtr"
    value_date = day_in(_text(entry, "ValDt/*"))
    return Movement(
        line,
        day_in(_text(entry, "BookgDt/*")) or value_date,
        amount,
        currency,
        counterparty=_text(detail, f"{other}/Nm", f"{other}/Pty/Nm"),
        counterparty_account=_text(detail, f"{other}Acct/Id/IBAN", f"{other}Acct/Id/Othr/Id"),
        description=_text(detail, "RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", "AddtlTxInf")
        or _text(entry, "AddtlNtryInf"),
        reference=_text(detail, "Refs/AcctSvcrRef") or _text(entry, "AcctSvcrRef", "NtryRef"),
        type=_text(entry, "BkTxCd/Domn/Fmly/*", "BkTxCd/Prtry/Cd"),
        value_date=value_date,
        cheque=_text(detail, "Refs/ChqNb"),
    )
