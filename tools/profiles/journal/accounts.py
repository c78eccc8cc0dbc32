"""What each account of a journal is for, from its type, its number, its name and its use."""

from ....ledger import Book
from .postings import postings

# The French chart, which every FEC follows. The first prefix that fits decides.
FRENCH_CHART = {
    "suspense": "47[0-58]",
    "clearing": "58|511",
    "cash": "5[1-4]",
    "write_off": "654|658|6714|665|709",
    "expense": "6",
    "revenue": "7",
    "accrual": "15|1688|[2345]9|408|4198|428|438|4486|4686|487",
    "prepaid": "418|4098|4487|4687|48",
    "payable": "40",
    "receivable": "41",
    "payroll": "4[23]",
    "tax": "44",
    "loan": "1[678]|4[56]",
    "equity": "1",
    "fixed": "2",
    "stock": "3",
}
# By the first digit, from 1. Higher numbers may be income or expense.
AMERICAN_CHART = ("asset", "liability", "equity", "income", "expense", "expense")
_SHEET = ("asset", "liability")
_RESULT = ("income", "expense")
# Nature, the types that it may have, and its words. The first that fits decides.
WORDS = (
    ("suspense", (*_SHEET, *_RESULT, "equity"),
     r"suspen[sc]|uncategori[sz]ed|ask my acc|unallocated|unidentified|unreconciled|\bunknown"
     r"|holding acc|attente|ungeklart|klarung|pendientes de aplic|tussenrekening|vraagpost"),
    ("accrual", ("liability", "asset"),
     r"allowance for|provision for (bad|doubt)|(doubtful|bad debts?) (allow|prov|reserve)"),
    ("write_off", _RESULT,
     r"bad ?debt|doubtful|writ(e|ten).?(off|down)|shrinkage|over.{0,5}short|discounts? (given|all)"
     r"|sales (returns|discounts|allow)|returns and allow|forderungsverlust|irrecouvr|incobrable"),
    ("prepaid", ("asset",),
     r"prepa(id|y)|accrued (income|rev)|unbilled|deferred (cost|exp|charge)|contract asset"),
    ("expense", ("expense",), r"expenses?$|^expenses?\b|cost of|\bcogs\b"),
    ("accrual", ("liability",),
     r"accru|provision|reserve|deferred|unearned|ruckstellung|abgrenzung"),
    ("tax", _SHEET,
     r"\b(vat|gst|hst|tva|iva|btw|mwst|ust|moms)\b|(sales|input|output|use) ?tax|tax.*(payable|liab"
     r"|control)|(vor|umsatz)steuer|liabilit.*tax|(revenue|equalization) payable"),
    ("payroll", ("liability",),
     r"(payroll|wages?|salar\w+|pension).*(payable|liab|clearing|control)|liabilit.*(payroll|wage)"
     r"|net (pay|wages)|\bpaye\b"),
    ("loan", _SHEET,
     r"\bloans?\b|notes? payable|mortgage$|borrowing|darlehen|emprunt|prestamo|inter.?company"
     r"|due (to|from)|related part|(director|shareholder|officer|employee)\S* (current|adv)"),
    ("receivable", ("asset",), r"receivable|debtors?|\ba/r\b|forderung|debitor|\bclient(e?s)\b"),
    ("payable", ("liability",),
     r"payable|creditors?|\ba/p\b|verbindlichk|kreditor|fournisseur|proveedor|crediteur"),
    ("fixed", ("asset",), r"accum\w*\.? (dep|amort)|fixed asset|in progress|capitali[sz]ed"),
    ("clearing", _SHEET, r"clearing|undeposited|in transit|geldtransit|verrechnung|\bgr.?ir\b"),
    ("expense", ("expense",),
     r"expen[sc]|\bcosts?\b|charges|\bfees?\b|\brent|repair|maintenance|depreciation|\bhire\b"
     r"|supplies|purchases|insurance|wages|salar|aufw[ae]nd|kosten|gastos|compras"),
    ("revenue", ("income",), r"income|revenue|\bsales\b|turnover|erlos|ertrag|ventas|ingresos"),
    ("cash", _SHEET,
     r"\bban(k|que|co)|\bcash\b|che(ck|qu)ing|savings|current acc|kasse|caisse|\bcaja\b|paypal"
     r"|credit ?card|mastercard|\bvisa\b|\bamex\b"),
    ("stock", ("asset",), r"inventor|\bstocks?\b|raw material|finished goods|vorrat|bestand"),
    ("fixed", ("asset",),
     r"equipment|machine|\bplant\b|building|vehicle|truck|furniture|fixtures|property|goodwill"
     r"|leasehold|intangible|software|depreciation|\bland\b|anlage|fuhrpark"),
    ("equity", ("equity",), r"equity|capital|retained|drawings?\b|dividends? paid|eigenkapital"),
)  # fmt: skip
BY_TYPE = {"income": "revenue", "expense": "expense", "equity": "equity"}
RESULT = "('revenue', 'expense', 'write_off')"
# What stands on the other side of everyday business, and so says little about an entry.
SETTLING = "('cash', 'clearing', 'control', 'payable', 'receivable')"
HUB = 8  # accounts that one must face before it is taken for a bank or a control account
POOLED = "divers|sundry|misc|various|fournisseurs|clients|creditors|debtors"
ONE_SIDED = 0.75


