from datetime import date
from decimal import Decimal
from pathlib import Path
from random import Random

import pandas as pd
import pytest

from crossfoot.api import Settings, SettingsError, audit, findings_frame, load_settings
from crossfoot.evals.books.company import write_company


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_path_and_dataframe_give_the_same_findings_and_write_nothing(paid_twice_file):
    from_file, from_frame = audit(paid_twice_file), audit(pd.read_csv(paid_twice_file))
    assert from_file.findings[0].exposure == Decimal("8420.10")
    assert from_frame.findings[0].id == from_file.findings[0].id
    assert list(findings_frame(from_file)["id"]) == [finding.id for finding in from_file.findings]
    assert list(Path().iterdir()) == [Path("book.csv")]


def test_order_of_rows_changes_no_finding():
    write_company(Path("a.csv"), seed=3, size=800)
    header, *rows = Path("a.csv").read_text().splitlines()
    Random(0).shuffle(rows)
    Path("b.csv").write_text("\n".join([header, *rows]))
    first, second = (
        [(f.id, f.title, f.priority, f.exposure) for f in audit(name).findings]
        for name in ("a.csv", "b.csv")
    )
    assert first
    assert first == second


def test_flags_beat_variables_which_beat_the_clients_file(monkeypatch):
    Path("crossfoot.toml").write_text(
        "approval_limit = [5000, 25000]\nperiod-end = 2025-12-31\ntrivial = 1\n"
        '[map]\namount = "Net"\nvendor = "Payee"'
    )
    monkeypatch.setenv("CROSSFOOT_TRIVIAL", "2")
    monkeypatch.setenv("CROSSFOOT_REVIEW", "3")
    settings = load_settings(review=4, map=["amount=Gross", "link=A", "link=B"])
    assert settings.approval_limit == [5000, 25000]
    assert (settings.period_end, settings.trivial, settings.review) == (date(2025, 12, 31), 2, 4)
    assert settings.map == {"amount": ["Gross"], "vendor": ["Payee"], "link": ["A", "B"]}


@pytest.mark.parametrize("name", ["model", "base_url", "base-url", "embedding_model", "out"])
def test_clients_file_cannot_choose_where_data_goes(name):
    Path("crossfoot.toml").write_text(f'{name} = "elsewhere"')
    with pytest.raises(SettingsError, match="cannot set"):
        load_settings()


def test_values_as_people_type_them():
    settings = Settings(approval_limit="5,000; 25000.50", period_end="20251231")
    assert settings.approval_limit == [5000, Decimal("25000.50")]
    assert settings.period_end == date(2025, 12, 31)


def test_misspelt_option_is_refused(paid_twice_file):
    with pytest.raises(SettingsError, match="aproval"):
        audit(paid_twice_file, aproval_limit=5000)
