import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.ledger.documents.passages import LONGEST, passages
from crossfoot.ledger.documents.reading import read_documents
from crossfoot.ledger.documents.text import Line


def shelf_of(*paths):
    return read_documents(paths, (), str)


def test_a_pdf_is_cut_at_its_clauses_and_keeps_its_pages(pdf_from):
    first = ["4. Travel", "4.1 A hotel may cost", "120.50 a night. 2.5 times that is too much."]
    shelf = shelf_of(pdf_from([first, [], ["4.2 Meals are limited to 75."]]))
    assert [(p.page, p.source, p.text) for p in shelf.documents[0].passages] == [
        (1, "policy.pdf, 4.1", " ".join(first[1:])),
        (3, "policy.pdf, 4.2", "4.2 Meals are limited to 75."),
    ]
    assert "no text on page 2" in shelf.notes[0]


def test_a_clause_stays_whole_over_a_line_break_and_a_page_break(pdf_from):
    first = ["3. Limits", "3.1 No single payment may exceed 2,500 including", "VAT, unless it is"]
    [passage] = (
        shelf_of(pdf_from([first, ["approved in advance by a director."]])).documents[0].passages
    )
    assert (passage.page, passage.heading) == (1, "3. Limits")
    assert passage.text.endswith("unless it is approved in advance by a director.")


def test_word_tables_and_tracked_insertions_are_read(tmp_path):
    document = docx.Document()
    document.add_heading("Prices")
    inserted = f"<w:ins {nsdecls('w')}><w:r><w:t>not </w:t></w:r></w:ins>"
    paragraph = document.add_paragraph("Delivery is ")
    paragraph._p.append(parse_xml(inserted))
    paragraph.add_run("charged.")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Oak board", "46.00"
    document.save(tmp_path / "contract.docx")
    [passage] = shelf_of(tmp_path / "contract.docx").documents[0].passages
    assert passage.heading == "Prices"
    assert "Delivery is not charged. Oak board | 46.00" in passage.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "policy.txt").write_text("Meals: £75 at a café.\r\n", encoding=encoding)
    [passage] = shelf_of(tmp_path).documents[0].passages
    assert passage.text == "Meals: £75 at a café."


def test_what_cannot_be_read_is_named_and_the_rest_is_read(tmp_path, pdf_from, file_from):
    pdf_from([[]], "scan.pdf")
    for name in ("broken.pdf", "broken.docx", "old.doc", "policy.md", "~$policy.docx"):
        file_from("Meals are limited to 75.", name)
    shelf = shelf_of(tmp_path)
    unread = {name.removeprefix(f"{tmp_path}/"): why for name, why in shelf.unread.items()}
    assert set(unread) == {"scan.pdf", "broken.pdf", "broken.docx", "old.doc"}
    assert "scan with no text" in unread["scan.pdf"]
    assert len(shelf.documents) == 1


@given(st.lists(st.sampled_from(["", "4.2 Meals.", "LIMITS", "a b. " * 200, "x" * 900, "3. Fees"])))
def test_every_word_is_in_a_passage_or_its_heading(texts):
    found = passages("policy.txt", [Line(text) for text in texts])
    kept = "".join(f"{passage.heading}{passage.text}" for passage in found).replace(" ", "")
    assert all(text.replace(" ", "")[:50] in kept for text in texts)
    assert all(len(passage.text) <= LONGEST for passage in found)
