import pytest

from crossfoot.agent.llm.messages import ModelFault
from crossfoot.evals.answers import Run, run_suite, saved_records
from crossfoot.evals.harness import Answer, Arm, EvalCase, Scores, Suite
from crossfoot.evals.results import headline_table, with_costs
from crossfoot.evals.stats import Estimate

CASES = [EvalCase(str(number), number, number % 2) for number in range(4)]


def run(answer, folder, code="first", model="small", arms=("arm",), cases=4):
    suite = Suite(CASES[:cases], [Arm(name, answer, uses_model=True) for name in arms])
    return run_suite(suite, folder, Run(code, model), lambda _: None)


def noting(asked):
    return lambda given: Answer(asked.append(given) or given)


def test_interrupted_run_resumes_but_a_changed_one_starts_again(tmp_path):
    log, asked = tmp_path / "cases.jsonl", []

    def answer(given):
        asked.append(given)
        if asked == [0, 1, 2]:
            raise KeyboardInterrupt
        return Answer(given)

    with pytest.raises(KeyboardInterrupt):
        run(answer, tmp_path)
    log.write_text(log.read_text() + '{"run": "fir')
    records = run(answer, tmp_path)
    assert asked == [0, 1, 2, 2, 3]
    assert saved_records(log) == records
    run(answer, tmp_path, code="second")
    assert asked[5:] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "between", [{"arms": ["other"]}, {"model": "large"}, {"code": "second"}, {"cases": 1}]
)
def test_models_answers_outlive_another_run_in_the_folder(tmp_path, between):
    first = run(Answer, tmp_path)
    other = run(Answer, tmp_path, **between)
    assert saved_records(tmp_path / "cases.jsonl") == other
    assert run(noting(asked := []), tmp_path) == first
    assert asked == []


def test_more_cases_cost_only_the_new_ones(tmp_path):
    run(Answer, tmp_path, cases=3)
    run(noting(asked := []), tmp_path)
    assert asked == [3]


def test_interrupted_log_never_mixes_two_models(tmp_path):
    def stop_at_two(given):
        if given == 2:
            raise KeyboardInterrupt
        return Answer(given)

    run(Answer, tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run(stop_at_two, tmp_path, model="large")
    assert [record.model for record in saved_records(tmp_path / "cases.jsonl")] == ["large"] * 2


def test_unusable_reply_stands_but_a_case_that_got_none_is_put_again(tmp_path):
    kinds = ["reply", "unreachable", "reply", "timeout"]
    run(lambda given: Answer(None, fault=ModelFault(kinds[given], "no luck")), tmp_path)
    assert [record.value for record in run(Answer, tmp_path)] == [None, 1, None, 3]


def test_failed_answer_is_counted_and_shown(tmp_path):
    scores = with_costs(Scores({}), run(lambda given: Answer(1 / given, tokens=8), tmp_path))
    assert {name: e.value for name, e in scores.metrics["arm"].items() if "sec" not in name} == {
        "cases": 4,
        "missing_answers": 1,
        "tokens_per_case": 6,
    }
    assert "ZeroDivisionError" in scores.tables[0].rows[0][1]


def test_headline_has_a_result_for_every_arm():
    ours = {"auroc": Estimate(0.9), "recall": Estimate(0.6), "accuracy": Estimate(0.8)}
    table = headline_table(Scores({"crossfoot": ours, "agent": {"accuracy": Estimate(0.4)}}), "")
    assert [row[table.columns.index("accuracy")] for row in table.rows] == ["0.800", "0.400"]
