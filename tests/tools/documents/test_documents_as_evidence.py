from dataclasses import replace

import pytest

from crossfoot.api import Session, Settings
from crossfoot.tools import find_tool
from crossfoot.tools.documents.quotations import find_quotation
from crossfoot.tools.documents.vendors import vendors_of

HALVES = "Each order is billed in two equal halves, and both are paid on one invoice number."


@pytest.fixture
def session(paid_twice_file, file_from, pdf_from, tmp_path):
    (tmp_path / "papers").mkdir()
    clauses = ["1. The term is two years.", f"2. {HALVES}", "3. English law applies."]
    pdf_from([["Agreement with Alder Printing Ltd"], clauses], "papers/signed.pdf")
    file_from("Contract with Supplier B\n\n1. Each bill is paid twice.", "papers/b.txt")
    file_from("Contract with Quay Lettings\n\n1. Each bill is paid twice.", "papers/quay.md")
    file_from("Invoice INV-50001 from Alder Printing. Total 19.99", "papers/invoice-50001.txt")
    policy = """# Buying policy
        4.1 Printing by Alder Printing needs a quotation from two other firms first.
        4.2 No bill of 8,000 or more may be paid without a second signature."""
    file_from(policy, "papers/buying.md")
    rules = """[rule.large]
        source = "buying.md, 4.2"
        sql = "SELECT row_id FROM lines WHERE spend >= 8000 AND line = 2"
        """
    settings = Settings(
        documents=[tmp_path / "papers"],
        rules=[file_from(rules, "rules.toml")],
        only=["duplicates", "large"],
        embedding_model="spelling",
    )
    with Session(paid_twice_file, settings) as session:
        yield session


def test_a_finding_shows_its_own_vendors_contract_and_no_others(session):
    [duplicate] = [found for found in session.findings if "duplicates" in found.checks]
    places = {passage.place: passage.text for passage in duplicate.passages[::-1]}
    assert places["signed.pdf, page 2"] == f"2. {HALVES}"
    assert not {"b.txt", "quay.md", "invoice-50001.txt"} & set(places)


def test_a_rules_finding_opens_with_the_clause_that_it_cites(session):
    [large] = [found for found in session.findings if "large" in found.checks]
    assert large.passages[0].source == "buying.md, 4.2"


def test_the_audit_says_what_each_document_was_taken_for(session):
    notes = " ".join(session.audit.notes)
    assert "every vendor: buying.md" in notes
    assert "signed.pdf (Alder Printing)" in notes
    assert "quay.md (no vendor of this book)" in notes


@pytest.mark.parametrize(
    ("words", "vendor", "place"),
    [
        ("billed in TWO equal\nhalves", "Alder Printing", "signed.pdf, page 2"),
        ("billed in two equal halves", "Supplier B", None),
        ("billed in three equal halves", "Alder Printing", None),
        ("two equal", "Alder Printing", None),
        ("No bill of 8,000 or more", "Supplier B", "buying.md"),
        ("No bill of 8.000 or more", "Supplier B", None),
    ],
)
def test_a_quotation_must_be_exact_and_bind_that_vendor(session, words, vendor, place):
    passage = find_quotation(session.book, words, vendor)
    assert (passage and passage.place) == place


def test_a_search_finds_exact_words(session):
    result = find_tool("documents").run(session.book, session.criteria, {"query": "signatures"})
    assert result.passages[0].clause == "4.2"


def test_documents_are_tied_to_the_whole_books_vendors_though_a_slice_asks_first(session):
    book = replace(session.book)  # with nothing worked out yet
    with book.where("party <> 'Alder Printing'") as part:
        assert vendors_of(part) == vendors_of(session.book)
