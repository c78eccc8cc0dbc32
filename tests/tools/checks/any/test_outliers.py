import numpy as np
import pandas as pd
import pytest

from crossfoot.findings import Criteria
from crossfoot.ledger import read_frame
from crossfoot.tools import ToolError, find_tool
from crossfoot.tools.checks.any.outliers import outliers
from crossfoot.tools.contract import NotApplicable
from crossfoot.tools.detectors import pyod_factors
from crossfoot.tools.detectors.scoring import STANDS_CLEAR, outlier_scores

VENDORS = np.array(["Alder Print", "Birch Fuel", "Cedar Law", "Dove Taxi", "Elm Foods"])


def people(rows=600, seed=0):
    random = np.random.default_rng(seed)
    build, team = random.normal(size=rows), random.integers(5, size=rows)
    return pd.DataFrame(
        {
            "height": (170 + 10 * build).round(1),
            "weight": (70 + 12 * build + random.normal(0, 2.5, rows)).round(1),
            "team": np.array(list("ABCDE"))[team],
            "kit": [
                f"kit {t}{k}" for t, k in zip(team, random.integers(2, size=rows), strict=True)
            ],
            "miles": (10 * 2.0**team * random.normal(1, 0.08, rows)).round(1),
            "savings": random.lognormal(7, 1, rows).round(2),
            "children": random.poisson(0.8, rows),
        }
    )


def payments(rows=600):
    random = np.random.default_rng(0)
    vendor = random.integers(5, size=rows)
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(random.integers(360, size=rows), "D"),
            "vendor": VENDORS[vendor],
            "amount": (30 * 2.0**vendor * random.lognormal(0, 0.3, rows)).round(2),
        }
    )


def changed(frame, *rows):
    for place, values in enumerate(rows):
        frame.loc[place, list(values)] = list(values.values())
    return frame


def found(frame, criteria=None, **arguments):
    """The hits by their line, which is the frame's position from 1."""
    with read_frame(frame) as book:
        hits = outliers.run(book, criteria, arguments).hits
        return {book.rows(hit.rows, "line")[0].line: hit for hit in hits}


@pytest.mark.parametrize("rows", [60, 400, 12_000])
@pytest.mark.parametrize("seed", range(3))
def test_clean_table_has_no_findings(rows, seed):
    assert found(people(rows, seed)) == {}


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"savings": 9e6}, {"savings"}),
        ({"height": 186, "weight": 53}, {"height", "weight"}),
        ({"team": "A", "kit": "kit 11", "miles": 10}, {"team", "kit"}),
        ({"team": "A", "kit": "kit 01", "miles": 80}, {"miles"}),
    ],
)
def test_odd_row_is_found_and_its_columns_named(values, named):
    hits = found(changed(people(), values))
    assert list(hits) == [1]
    assert all(name in " ".join(hits[1].reasons) for name in named)
    assert "children" not in " ".join(hits[1].reasons)


def test_row_in_the_void_between_groups_is_found():
    angle = np.random.default_rng(0).uniform(0, 2 * np.pi, 500)
    ring = pd.DataFrame({"east": np.cos(angle), "north": np.sin(angle)})
    assert list(found(changed(ring, {"east": 0.0, "north": 0.0}))) == [1]


def test_a_total_that_is_not_its_product_is_the_only_finding():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"boxes": random.integers(1, 20, 500), "each": random.lognormal(3, 0.6, 500)}
    )
    frame["mass"] = frame["boxes"] * frame["each"]
    assert list(found(changed(frame, {"boxes": 15, "each": 30.0, "mass": 45.0}))) == [1]


def test_screen_of_a_large_table_keeps_an_odd_combination():
    frame = changed(people(25_000), {"height": 186, "weight": 53})
    with read_frame(frame) as book:
        scores = outlier_scores(book)
        assert len(scores) == 25_000
        assert book.rows(np.flatnonzero(scores >= STANDS_CLEAR), "line")[0].line == 1
        assert (scores >= STANDS_CLEAR).sum() == 1


@pytest.mark.parametrize("detector", ["ecod", "knn", "iforest", "lof", "ocsvm"])
def test_each_detector_alone_scores_a_far_row_above_most(detector):
    frame = changed(people(200)[["height", "weight", "savings"]], {"height": 205, "weight": 112})
    with read_frame(frame) as book:
        scores = outlier_scores(book, detector)
        row = book.value("SELECT row_id FROM lines WHERE line = 1")
    assert scores[row] % 1 >= np.quantile(scores % 1, 0.95)


