import pytest

from crossfoot.tools import ToolError, find_tool
from crossfoot.tools.contract import NotApplicable

CARD = "merchant,cardholder,merchant category,description,amount"
FUEL = [(3 * n, "Ash Fuel", "C1", "Service stations", "Diesel", 60.2 + n) for n in range(60)]


def test_watchlist_matches_codes_and_whole_words(findings_in):
    rows = [
        (1, "Lucky Star", "C1", 7995, "Meeting", 400),
        (2, "Ash Stores", "C1", 5411, "Gift cards for staff", 250),
        (3, "Spare Parts", "C1", "Spare parts", "Undisputed balance", 900),
    ]
    assert [f.rows[0].line for f in findings_in("watchlist", CARD, rows)] == [2, 3]


@pytest.mark.parametrize(("replace", "found"), [("false", 2), ("true", 1)])
def test_own_watchlist_extends_or_replaces(findings_in, file_from, replace, found):
    own = file_from(f'replace = {replace}\n[watch.golf]\nphrases = ["fee (golf)"]', "own.toml")
    rows = [(1, "Lucky Star", "C1", 7995, "Meeting", 400), (2, "Links", "C1", 1, "Fee (golf)", 90)]
    assert len(findings_in("watchlist", CARD, rows, watchlist=own)) == found


def test_a_faulty_watchlist_is_named(findings_in, file_from):
    own = file_from("[watch.golf]\nwords = []", "own.toml")
    with pytest.raises(ToolError, match=r"own\.toml.*words"):
        findings_in("watchlist", CARD, FUEL, watchlist=own)


def benford(book_from, amounts):
    rows = (f"2025-01-02,Alder,{amount:.2f}" for amount in amounts)
    return find_tool("benford").run(book_from("\n".join(["date,vendor,amount", *rows])))


def test_benford_is_context_with_nigrinis_bands(book_from):
    result = benford(book_from, [10 ** (5 * n / 5000) for n in range(5000)])
    assert result.hits == []
    assert [len(chart.values) for chart in result.exhibits] == [9, 90]
    assert all("close conformity" in note for note in result.notes)


def test_evenly_spread_amounts_do_not_conform(book_from):
    [note] = benford(book_from, [1 + n * 0.6 for n in range(1650)]).notes
    assert "nonconformity" in note


@pytest.mark.parametrize(
    "amounts", [range(10, 500), [500 * 1.001**n for n in range(3000)]], ids=["few", "floor"]
)
def test_benford_needs_enough_values_and_no_floor(book_from, amounts):
    with pytest.raises(NotApplicable):
        benford(book_from, amounts)
