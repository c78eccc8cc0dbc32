"""What headers are called, in English, French and German, and by the common ERP systems.

Each role lists patterns for a whole header, best first. Some roles here only help to read
another: `side` signs an amount, `account_name` joins `account`, `time` joins `date`.
"""

import re
from functools import lru_cache

from ..cells.amounts import CURRENCY_CODES
from ..cells.dates import plain

ABBREVIATIONS = {
    short: word
    for word, shorts in {
        "account": "acct acc accnt acnt",
        "amount": "amt amnt amounts",
        "category": "cat",
        "centre": "center ctr",
        "currency": "cur curr ccy crcy",
        "date": "dt",
        "department": "dept departmental",
        "description": "desc descr descrptn descriptions discription",
        "document": "doc",
        "invoice": "inv",
        "number": "no nr num nbr nummer numero n",
        "payment": "pmt pymt payments",
        "posting": "pstng",
        "quantity": "qty quant",
        "reference": "ref",
        "transaction": "trans trx txn tx tran transactions",
        "value": "val",
        "vendor": "supplier suppliers vend supp creditor",
    }.items()
    for short in shorts.split()
}
ID = "(number|id|code|key|reference)"
PARTY = (
    "(vendor|payee|merchant|beneficiary|recipient|counterparty|counter party|contractor|seller"
    "|fournisseur|beneficiaire|tiers|lieferant|kreditor|(zahlungs)?empfanger|proveedor)"
)
ACCOUNT = "((g l|gl|general ledger|ledger|nominal|natural|main|distribution) )?account"
ENTRY = "(journal|je|jnl|entry|journal entry|voucher|gl journal)"
ENTERED = "(entered|entry|created|creation|create|input|recorded|captured)"
MONEY = "(amount|value|total|spend|cost|montant|betrag|importe|bedrag)"
OWN_CURRENCY = "(local|lc|loc|home|base|functional|company code|accounted|billing|billed|reporting)"