@pytest.mark.parametrize("name", ["ecod", "knn", "iforest"])
def test_a_detector_is_a_tool_that_lists_and_explains_the_strangest(name):
    with read_frame(changed(people(200), {"savings": 9e6})) as book:
        table = find_tool(name).run(book, None, {"columns": ["savings", "height"]}).table
        row_id, _, why = table.rows[0]
        assert book.rows([row_id], "line")[0].line == 1
    assert why.startswith("savings is 9,000,000")


def test_a_row_picked_for_rare_categories_is_not_blamed_on_an_ordinary_number():
    frame = people(200)[["height"]].assign(site="North", shift="Day")
    with read_frame(changed(frame, {"height": 170, "site": "South", "shift": "Night"})) as book:
        why = [row[2] for row in find_tool("knn").run(book).table.rows]
    assert any(text.endswith("shift Night, in 1 row; site South, in 1 row.") for text in why)


def test_ids_and_labels_are_never_features():
    frame = people().assign(ticket_no=np.arange(600) % 300, serial=np.arange(600), is_outlier=0)
    frame = changed(frame, {"ticket_no": 10**9, "is_outlier": 1})
    with read_frame(frame) as book:
        result = outliers.run(book)
    assert result.hits == []
    assert "serial" not in result.notes[0]
    assert "is_outlier" not in result.notes[0]


def test_on_a_ledger_a_hit_is_low_and_a_refund_is_not_odd():
    frame = changed(
        payments(),
        {"vendor": "Alder Print", "amount": 900.0},
        {"vendor": "Alder Print", "amount": -31.0},
    )
    hits = found(frame)
    assert list(hits) == [1]
    assert (hits[1].at_most, hits[1].exposure) == ("low", 900)


def test_large_bill_that_recurs_is_not_odd():
    bills = [
        {"date": pd.Timestamp(2024, month, 1), "vendor": "Alder Print", "amount": 50_000.0}
        for month in (1, 4, 7, 10)
    ]
    assert found(changed(payments(), *bills)) == {}
    assert list(found(changed(payments(), bills[0]))) == [1]


def test_amounts_are_judged_within_their_own_currency():
    frame = payments().assign(currency="USD")
    frame.loc[:11, "currency"] = "IDR"
    frame.loc[:11, "amount"] *= 15_000
    assert found(frame) == {}


def test_slice_and_columns_narrow_the_comparison():
    frame = changed(payments(), {"vendor": "Alder Print", "amount": 480.0})
    assert found(frame, columns=["amount"]) == {}
    assert list(found(frame, columns=["amount"], vendor="alder")) == [1]
    with pytest.raises(ToolError, match="choose from amount"):
        found(frame, columns=["height"])


@pytest.mark.parametrize(("large", "weighed"), [(600, {"ecod", "knn", "iforest"}), (601, set())])
def test_pyod_weighs_any_checks_hits_in_a_large_book_only(monkeypatch, large, weighed):
    monkeypatch.setattr(pyod_factors, "LARGE_BOOK", large)
    frame = changed(payments(), {"vendor": "Lucky Casino", "amount": 90_000.0})
    checks = [outliers, find_tool("watchlist")]
    with read_frame(frame) as book:
        hits = [hit for check in reversed(checks) for hit in check.run(book).hits]
        watched = pyod_factors.with_pyod_factors(book, hits, Criteria())[0]
    assert watched.check == "watchlist"
    assert {name for name in pyod_factors.FACTORS if watched.factors.get(name)} == weighed
    assert weighed <= watched.weights.keys()


def test_order_of_the_rows_changes_nothing():
    frame = changed(people(), {"savings": 9e6}, {"height": 186, "weight": 53})
    assert list(found(frame).values()) == list(found(frame[::-1]).values())


def test_cut_is_counted():
    frame = changed(people(), {"savings": 9e6}, {"height": 186, "weight": 53})
    with read_frame(frame) as book:
        result = outliers.run(book, Criteria(max_findings=1))
    assert (len(result.hits), result.left_out) == (1, 1)


def test_blank_constant_and_infinite_cells_do_no_harm():
    frame = people().assign(same=7, sparse=np.nan, huge=1.5)
    frame.loc[::3, "weight"] = np.nan
    frame.loc[:2, "sparse"] = [1.5, 2.5, 3.5]
    frame.loc[5, "huge"] = np.inf
    assert list(found(changed(frame, {"savings": 9e6}))) == [1]


def test_too_few_rows_are_skipped():
    with pytest.raises(NotApplicable, match="20 rows"):
        found(people(10))
