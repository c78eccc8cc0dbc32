import pytest

from crossfoot.api import Settings, audit
from crossfoot.api.opening import open_book
from crossfoot.api.rule_drafting import check_unused, draft_into

POLICY = """# Buying policy
    1.1 No payment may exceed 8,000 without a tender.
    1.2 A receipt must be kept for every purchase.
    1.3 This policy is reviewed each year."""
RECEIPTS = {"passage": 2, "quotation": "A receipt must be kept", "missing": "receipts\n[rule.x]"}


def proposal(**changes):
    return {
        "passage": 1,
        "quotation": "No payment may exceed 8,000",
        "name": "Over the limit",
        "title": "Payment over 8,000",
        "priority": "high",
        "sql": "SELECT row_id FROM lines WHERE spend > 8000",
    } | changes


@pytest.fixture
def drafted(paid_twice_file, file_from, tmp_path, script):
    def draft(*answers):
        settings = Settings(documents=[file_from(POLICY, "policy.md")])
        model = script.Model(
            rules=[{"rules": rules, "untestable": [RECEIPTS]} for rules in answers]
        )
        with open_book(paid_twice_file, settings) as book:
            return draft_into(tmp_path / "rules.toml", book, model, settings, print), model

    return draft


def test_a_drafted_rule_cites_its_clause_has_been_run_and_runs_again(
    drafted, paid_twice_file, tmp_path
):
    draft, _ = drafted([proposal()])
    [tried] = draft.rules
    assert (tried.rule.source, tried.findings) == ("policy.md, 1.1", 2)
    assert [clause.source for clause in draft.untested] == ["policy.md, 1.2"]
    assert draft.passed_over == {"policy.md": ["1.3"]}
    assert "Alder Printing | 8,420.10" in (tmp_path / "rules.toml").read_text()
    result = audit(paid_twice_file, rules=tmp_path / "rules.toml", only="over_the_limit")
    assert sorted(found.rows[0].line for found in result.findings) == [2, 3]
    with pytest.raises(FileExistsError):
        check_unused(tmp_path / "rules.toml")


def test_a_rule_that_stays_wrong_is_dropped_and_the_others_kept(drafted):
    invented = proposal(name="gifts", quotation="Gifts are never allowed at all")
    broken = proposal(name="tenders", sql="SELECT row_id FROM lines WHERE tender IS NULL")
    draft, model = drafted(*[[invented, broken, proposal()]] * 2)
    assert [tried.rule.name for tried in draft.rules] == ["over_the_limit"]
    assert len(draft.problems) == 2
    assert "the SQL failed" in str(model.requests[1].messages[-1])
