"""Bank statements to time, in the banks' own formats."""

from datetime import date, timedelta
from pathlib import Path

# What comes before the entries, each entry, and what comes after.
FORMS = {
    ".ofx": (
        "<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR<BANKTRANLIST>",
        "<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>{day:%Y%m%d}<TRNAMT>-{sum}.50<FITID>{n}"
        "<NAME>{payee}</STMTTRN>",
        "</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>",
    ),
    ".mt940": (
        ":20:STATEMENT\n:25:12345678\n:28C:1\n:60F:C250101EUR0,00",
        ":61:{day:%y%m%d}D{sum},50NTRF{n}\n:86:{payee}",
        ":62F:D251231EUR0,00",
    ),
    ".camt": (
        "<Document><BkToCstmrStmt><Stmt>",
        "<Ntry><Amt Ccy='EUR'>{sum}.50</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts>"
        "<BookgDt><Dt>{day}</Dt></BookgDt><NtryDtls><TxDtls><RltdPties><Cdtr><Nm>{payee}</Nm>"
        "</Cdtr></RltdPties></TxDtls></NtryDtls></Ntry>",
        "</Stmt></BkToCstmrStmt></Document>",
    ),
}


def write_statement(path: Path, size: int) -> Path:
    """The path's suffix chooses the format."""
    before, entry, after = FORMS[path.suffix]
    days = (date(2025, 1, 1) + timedelta(364 * n // size) for n in range(size))
    entries = (
        entry.format(n=n, day=day, sum=n * 37 % 5000, payee=f"Supplier {n % 200}")
        for n, day in enumerate(days)
    )
    path.write_text("\n".join([before, *entries, after, ""]), encoding="utf-8")
    return path
