import csv
import io
import json
import socket
from threading import Thread
from urllib.parse import urlsplit

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect
from review_fixtures import about, payments_of

from crossfoot.api.review.server import ReviewServer

MARKUP = "</textarea></script><img src=x onerror=document.title=1>"
VENDORS = ["Elm Tools", "Fern Catering", "Gorse Haulage", "Alder Printing"]
BILLS = [("Alder Printing", "A-131", "4842.10"), ("Uber Trips", "U-20417", "950.25")]
BILLS += [("Tuberculosis Labs", "T-5521", "310.75")]
MARCH = payments_of(VENDORS, twice=BILLS)


@pytest.fixture
def serve():
    running = []

    def serve(session):
        server = ReviewServer()
        thread = Thread(target=server.serve, args=[session, session.finish()])
        thread.start()
        running.append((server, thread))
        address = urlsplit(server.address)
        base = f"http://{address.netloc}"
        client = httpx.Client(base_url=base, params=address.query, trust_env=False, timeout=60)
        client.address = server.address
        assert client.get("/news").status_code == 200
        return client

    yield serve
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture
def visit(browser):
    """Fails the test if the page has a script error or asks any other host for anything."""
    page, trouble = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or trouble.append(r.url))

    def visit(client):
        page.goto(client.address)
        return page

    yield visit
    page.close()
    assert trouble == []


def stored(folder):
    decisions = json.loads((folder / "decisions.json").read_bytes())["decisions"].values()
    return {each["subject"]: (each["status"], each["note"]) for each in decisions}


def test_only_its_own_page_is_answered_and_bad_input_changes_nothing(session_on, serve, folder):
    session = session_on(MARCH)
    client = serve(session)
    decision = {"ids": [session.findings[0].id], "status": "cleared"}
    port = client.base_url.port
    for wrong in [
        {"params": {"token": ""}},
        {"params": {"token": "é"}},
        {"headers": {"host": f"books.example:{port}"}},
        {"headers": {"origin": "http://books.example"}},
        {"headers": {"origin": "null"}},
    ]:
        assert client.get("/", **wrong).status_code == 403
        assert client.post("/decide", json=decision, **wrong).status_code == 403
    for change, cause in [
        ({"status": "approved"}, "Status"),
        ({"recovered": "1,20"}, "not an amount"),
        ({"ids": [*decision["ids"], "F-0"]}, "no finding F-0"),
    ]:
        assert cause in client.post("/decide", json=decision | change).text
    assert not (folder / "decisions.json").exists()


def test_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(OSError, match="--port"):
        ReviewServer(taken.getsockname()[1])


def test_queue_is_worked_from_the_keyboard(session_on, serve, visit, folder, edit):
    session = session_on(MARCH)
    page = visit(serve(session))
    title, told = page.locator("#pane h2"), page.locator("#told")
    expect(title).to_contain_text("Alder")
    page.keyboard.type("jknCheck x")  # faster than the finding can be fetched
    expect(page.get_by_label("Note", exact=True)).to_have_value("Check x")
    page.keyboard.type(" and c\ncx")
    expect(told).to_contain_text("Cleared")
    expect(title).to_contain_text("Tuberculosis")
    decided = {"Alder Printing": ("confirmed", "Check x and c"), "Uber Trips": ("cleared", "")}
    assert stored(folder) == decided
    page.keyboard.press("u")
    expect(title).to_contain_text("Uber")
    expect(page.locator("#pane .history li")).to_have_count(2)
    assert stored(folder)["Uber Trips"] == (None, "")

    edit(about(session.audit, "Tuberculosis"), Decision="Cleared")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator(".finding.cleared")).to_contain_text("Tuberculosis")

    page.keyboard.type("/uber\n")
    expect(page.locator(".finding:visible")).to_have_count(1)
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Select all that match").check()
    page.get_by_label("Note for all").fill("Batch")
    page.get_by_role("button", name="Clear all").click()
    expect(told).to_have_text("Cleared: 3 findings")
    assert stored(folder)["Alder Printing"] == ("cleared", "Check x and c | Batch")
    page.keyboard.press("u")
    expect(told).to_contain_text("Undone")
    assert stored(folder)["Alder Printing"] == decided["Alder Printing"]

    page.get_by_label("Vendor").select_option(label="Alder Printing")
    expect(title).to_contain_text("Alder")
    page.keyboard.press("h")
    expect(page.locator("dialog tbody tr")).to_have_count(8)
    expect(page.locator("dialog tr.marked")).to_have_count(2)


def test_exception_recovery_and_sign_off_reach_the_working_paper(session_on, serve, visit, folder):
    client = serve(session_on(MARCH.replace("Uber Trips", f"={MARKUP}")))
    page = visit(client)
    page.get_by_label("Reviewer").fill("The controller")
    page.get_by_role("button", name="Exception").click()
    page.get_by_label("Reason").fill(MARKUP)
    page.get_by_role("button", name="Add exception").click()
    expect(page.locator(".finding").first).to_contain_text("Cleared by exception")
    page.keyboard.press("j")
    expect(page.locator("#pane h2")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Confirm C").dblclick(delay=150)
    page.get_by_role("link", name="Overpayments").click()
    page.locator("#overpayments").get_by_label("Recovered").fill("900")
    page.keyboard.press("Enter")
    expect(page.locator("#overpayments")).to_contain_text("50.25")
    page.get_by_role("link", name="Sign-off").click()
    page.get_by_label("Conclusion").fill(MARKUP)
    page.get_by_role("button", name="Save to the working paper").click()
    expect(page.locator("#told")).to_have_text("Saved the sign-off")
    expect(page.locator("img")).to_have_count(0)

    [owed] = csv.DictReader(
        io.StringIO(client.get("/overpayments.csv").content.decode("utf-8-sig"))
    )
    assert (owed["Vendor"], owed["Outstanding"]) == (f"'={MARKUP}", "50.25")
    assert owed["Decided by"] == "The controller"
    page.get_by_role("button", name="Update the working paper").click()
    expect(page.locator("#told")).to_contain_text("workpaper.xlsx")
    workbook = openpyxl.load_workbook(folder / "workpaper.xlsx")
    assert dict(workbook["Summary"].values)["Conclusion"] == MARKUP
    assert workbook["Exceptions"]["C2"].value == MARKUP

    page.get_by_role("link", name="Findings").click()
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator(".current #pane")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_last_months_overpayment_can_be_recovered_this_month(session_on, serve):
    march = session_on(MARCH)
    alder = march.decide(about(march.audit, "Alder").id, "confirmed")
    client = serve(session_on(payments_of(VENDORS, month=4)))
    assert client.post("/decide", json={"ids": [alder.id], "recovered": "4,000"}).is_success
    assert '"842.10"' in client.get("/overpayments.csv").text
    assert about(march.audit, "Alder").standing.recovered == 4000


def test_model_is_asked_about_the_open_finding(session_on, serve, script):
    model = script.Model(chat=[f"{MARKUP} It was refunded 77,123.45."])
    session = session_on(MARCH, model=model)
    question = {"id": about(session.audit, "Uber").id, "question": "Was it refunded?"}
    answer = serve(session).post("/ask", json=question).text
    assert "U-20417" in json.dumps(model.asked("chat")[0].messages)
    assert "[unverified]" in answer
    assert "<img" not in answer
