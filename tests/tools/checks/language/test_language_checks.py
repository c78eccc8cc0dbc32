import logging

import numpy as np
import pytest
from click.testing import CliRunner

from crossfoot.api import ReadError, audit
from crossfoot.cli.main import main
from crossfoot.evals.training.batches import generated_batch
from crossfoot.tools.language import likelihood
from crossfoot.tools.language.checkpoints import read_checkpoint
from crossfoot.tools.language.dependence import dependence_order

TRADES = [("Alder", "Print"), ("Birch", "Fuel"), ("Cedar", "Rent")]


@pytest.fixture
def miscoded(file_from):
    """Line 2 is the one payment to Alder that is charged to Fuel."""
    rows = [f"{vendor},{account},50.00" for vendor, account in TRADES] * 90
    return file_from("\n".join(["Vendor,Account,Amount", "Alder,Fuel,50.00", *rows]))


def test_likelihood_names_the_surprise_and_keeps_its_adapter_with_the_report(
    miscoded, tiny_model, tmp_path
):
    result = audit(miscoded, only="likelihood", base_model=tiny_model, out=tmp_path / "out")
    [finding] = result.findings
    assert finding.rows[0].line == 2
    assert finding.reasons[0] in (
        "The surprise is Account, which is Fuel. The model expected Print there.",
        "The surprise is Vendor, which is Alder. The model expected Birch there.",
    )
    assert read_checkpoint(tmp_path / "out" / "likelihood").done >= 1


def test_a_default_audit_runs_no_language_model(miscoded):
    assert not {"likelihood", "trained"} & {run.name for run in audit(miscoded).checks}


def test_a_stopped_run_carries_on_to_the_same_scores(book_from, miscoded, tiny_model, tmp_path):
    book = book_from(miscoded.read_text())
    recipe = likelihood.Recipe(tiny_model, 600, passes=0.3)
    steps = []

    def stop_at_the_fourth(record):
        steps.append(record)
        if len(steps) == 4:
            raise KeyboardInterrupt

    progress = logging.getLogger("crossfoot.progress")
    progress.setLevel(logging.INFO)
    progress.addFilter(stop_at_the_fourth)
    try:
        with pytest.raises(KeyboardInterrupt):
            likelihood.surprises(book, recipe, tmp_path / "stopped")
        assert read_checkpoint(tmp_path / "stopped").steps == 4
        resumed = likelihood.surprises(book, recipe, tmp_path / "stopped")
    finally:
        progress.removeFilter(stop_at_the_fourth)
    assert sum("Fine-tuning" in step.msg for step in steps) == 11
    whole = likelihood.surprises(book, recipe, tmp_path / "whole")
    assert resumed.scores == pytest.approx(whole.scores)


def test_out_of_time_it_scores_the_rarest_rows_and_says_so(file_from, tiny_model):
    rows = [f"Firm {n % 40},{100 * (1 + n % 3)}.00" for n in range(360)]
    book = file_from("\n".join(["Vendor,Amount", *rows, "Stranger,90000.00"]))
    [run] = audit(book, only="likelihood", base_model=tiny_model, time_budget=0.001).checks
    assert "scored the 46 with the rarest values" in run.notes[0]


def test_a_column_comes_after_the_one_that_determines_it():
    random = np.random.default_rng(0)
    vendor = random.integers(12, size=500)
    assert dependence_order([vendor % 3, np.arange(500), vendor]).index(2) == 0


def test_a_model_that_cannot_be_loaded_is_a_failed_check(miscoded, tmp_path):
    [problem] = audit(miscoded, only="likelihood", base_model=str(tmp_path)).problems
    assert "could not be loaded" in problem


def test_a_trained_adapter_serves_as_a_detector(miscoded, tiny_model, tmp_path):
    with pytest.raises(ReadError, match="needs --adapter"):
        audit(miscoded, only="trained")
    command = ["train", "--base-model", tiny_model, "--out", str(tmp_path / "adapter")]
    trained = CliRunner().invoke(main, [*command, "--time-budget", "0.2"])
    assert "AUROC" in trained.stdout
    [run] = audit(miscoded, only="trained", adapter=tmp_path / "adapter").checks
    assert run.notes == ["The model read 271 of 271 rows within --time-budget."]
    assert "another --out" in CliRunner().invoke(main, [*command, "--time-budget", "9"]).output


def test_generated_batches_are_seeded_and_mostly_normal():
    batches = [generated_batch(number) for number in range(200)]
    assert batches == [generated_batch(number) for number in range(200)]
    assert 0.03 < np.mean([odd for batch in batches for _, odd in batch]) < 0.15
    assert any("Expenses:" in item for batch in batches for item, _ in batch)
