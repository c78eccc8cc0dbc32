"""Words that assert what only a record can prove: that money came back, or was approved."""

import re

from .figures import MONTH

_GIVEN_BACK = r"refunded|reversed|credited|voided|repaid|reimbursed|(?:paid|given|sent) back"
GIVEN_BACK = re.compile(rf"\b(?:was|were|been)(?: \w+)? (?:{_GIVEN_BACK})\b", re.IGNORECASE)
CREDIT = re.compile(
    rf"\b(?:{_GIVEN_BACK}|(?:a|the) (?:refund|reversal)|refund of|credit (?:note|memo|of))\b",
    re.IGNORECASE,
)
APPROVAL = re.compile(r"\b(?:approv(?:ed|al)|authori[sz](?:ed|ation)|signed off)\b", re.IGNORECASE)
# In a memo, in the languages that the reader knows.
ASSERTS = re.compile(
    r"\b(?:appro(?:v|uv)|autori[sz]|authori[sz]|sign(?:ed)?[ -]off|ok(?:ay|'d|ed)?\b|agreed"
    r"|verified|confirmed|refund|revers|credited|credit (?:note|memo)|void|repaid|paid back|cancel"
    r"|duplicat|resubmi|re-?sent|genehmig|freigeg|erstatt|gutschrift|storn|rembours|aprobad"
    r"|reembols)",
    re.IGNORECASE,
)
# What can account for a sum or a repeat: a quantity, a period, or a stage of payment.
TERMS = re.compile(
    rf"\d|{MONTH}|\b(?:deposit|balance|instal+ment|advance|prepa(?:id|y)|arrear|retention|final"
    r"|first|second|half|phase|stage|milestone|week|month|quarter|annual|year|bulk|one-off"
    r"|anzahl|raten?\b|jahr|acompte|solde|annuel|anticipo|anual)",
    re.IGNORECASE,
)
DOUBT = re.compile(
    r"\b(?:no|not|none|never|nothing|without|nor|neither|rather than|whether|if|unless|may|might"
    r"|could|would|should|limit|threshold)\b|n['’]t",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(r"[.;,:] | (?:so|and|but|because|since) ")


def asserts(pattern: re.Pattern[str], sentences: list[str]) -> bool:
    """Whether some clause says it outright. "It was refunded so there is no loss" does."""
    clauses = (part for sentence in sentences for part in CLAUSE_END.split(sentence))
    return any(pattern.search(clause) and not DOUBT.search(clause) for clause in clauses)


def plain_words(text: str) -> str:
    """Without case or punctuation. Chinese and Japanese have a word to a character."""
    return " ".join(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold()))


def undated(text: str | None) -> str:
    """Electricity for August is the same goods as electricity for May."""
    return plain_words(re.sub(rf"(?i:{MONTH}|\bmay\b|\b20\d\d\b)", " ", text or ""))


def holds_words(text: str, words: str) -> bool:
    wanted = plain_words(words)
    return bool(wanted) and f" {wanted} " in f" {plain_words(text)} "
