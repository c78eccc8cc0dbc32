import pytest

from crossfoot.evals.harness import Answer, Arm, Case, Scores, Suite, run_suite, saved_records
from crossfoot.evals.results import with_costs

CASES = [Case(str(number), number, number % 2) for number in range(4)]


def run(answer, log, run_name="first"):
    return run_suite(Suite(CASES, [Arm("arm", answer)]), log, lambda _: run_name, lambda _: None)


def test_interrupted_run_resumes_but_a_changed_one_starts_again(tmp_path):
    log, asked = tmp_path / "cases.jsonl", []

    def answer(given):
        asked.append(given)
        if asked == [0, 1, 2]:
            raise KeyboardInterrupt
        return Answer(given)

    with pytest.raises(KeyboardInterrupt):
        run(answer, log)
    log.write_text(log.read_text() + '{"run": "fir')
    records = run(answer, log)
    assert asked == [0, 1, 2, 2, 3]
    assert saved_records(log) == records
    run(answer, log, "second")
    assert asked[5:] == [0, 1, 2, 3]


def test_failed_answer_is_counted_and_shown(tmp_path):
    records = run(lambda given: Answer(1 / given, tokens=8), tmp_path / "cases.jsonl")
    scores = with_costs(Scores({}), records)
    assert {name: e.value for name, e in scores.metrics["arm"].items() if "sec" not in name} == {
        "cases": 4,
        "missing_answers": 1,
        "tokens_per_case": 6,
    }
    assert "ZeroDivisionError" in scores.tables[0].rows[0][1]
