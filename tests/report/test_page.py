import pytest
from playwright.sync_api import expect
from review_fixtures import about

from crossfoot.findings import Bars, Factor, Links, Passage, Point, Points, Step
from crossfoot.findings.decisions.matching import Decisions
from crossfoot.findings.decisions.store import DecisionStore
from crossfoot.findings.models import audit as audit_model

MARKUP = "</script></title><img src=x onerror=document.title=1>"


@pytest.fixture
def open_report(browser, folder):
    """Fails the test if the page has a script error or asks for any other file."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    url = (folder / "report.html").as_uri()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith(url) or trouble.append(request.url))

    def open_report(fragment=""):
        page.goto(url + fragment)
        return page

    yield open_report
    page.close()
    assert trouble == []


def test_first_screen_answers_a_managers_questions(run, book, open_report):
    run(book)
    page = open_report()
    unchecked = "self approval (needs approver); 1 check (for other kinds of book)"
    for text in ["6 rows", "No control total", unchecked, "6,742.10", "Alder Printing was"]:
        expect(page.get_by_text(text).first).to_be_in_viewport()


def test_finding_opens_to_its_evidence(run, book, audit_of, open_report):
    step = Step(tool="history", arguments={"vendor": "Alder"}, result="3 payments")
    first = audit_of(book).findings[0]
    review = {"steps": [step], "verdict": "explained", "cited": first.rows[:1]}
    run(book, findings=[first.model_copy(update=review)])
    finding = open_report().locator(".finding")
    expect(finding.locator("summary").get_by_text("appears 2 times")).to_be_visible()
    finding.locator("summary").click()
    for text in ["appears 2", "Two real", "Ask for both", "A-131", "3 payments", "book.csv:4"]:
        expect(finding.locator(".body").get_by_text(text).first).to_be_visible()
    expect(finding.locator("svg circle.mark")).to_have_count(2)


def test_search_and_filters_narrow_the_list(run, book, folder, open_report):
    audit, _ = run(book)
    Decisions(DecisionStore(folder), book).decide(audit.findings[0], "cleared")
    run(book)
    page = open_report()
    visible = page.locator(".finding:visible .title")
    expect(visible).to_contain_text(["Quay", "Alder"])
    page.get_by_role("searchbox").fill("brochures 4842.1")
    expect(visible).to_have_text(["Alder Printing was paid again Cleared"])
    page.get_by_label("Status").select_option("open")
    expect(visible).to_have_count(0)
    expect(page.get_by_role("status")).to_contain_text("0 of the 2")


def test_long_list_is_cut_openly_and_any_finding_can_be_linked(
    run, book_from, payments, audit_of, folder, open_report
):
    pairs = "".join(f"\n2025-03-21,Elm Tools,E-{n},Nails,{n + 1}.25" * 2 for n in range(210))
    book = book_from(payments + pairs)
    Decisions(DecisionStore(folder), book).decide(audit_of(book).findings[0], "cleared")
    audit, _ = run(book, left_out=7)
    page = open_report("#" + audit.findings[150].id)
    expect(page.locator(".finding[open]")).to_be_in_viewport()
    expect(page.locator("#findings")).to_contain_text("first 201 findings have their rows")
    expect(page.locator("#findings")).to_contain_text("7 more ranked lower")


def test_search_finds_whole_words_in_every_finding_and_back_restores_it(
    run, book_from, payments, open_report, monkeypatch
):
    monkeypatch.setattr(audit_model, "SHOWN", 1)
    more = (
        "\n2025-03-21,Tuberculosis Labs,T-1,Tests,9.00\n2025-03-22,Elm,E-1,UBER*TRIP 北京出差,8.00"
    )
    audit, _ = run(book_from(payments + more * 2))
    page = open_report()
    visible, search = page.locator(".finding:visible .title"), page.get_by_role("searchbox")
    for words in ("出差", "uber"):
        search.fill(words)
        expect(visible).to_have_text(["Elm was paid again"])
    open_report("#" + about(audit, "Quay").id)
    expect(page.locator(".finding[open]")).to_contain_text("appears 2 times")
    expect(search).to_have_value("")
    for _ in range(2):
        page.go_back()
        expect(search).to_have_value("uber")
        expect(visible).to_have_count(1)
        page.goto("about:blank")


def test_factors_documents_and_related_findings_are_shown(run, book, audit_of, open_report):
    first, second = audit_of(book).findings
    more = {
        "factors": [Factor(name="same", words="One invoice number", value=1, points=2.5)],
        "passages": [Passage(file="policy.pdf", page=4, text="Pay each invoice once.")],
        "related": [second.id],
    }
    run(book, findings=[first.model_copy(update=more), second])
    page = open_report("#" + first.id)
    for text in ["One invoice number", "+2.5", "Pay each invoice once.", "policy.pdf, page 4"]:
        expect(page.get_by_text(text)).to_be_visible()
    page.get_by_role("link", name=second.title).click()
    expect(page.locator(".finding[open]")).to_have_count(2)


def test_ledger_text_is_text_in_the_page_and_every_chart(
    run, book_from, payments, audit_of, open_report
):
    book = book_from(payments.replace("Alder Printing", MARKUP))
    points = [Point(x=n, y=n, label=MARKUP, group=MARKUP, marked=n == 0) for n in range(3)]
    overview = [
        Points(title=MARKUP, points=points, note=MARKUP),
        Links(title=f'"{MARKUP}', nodes=points, edges=[(0, 1)]),
        Bars(title=MARKUP, labels=["<img src=x>", "চা 茶"], values=[0, 0], expected=[0, 0]),
    ]
    run(book, overview=overview, notes=[MARKUP])
    page = open_report()
    page.get_by_role("button", name="Open all").click()
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator(".title").first).to_contain_text(MARKUP)
    expect(page.locator("svg text", has_text="চা 茶")).to_be_visible()


def test_page_fits_a_phone(run, book_from, payments, open_report):
    run(book_from(payments.replace("Alder Printing", "W" * 90)))
    page = open_report()
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_role("button", name="Open all").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_printing_opens_the_top_findings(run, book, open_report):
    run(book)
    page = open_report()
    page.evaluate("""addEventListener("beforeprint", () => {
        window.printed = document.querySelectorAll("[open]").length })""")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("printed") == 2
    expect(page.locator("[open]")).to_have_count(0)


def test_run_of_one_check_says_that_the_others_were_not_run(run, book, open_report):
    run(book, settings={"only": ["duplicates"]})
    expect(open_report().get_by_text("only duplicates was asked for")).to_be_in_viewport()


def test_clean_book_is_not_called_free_of_error(run, book, open_report):
    run(book, findings=[])
    expect(open_report().get_by_text("does not show that the book is free")).to_be_in_viewport()