VOCABULARY: dict[str, tuple[str, ...]] = {
    "date": (
        "date|datum|fecha|ecriture date|date (d )?(ecriture|operation|comptable)"
        "|buchungs(datum|tag)"
        "|(transaction|payment|pay|paid|check payment|check|cheque) date( ?time)?|budat"
        "|date (paid|of (payment|transaction))|date (de |du )?(paiement|reglement)"
        "|zahl(ungs)?datum",
        "(posting|accounting|gl|g l|effective|booking|journal|ledger) date|.*(paid|payment) date"
        "|date ?time|time ?stamp|posting day|paid( on)?|date de comptabilisation",
        "(document|invoice|bill|post|posted|purchase|expense|order|completed) date|bldat"
        "|(beleg|rechnungs)datum|piece date|date (de )?(la )?(facture|piece)",
        "(?!.*(due|birth|expir|scheduled|start|end|let|echeance|fallig)).*(deliver.* date)",
        r"(?!.*(due|birth|expir|let|echeance|fallig))(.*\bdate\b.*|.*datum|day|when|time"
        "|buchung|valuta|wertstellung|created( at)?|sent( at)?)",
    ),
    "posted_at": (
        f"(posted|{ENTERED}) (at|on|timestamp|date ?time)|{ENTERED} date( time)?|cpudt"
        f"|date {ENTERED}|erfasst am|erfassungsdatum|date de saisie|created|entered",
        "posted( date)?|date posted",
    ),
    "posted_time": (
        f"(posted|posting|{ENTERED}) (time|at)|time (of entry|{ENTERED})|cputm|erfasst um",
    ),
    "time": ("(transaction |payment )?time|uhrzeit|heure",),
    "amount": (
        f"amount|betrag|montant|importe|bedrag|umsatz( ohne.*)?|dmbtr|amount (in )?{OWN_CURRENCY}.*"
        f"|{OWN_CURRENCY} (currency )?(amount|value)|betrag in (hauswahrung|hw)",
        f"(transaction|payment|paid|line|line item|distribution|signed) {MONEY}|amount paid|wrbtr"
        "|(zahl|buchungs|rechnungs)betrag|montant (ttc|paye|regle)",
        f"(invoice |total )?gross( {MONEY})?|(invoice|total|bill) {MONEY}|total|brutto(betrag)?"
        "|(.* )?(inc|incl|including) (vat|tax).*|amount gross|total ttc",
        f"(invoice |total )?nett?( {MONEY})?|(check |cheque )?{MONEY}|amount net|netto(betrag)?"
        "|montant ht|summe"
        "|(.* )?(ex|exc|excl|excluding|net of) (vat|tax).*",
        r"(?!.*\b(vat|tax|tva|discount|balance|budget|fee|limit|date|unit|freight|debit|credit"
        rf"|centre|code|type|number|id|description)\b)(.*\b{MONEY}\b.*|.*betrag)",
        "payment|paid|expenditure|expense|spent|sum|price|charge|sales|revenue|.*amount.*",
    ),
    "debit": (
        f"({OWN_CURRENCY} )?(amount |montant )?(debits?|dr|soll)( amount| value)?|sollbetrag"
        "|umsatz soll",
        "withdrawals?( amount)?|(paid|money) out|outflow|spent|belastung|ausgang|entered (dr|debit)"
        "|debit (amount )?(source|euros?|in .*)",
    ),
    "credit": (
        f"({OWN_CURRENCY} )?(amount |montant )?(credits?|cr|haben)( amount| value)?|habenbetrag"
        "|umsatz haben",
        "deposits?( amount)?|(paid|money) in|inflow|received|gutschrift|eingang|entered (cr|credit)"
        "|credit (amount )?(source|euros?|in .*)",
    ),
    "side": (
        ".*(debit (or )?credit|credit (or )?debit|soll haben|dr cr|cr dr|drcr).*|d c|dc|s h|sh"
        "|shkzg"
        "|sens|side|sign|d c indicator|(transaction |entry |posting )?type|indicator|direction",
    ),
    "balance": ("(running |account |closing )?(balance|bal)|solde|saldo|kontostand",),
    "currency": (
        "((amount|transaction|payment|invoice) )?currency( code)?|devise|wahrung|waehrung|waers"
        "|monn|monnaie|wkz( umsatz)?|moneda|commodity",
        r".*\bcurrency( code| key)?|hwaer|hauswahrung|l ?currency|lcurr",
    ),
    "vendor": (
        f"{PARTY}( ?name)?|name of {PARTY}|nom (du )?{PARTY}|lieferantenname|kreditorenname|paid to"
        "|comp aux lib",
        f"(partner|contact|party|trading|business partner|customer vendor)( name)?|raison sociale"
        rf"|(?!.*\b(type|{ID}|date|group|category|site|address|postcode|city|country|account|term"
        rf"|vat|tax|iban|bank|status|class|size|state|zip)\b).*\b{PARTY}\b.*|.*begunstigter.*",
        "name( 1)?|nom|company( name)?|firma|store|shop|provider|to",
        "(customer|client|employee)( name)?|kunde",
    ),
    "vendor_id": (
        f"{PARTY} (account )?{ID}|{PARTY} account|{ID} {PARTY}|lifnr|comp aux number"
        "|(lieferanten|kreditoren) ?(nummer|nr|number)",
    ),
    "bank_account": (
        rf"(.* )?iban|.*\bbank account( number)?|{PARTY} bank( details)?|rib|bankverbindung"
        "|bankkonto",
    ),
    "address": (
        f"({PARTY} |remit(tance)? (to )?|street )?(address|adresse|anschrift)( line)?( 1)?",
    ),
    "category": (
        "(merchant (type|category)|mcc|sic)( code)? (description|name)|merchant category( name)?",
        "mcc( code)?|merchant (type|category code( mcc)?|group)|sic code",
        "category|categorie|kategorie",
    ),
    "account": (
        f"{ACCOUNT}( {ID})?|(gl|g l|nominal)( code)?|n c|(sach)?konto( ?(number|nummer))?|hkont"
        "|saknr"
        "|racct|compte( number| general)?|number (de )?compte|(account|code) combination|cuenta"
        "|(debit|dr) account|sollkonto|compte debite?",
    ),
    "account_name": (
        f"({ACCOUNT}|gl|nominal)( code)? (full )?(name|description|title|text)|compte lib"
        "|(libelle|intitule) (du |de )?compte|konto(name|bezeichnung)"
        "|kontenbe(schriftung|zeichnung)",
        "detailed expen\\w+ type|expen\\w+ (type|description)( .*)?|commit\\w* item( name)?"
        "|subjective( description)?|kostenart|full name|object( description)?",
        "(expen\\w+|spend|cost) category|type of expen\\w+|.* category",
    ),
    "contra": (
        "gegenkonto.*|(contra|offset(ting)?) account|compte de contrepartie|(credit|cr) account"
        "|habenkonto|compte credite?",
    ),
    "split": ("(item )?split( account.*)?",),
    "account_type": (f"{ACCOUNT} (type|class|category|group)|kontoart|type de compte",),
    "description": (
        "((je |journal )?line |item |transaction |payment )?(description|memo|narrative|narration)"
        "|memo description|(business )?purpose( of .*)?|particulars"
        "|libelle( .*(ecriture|operation))?"
        "|ecriture lib|verwendungszweck|beschreibung|sgtxt|item text|concepto|vwz 1",
        "buchungstext|reason|objet|(transaction |payment )?details?|(payment|invoice) purpose"
        "|item|product( name)?",
        r"(?!.*\b(account|centre|type|tax|vat|division|department|code|category|area)\b)"
        r".*\b(description|memo)\b.*|notes?|comments?|remarks?|payment reference|expense reason",
    ),
    "header_text": ("(je |journal |document )?header (description|text)|bktxt",),
    "invoice": (
        f"(vendor )?(invoice|bill) {ID}|invoice|(number (de )?)?facture( number)?|xblnr"
        "|rechnungs? ?(nummer|nr|number)?|belegfeld 1",
        r".*\binvoice (number|reference)\b.*|vendor reference|external (document number|reference)",
        "piece reference|reference( number)?|referenz|number",
    ),
    "entry": (
        f"{ENTRY} (header )?(number|id)|entry|voucher|journal entry|je|ecriture number"
        "|number (d )?ecriture|belnr|txnidx"
        "|(beleg|buchungs) ?(nummer|nr|number)|beleg",
        f"(accounting )?document( {ID})?|transaction( {ID})?|internal id|(number (de )?)?piece"
        f"|journal( name)?|{ENTRY} (reference|key)",
    ),
    "source": (
        f"({ENTRY} )?source( type| code| name| system)?|(document|transaction|{ENTRY}) type"
        "|journal code|code journal|blart|belegart|origin",
        "type|journal|transaction code|tcode",
    ),
    "user": (
        "(entered|posted|created|prepared|recorded|input|keyed|submitted|requested|raised) by"
        "( user| name| id)?|user( ?name| ?id)?|preparer|usnam|benutzer(name)?|erfasser|erfasst von"
        "|utilisateur|saisi par|clerk|operator",
        "(last )?modified by|requester|requestor",
    ),
    "approver": (
        "(approved|authori[sz]ed|released|reviewed) by( user| name| id)?|approver( name| id)?"
        "|authori[sz]er|genehmigt von|freigegeben von|genehmiger|(approuve|valide) par|approbateur",
    ),
    "quantity": ("(line item |item |order )?quantity|units|quantite|menge|anzahl",),
    "unit_price": (
        "pack price",
        "unit (price|cost|amount)|price( per unit| each)?|prix unitaire|einzelpreis",
    ),
    "id": (
        f"(batch )?(transaction|payment|row|record|line|message|unique) {ID}( .*)?|id|uuid"
        "|number de transaction|transaction",
        f"(document|voucher|check|cheque) {ID}|beleg ?(nummer|nr|number)",
    ),
    "text": (
        "text|message( text| body)?|sms( text)?|body|msg|email (text|body)|content|nachricht",
    ),
    "label": (
        r"label|class|target|(is |transaction )?(fraud|fraudulent|scam|spam|anomaly)( label| flag)?"
        "|isfraud|outcome|insp|inspection( result)?|y",
    ),
    "unit": (
        "(card ?holder|employee|claimant|sales ?(person|man|rep))( (last )?name| id| number)?"
        "|card (number|member)|(cost|profit) centre.*|(business )?unit( code| name)?|expense area.*"
        "|(.* )?(department|divisi?on|directorate)( name| description| label| code| id)?"
        "|service( area| label)?|branch|team|agency( name)?|kostenstelle|kost 1.*|kostl|abteilung"
        "|centre de couts?|departement|direction",
    ),
    "link": (
        r"(.* )?(card|device|e ?mail|emaildomain|addr|ip|terminal|phone)"
        r"( \d+| id| number| info| address| domain| hash| fingerprint)?|(shipping|billing) address"
        f"|(customer|client|payer|sender|receiver|buyer)( {ID})?|name (orig|dest)|cc number",
    ),
}
REPEATING = ("unit", "link")


def words(header: str) -> str:
    """`3 TransAmt. (£)` becomes `transaction amount`."""
    text = re.sub(rf"\((?:[A-Z]|(?:in )?(?:{CURRENCY_CODES}))\)|^\d{{1,2}}\W+(?=\D)", " ", header)
    text = re.sub(rf"(?<=\w)[ _]+(?:in )?(?i:{CURRENCY_CODES})\b", " ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z])(?=\d)", " ", text)
    parts: list[str] = re.findall(
        r"[^\W_]+", plain(text.replace("#", " number ").replace("º", "°"))
    )
    if parts == ["n", "c"]:
        return "n c"
    if re.fullmatch(rf"\W*([£$€]|{CURRENCY_CODES})\W*", header):
        return "amount"
    return " ".join(ABBREVIATIONS.get(part, part) for part in parts)


@lru_cache(maxsize=8192)
def meanings(header: str) -> dict[str, int]:
    """The roles that a header could play, each with its rank: 0 is the surest."""
    if len(header) > 80:
        return {}
    text = words(header)
    ranks: dict[str, int] = {}
    for role, patterns in VOCABULARY.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, text):
                ranks[role] = rank
                break
    return ranks or (meanings(header.rpartition("/")[2]) if "/" in header else {})