def accounts(book: Book) -> str:
    """A row per account, with its `nature`: a key of `FRENCH_CHART`, `control` or `other`.

    Where nothing names it, the nature is `guessed` from the account's use. A guess may weigh, but
    no sentence may state it. `partners` counts the accounts that it faces.
    Some charts give each supplier or customer its `own_account`.
    """
    by_number = " ".join(
        f"WHEN regexp_matches(account, '^({prefix})') THEN '{nature}'"
        for nature, prefix in FRENCH_CHART.items()
    )
    by_words = " ".join(
        f"WHEN coalesce(type IN {list(types)}, true) AND regexp_matches(words, '{words}')"
        f" THEN '{nature}'"
        for nature, types, words in WORDS
    )
    by_digit = f"{list(AMERICAN_CHART)}[try_cast(account[1] AS INT)]"
    by_type = " ".join(f"WHEN type = '{kind}' THEN '{nature}'" for kind, nature in BY_TYPE.items())
    return book.derive(
        "journal_accounts",
        f"""WITH used AS MATERIALIZED (
            SELECT account, avg(is_debit::INT) AS debit_share
            FROM {postings(book)} GROUP BY account
        ), faced AS (
            SELECT unnest([debited, credited]) AS name FROM (
                SELECT DISTINCT arg_max(hash(account), (amount, hash(account))) AS debited,
                       arg_min(hash(account), (amount, hash(account))) AS credited
                FROM {postings(book)} GROUP BY entry_no)
        ), chart AS (
            SELECT bool_or(account ^@ '401' OR account ^@ '411') AND bool_or(account ^@ '51')
                   AND avg(debit_share) FILTER (account ^@ '6') > 0.5
                   AND coalesce(avg(debit_share) FILTER (account ^@ '7') < 0.5, true)
                   AND avg(debit_share) FILTER (account ^@ '4') > 0.2 AS french,
                   avg(debit_share) FILTER (regexp_matches(account, '^4\\d\\d')) < 0.3
                   AND avg(debit_share) FILTER (regexp_matches(account, '^[56]\\d\\d')) > 0.7
                   AND bool_or(account ^@ '1') AND NOT french AS american
            FROM used
        ), described AS (
            SELECT used.*, french,
                   coalesce(stated, IF(american, {by_digit}, NULL)) AS type,
                   coalesce(partners, 0) AS partners,
                   strip_accents(lower(regexp_replace(account, '([a-z])([A-Z])', '\\1 \\2', 'g')))
                       AS words
            FROM used CROSS JOIN chart
            LEFT JOIN (SELECT name, count(*) AS partners FROM faced GROUP BY name)
                ON name = hash(account)
            LEFT JOIN (SELECT account, min(account_type) AS stated FROM lines GROUP BY account)
                USING (account)
        ), named AS (
            SELECT described.*, IF(french, CASE {by_number} END, CASE {by_words} {by_type} END)
                       AS named
            FROM described
        )
        SELECT account, debit_share, partners, named IS NULL AS guessed,
               coalesce(named IN ('payable', 'receivable')
                        AND count(*) OVER (PARTITION BY named) >= {HUB}
                        AND NOT regexp_matches(words, '{POOLED}'), false) AS own_account,
               coalesce(IF(named = 'loan' AND partners >= {HUB}, 'control', named), CASE
                   WHEN partners >= greatest({HUB}, (SELECT max(partners) / 5 FROM named))
                        OR type IN {_SHEET} AND partners >= {HUB} / 2 AND debit_share < 0.25
                       THEN 'control'
                   WHEN type IS NOT NULL THEN 'other'
                   WHEN debit_share >= {ONE_SIDED} THEN 'expense'
                   WHEN 1 - debit_share >= {ONE_SIDED} THEN 'revenue' ELSE 'other' END) AS nature
        FROM named""",
    )
