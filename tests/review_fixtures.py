"""Fixtures for the tests of reports, decisions and reviews."""

import shutil

import openpyxl
import pytest

from crossfoot.api import Session, Settings


def about(audit, vendor):
    [finding] = [finding for finding in audit.findings if vendor in finding.title]
    return finding


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def session_on(file_from, folder):
    """Open text as a file, with the one check that these tests need."""
    sessions = []

    def session_on(text, name="export.csv", model=None, **options):
        settings = Settings(**{"out": folder, "only": ["duplicates"], "review": 0} | options)
        sessions.append(Session(file_from(text, name), settings, model))
        return sessions[-1]

    yield session_on
    for session in sessions:
        session.close()


@pytest.fixture
def edit(folder):
    """Type in the workbook and save it, as a spreadsheet would."""

    def edit(finding, sheet="Findings", also=lambda workbook: None, name="workpaper.xlsx", **cells):
        workbook = openpyxl.load_workbook(folder / name)
        header, *rows = workbook[sheet].rows
        names = [cell.value for cell in header]
        [row] = [row for row in rows if row[names.index("ID")].value == finding.id]
        for heading, value in cells.items():
            row[names.index(heading)].value = value
        also(workbook)
        workbook.save(folder / name)

    return edit


@pytest.fixture
def sheet_rows(folder):
    def read(name):
        header, *rows = openpyxl.load_workbook(folder / "workpaper.xlsx")[name].values
        return [dict(zip(header, row, strict=True)) for row in rows]

    return read


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def payments_of(vendors, month=3, twice=()):
    """A month's export, in which each (vendor, invoice, amount) of `twice` is paid twice."""
    rows = [
        f"2025-{month:02}-{1 + n:02},{vendors[n % len(vendors)]},{month}{700 + n * 37},"
        f"{100 + (n * 53 + month) % 211}.{n:02}"
        for n in range(24)
    ]
    rows += [f"2025-{month:02}-{day},{','.join(bill)}" for bill in twice for day in (13, 16)]
    return "\n".join(["Date,Vendor,Invoice,Amount", *rows])
