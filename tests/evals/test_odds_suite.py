import re

import numpy as np
import pytest
from scipy.io import savemat

from crossfoot.evals.harness import EvalError, Setup
from crossfoot.evals.runner import evaluate


@pytest.fixture
def data(tmp_path):
    values = np.random.default_rng(0).integers(90, 110, (300, 2)).astype(np.uint8)
    values[:6, 0] = 250
    (tmp_path / "odds").mkdir()
    savemat(tmp_path / "odds" / "toy.mat", {"X": values, "y": (np.arange(300) < 6)[:, None] * 1})
    return tmp_path / "odds"


def metrics(tmp_path, **setup):
    outcome = evaluate("odds", Setup(tmp_path / "out", seeds=1, **setup), lambda _: None)
    return {a: {n: e.value for n, e in own.items()} for a, own in outcome.scores.metrics.items()}


def test_scores_are_matched_to_their_own_rows(tmp_path, data):
    found = metrics(tmp_path, data=data, arms=("ecod", "crossfoot"))
    assert min(found["crossfoot"]["auroc"], found["crossfoot"]["auroc_5000"]) == pytest.approx(1)
    assert found["ecod"]["auroc_combinations"] < 0.7 < found["crossfoot"]["auroc_combinations"]


def test_model_is_scored_on_the_rows_that_it_names(tmp_path, data, script):
    def far_from_the_median(request):
        listed = re.findall(r"Data (\d+) is (\d+\.\d+)", request.messages[-1]["content"])
        middle = np.median([float(value) for _, value in listed])
        return {"abnormal": [int(i) for i, value in listed if float(value) > 2 * middle] + [999]}

    model = script.Model(question=far_from_the_median)
    found = metrics(tmp_path, data=data, model=model, arms=("model_by_column", "model_by_row"))
    assert [own["auroc"] for own in found.values()] == pytest.approx([1, 1])
    assert len(model.requests) == 3  # one for each column, and one for the rows


def test_missing_answer_counts_as_a_guess(tmp_path, data, script):
    model = script.Model(question=lambda _: "I cannot say.")
    found = metrics(tmp_path, data=data, model=model, arms=("model_by_row",))["model_by_row"]
    assert (found["auroc"], found["missing_answers"]) == (0.5, 1)


def test_file_that_is_no_odds_set_is_named(tmp_path, file_from):
    with pytest.raises(EvalError, match=r"book\.csv is not a MATLAB"):
        metrics(tmp_path, data=file_from("a,b"))
