"""The passages that bear on each finding: a rule's clause, the vendor's contract, the policy."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

import numpy as np

from ...findings import Criteria, Finding, Passage
from ...ledger import Book, Row
from ...ledger.documents.document import Document
from ..rules.checks import checks_for, rule_check
from .index import index_of
from .vendors import vendors_of
from .words import terms, words

MOST_PASSAGES = 4
OF_A_CONTRACT, OF_A_POLICY = 3, 2
BEARS_ON = 0.5  # the score from which a general passage is about the finding
ROWS_ASKED = 3
BILLING = "fees, prices and rates, and how they are invoiced and paid in instalments"


def with_passages(findings: Sequence[Finding], book: Book, criteria: Criteria) -> list[Finding]:
    if not book.documents or not findings:
        return list(findings)
    ids = sorted({row for finding in findings for row in finding.row_ids[:ROWS_ASKED]})
    columns = "row_id, party, category, description, invoice, abs(amount) AS amount"
    by_id = {row.row_id: row for row in book.rows(ids, columns)}
    purposes = {check.name: check.purpose for check in checks_for(criteria)}
    rows = [[by_id[row] for row in finding.row_ids[:ROWS_ASKED]] for finding in findings]
    asked = [
        _questions(finding, own, purposes) for finding, own in zip(findings, rows, strict=True)
    ]
    general = _general_passages(book, criteria, asked)
    clauses = {rule_check(r).name: _clause(book.documents, r.source) for r in criteria.rules}
    own_documents = _by_vendor(book)
    illustrated: list[Finding] = []
    for finding, own, questions, policy in zip(findings, rows, asked, general, strict=True):
        documents = {each.file: each for row in own for each in own_documents.get(row.party, [])}
        passages = [
            *finding.passages,
            *(clause for check in finding.checks if (clause := clauses.get(check))),
            *_own_passages(book, criteria, list(documents.values()), own, questions),
            *policy,
        ]
        kept = list(dict.fromkeys(passages))[: max(MOST_PASSAGES, len(finding.passages))]
        illustrated.append(finding.model_copy(update={"passages": kept}))
    return illustrated


def _questions(finding: Finding, rows: list[Row], purposes: dict[str, str]) -> list[str]:
    """What was bought, and what the check looks for."""
    texts = (text for row in rows for text in (row.category, row.description, row.party))
    bought = [text for text in texts if text and not text.isdigit()]
    sought = [
        text
        for check in finding.checks[:2]
        for text in (check.replace("_", " "), purposes.get(check, finding.title))
    ]
    plain = (re.sub(r"^(Find|Your rule:) |(?<=[.:]) .*", "", purpose) for purpose in sought)
    return list(dict.fromkeys([*(text[:200] for text in bought), *plain]))


def _general_passages(
    book: Book, criteria: Criteria, asked: list[list[str]]
) -> Iterator[list[Passage]]:
    documents = [each for each in book.documents if vendors_of(book)[each.file] is None]
    distinct = sorted({question for questions in asked for question in questions})
    best: dict[str, tuple[float, Passage]] = {}
    if documents and distinct:
        index = index_of(book, documents, criteria.embedding_model)
        for start in range(0, len(distinct), 500):
            batch = distinct[start : start + 500]
            for question, scores in zip(batch, index.scores(batch), strict=True):
                if scores.max() >= BEARS_ON:
                    best[question] = (float(scores.max()), index.passages[int(scores.argmax())])
    for questions in asked:
        answers = sorted((best[q] for q in questions if q in best), key=lambda each: -each[0])
        yield list(dict.fromkeys(passage for _, passage in answers))[:OF_A_POLICY]


def _by_vendor(book: Book) -> dict[str, list[Document]]:
    documents: defaultdict[str, list[Document]] = defaultdict(list)
    for document in book.documents:
        for vendor in vendors_of(book)[document.file] or ():
            documents[vendor].append(document)
    return documents


def _own_passages(
    book: Book, criteria: Criteria, documents: list[Document], rows: list[Row], asked: list[str]
) -> list[Passage]:
    """First those with the row's invoice number or amount, and never another bill's invoice."""
    numbers = [terms(row.invoice) for row in rows if row.invoice]
    amounts = [terms(f"{row.amount:.2f}") for row in rows if row.amount]
    marks = [mark for mark in numbers + amounts if len("".join(mark)) >= 3]

    def has_mark(passage: Passage) -> bool:
        return any(mark <= terms(passage.text) for mark in marks)

    wanted = [d for d in documents if not _is_invoice(d) or any(map(has_mark, d.passages))]
    if not wanted:
        return []
    index = index_of(book, wanted, criteria.embedding_model)
    scores = index.scores([BILLING, *asked])
    fit = scores[0] / 2 + scores.max(axis=0) + [has_mark(each) for each in index.passages]
    return [index.passages[at] for at in np.argsort(-fit, kind="stable")[:OF_A_CONTRACT]]


def _is_invoice(document: Document) -> bool:
    first = document.passages[0]
    title = words(f"{PurePath(document.file).stem} {first.heading} {first.text[:80]}")
    return not {"invoice", "inv", "rechnung", "facture", "factura"}.isdisjoint(title)


def _clause(documents: Sequence[Document], source: str) -> Passage | None:
    """The passage that a rule's source names, as in `travel-policy.pdf, 4.2`."""
    for document in documents:
        before, named, rest = source.partition(PurePath(document.file).name)
        label = re.sub(r"(?i)^\W*(clause|section|article)?\W*", "", rest).strip()
        if named and label and not before[-1:].isalnum():
            for passage in document.passages:
                if label in (passage.clause, passage.heading, f"page {passage.page}"):
                    return passage
    return None
