import pytest

from crossfoot.evals.answers import saved_records
from crossfoot.evals.harness import EvalError, Setup
from crossfoot.evals.runner import evaluate
from crossfoot.evals.suites.network import judges
from crossfoot.evals.suites.network.payments import DAY, generated, ieee_cis, split_by_time
from crossfoot.tools.learning.model import risk_model, risk_scores


def kaggle_files(frame, folder):
    folder.mkdir()
    frame.drop(columns="DeviceInfo").to_csv(folder / "train_transaction.csv", index=False)
    frame[["TransactionID", "DeviceInfo"]][::2].to_csv(folder / "train_identity.csv", index=False)
    return folder


def run(tmp_path, **setup):
    data = kaggle_files(generated(1500), tmp_path / "data")
    return evaluate("network", Setup(tmp_path / "out", data, **setup), lambda _: None).scores


def test_scored_labels_reach_no_score_and_no_prompt(script):
    def seen(frame):
        split, model = split_by_time(frame), script.Model()
        with split.book as book:
            payment = judges.Payment(int(split.scored[-1]), [])
            judges.by_model(model, book, payment)
            judges.by_agent(model, book, (), True, payment)
            return risk_scores(book).tolist(), [request.messages for request in model.requests]

    frame = generated(1500)
    is_scored = frame["TransactionDT"] >= 26 * DAY
    flipped = frame.assign(isFraud=frame["isFraud"].mask(is_scored, 1 - frame["isFraud"]))
    assert seen(frame) == seen(flipped)


def test_card_with_its_start_day_is_discovered():
    with split_by_time(generated(3000)).book as book:
        assert "card1 and start day (day minus D1)" in [key.name for key in risk_model(book).keys]


def test_kaggles_two_files_are_joined(tmp_path):
    frame = ieee_cis(kaggle_files(generated(200), tmp_path / "data"))
    assert (len(frame), frame["DeviceInfo"].count()) == (200, 100)


def test_other_data_is_refused_by_name(file_from):
    with pytest.raises(EvalError, match="not the IEEE-CIS training table"):
        ieee_cis(file_from("a,b\n1,2"))


def test_each_ablation_withholds_its_evidence(tmp_path, script):
    model = script.Model(
        question=lambda _: {"probability": 0.9, "suspicious_row": None},
        conclude=lambda _: script.verdict("suspicious"),
    )
    arms = ("model", "agent", "agent_no_neighbours", "agent_no_risk", "agent_no_tools")
    scores = run(tmp_path, model=model, cases=2, arms=arms)
    assert {arm: own["accuracy"].value for arm, own in scores.metrics.items()} == dict.fromkeys(
        arms, 0.5
    )
    openings = [request.messages[1]["content"] for request in model.asked("conclude")[:4]]
    assert ["Links, rarest first" in text for text in openings] == [True, False, True, True]
    assert ["probability of fraud" in text for text in openings] == [True, True, False, True]
    offered = [{t["function"]["name"] for t in r.tools} for r in model.asked("investigate")[:3]]
    assert offered[0] - offered[1] >= {"neighbourhood", "sql"}
    assert offered[0] - offered[2] == {"risk"}
    assert len(model.asked("investigate")) == 2 * 3


def test_graphsage_learns_and_is_compared_on_the_same_cases(tmp_path):
    pytest.importorskip("torch_geometric")
    scores = run(tmp_path, cases=20, seeds=1)
    assert scores.metrics["graphsage"]["auroc"].value > 0.6
    assert [sum(row[1:5]) for row in scores.tables[0].rows] == [20, 20]
    truths = [
        r.truth for r in saved_records(tmp_path / "out" / "cases.jsonl") if r.case[:3] == "row"
    ]
    assert sum(truth["fraud"] for truth in truths) == len(truths) / 2
