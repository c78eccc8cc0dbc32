"""One party for all the spellings of a vendor, and none for a placeholder."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from ..cells.locales import plain
from ..columns.vocabulary import words
from ..store import Store
from ..table import SourceTable

PLACEHOLDER = re.compile(
    r".*\b(redact(ed|ion)?|withheld|anonymi[sz]ed|personal (data|information|details))\b.*"
    r"|(various|misc|miscellaneous|sundry|one ?(time|off)|unknown|other|multiple|divers\w*|generic)"
    r"( (vendor|supplier|payee|creditor|individual|payment|lieferanten|kreditoren|fournisseur)s?)*"
    r"|n ?a|none|null|nan|blank|tb[acd]|x{2,}|0+|not (known|available|applicable|specified|given)"
    r"|(private )?individuals?|confidential|no (name|vendor|supplier)|unbekannt|inconnu|cpd|"
    r"|fournisseurs? divers|name removed"
)
PROCESSOR = re.compile(
    r"^(?:(?:paypal|pp|sq|squ|tst|sp|sumup|iz|zettle|ztl|stripe|wpy|py|in|int|fs|2co|eb|ckm|dri"
    r"|wf|clv|bt|nyx|gpay|crv|ls|wav|dnh|paddle\.net|paddle)[ _]*\*+ *)+(?=.*[a-z])",
    re.IGNORECASE,
)
# Card networks print these sellers under several unrelated names.
BRANDS = {
    r"(amazon web services|aws)\b": "Amazon Web Services",
    r"(www\.)?(amzn|amazon(\.| ?\*|$"
    r"| ?(mktp|market|prime|eu\b|uk\b|ca\b|payments|business|digital))"
    r"|amz ?\*|amzamazon)": "Amazon",
}
LEGAL_FORM = re.compile(
    r"(?:[ ,.]+(?:ltd|limited|inc|incorporated|llc|l\.l\.c|llp|lp|plc|corp|corporation|co|company"
    r"|gmbh|mbh|ag|kg|ohg|ug|e\.v|sa|s\.a|sas|s\.a\.s|sarl|s\.a\.r\.l|eurl|bv|b\.v|nv|pty|pvt|pc"
    r"|pllc|ulc|ltee|srl|&|and)\.?)+$",
    re.IGNORECASE,
)
ORDER_CODE = re.compile(r" *\*+ *(?=[\w-]*\d).*|(?<=[\w.]) *# *\w*\d.*|^# ?\d+ +|~\d+$|[ *#]+$")
CODE_MARKS = frozenset("*#~")  # one of which every order code holds
ON_CARDS = re.compile(
    r"(?<=.{4})\*.*"  # what was bought
    r"|[ /-]+(?:[a-z]{0,2}\d{3}|\d[\d -]*$|(?=\w*\d[a-z]+\d)\w{5}|(?=\w*\d\w*\d)\w{6,}$).*"
    r"|(?<=[a-z]{4})\d{4}.*",
    re.IGNORECASE,
)
NUMBERED = re.compile(
    r"(individual|vendor|supplier|payee|merchant|customer|client|employee|person|company|party"
    r"|contractor|shop|store|seller|firm|local|district|unit|check|cheque|lieferant|fournisseur"
    r"|.{0,2})",
    re.IGNORECASE,
)


def with_parties(
    store: Store,
    relation: str,
    columns: set[str],
    tables: list[SourceTable],
    told: Mapping[str, str],
) -> str:
    """The relation with `party`. `told` holds the user's corrections."""
    name, number = (n if n in columns else "NULL::VARCHAR" for n in ("vendor", "vendor_id"))
    written = f"coalesce({name}, {number})"
    rows = store.rows(
        f"""SELECT {written}, count(*), count({name}) FROM {relation}
        WHERE {written} IS NOT NULL GROUP BY 1"""
    )
    names = {text: count for text, count, named in rows if named}
    parties = {text: None if is_placeholder(text) else text for text, _, named in rows if not named}
    parties |= group_names(names, on_cards=any(map(_is_statement, tables)))
    parties |= {text.strip(): party.strip() or None for text, party in told.items()}
    lookup = store.save_rows({"written": "VARCHAR", "party": "VARCHAR"}, parties.items())
    return f"""(SELECT own.*, parties.party FROM {relation} AS own
        LEFT JOIN {lookup} AS parties ON parties.written = {written})"""


def _is_statement(table: SourceTable) -> bool:
    headers = " ".join(words(column.header) for column in table.columns).split()
    described = table.roles.get("vendor", False) == table.roles.get("description")
    return described or "card" in headers or "merchant" in headers


def group_names(counts: Mapping[str, int], on_cards: bool) -> dict[str, str | None]:
    """Each name as written, with its party. `counts` gives the rows that carry each name.

    A bare number after a name is a store's only on card statements: elsewhere it tells two
    companies apart.
    """
    on_cards = on_cards or sum("*" in name or "#" in name for name in counts) > len(counts) / 20
    cleaned = {name: _clean(name, on_cards) for name in counts}
    keys = {name: _key(clean) for name, clean in cleaned.items()}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, key in keys.items():
        spellings[key][cleaned[name]] += counts[name]
    parties = {
        key: min(seen, key=lambda spelling: (-seen[spelling], spelling))
        for key, seen in spellings.items()
    }
    return {name: None if is_placeholder(name) else parties[key] for name, key in keys.items()}


def is_placeholder(name: str) -> bool:
    return bool(PLACEHOLDER.fullmatch(" ".join(re.findall(r"[^\W_]+", plain(name[:200])))))


def _clean(name: str, on_cards: bool) -> str:
    text = " ".join(name.split())
    if len(text) > 200:
        return text
    text = PROCESSOR.sub("", text)
    for pattern, brand in BRANDS.items():
        if re.match(pattern, text, re.IGNORECASE):
            return brand
    if not on_cards and CODE_MARKS.isdisjoint(text):  # most names, and the patterns are slow
        return text
    for code in (ORDER_CODE, ON_CARDS) if on_cards else (ORDER_CODE,):
        stem = code.sub("", text).strip()
        if not NUMBERED.fullmatch(stem) and re.search(r"[^\W\d]", stem):
            text = stem
    return text


def _key(name: str) -> str:
    text = plain(name)
    text = (LEGAL_FORM.sub("", text) if len(text) <= 200 else text).removeprefix("the ") or text
    return re.sub(r"[\s!-/:-@\[-`{-~’–]+", "", text.replace("&", " and ")) or text
