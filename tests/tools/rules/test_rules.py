import json
from decimal import Decimal

import openpyxl
import pytest

from crossfoot.api import SettingsError, audit
from crossfoot.findings import Rule
from crossfoot.tools import ToolError
from crossfoot.tools.rules.files import EXAMPLE, read_rules, save_rule

MEAL_CAP = """
    [rule.meal_cap]
    title = "Meal over 75"
    source = "travel-policy.pdf, 4.2"
    sql = "SELECT row_id, category FROM lines WHERE category = 'Restaurants' AND spend > 75"
    """


@pytest.fixture
def cards(file_from):
    return file_from("""Date,Merchant,Merchant Category,Cardholder,Amount
        2025-03-03,Harbour Grill,Restaurants,Card 1,92.10
        2025-03-04,Harbour Grill,Restaurants,Card 2,75.00
        2025-03-15,Mill Bistro,Restaurants,Card 1,310.45
        2025-03-16,Alder Printing,Printing,Card 2,842.00""")


def test_a_rule_gives_a_finding_for_each_row_at_its_priority(cards, file_from):
    result = audit(cards, rules=file_from(MEAL_CAP, "rules.toml"), only="meal_cap")
    assert [[row.line for row in found.rows] for found in result.findings] == [[4], [2]]
    first = result.findings[0]
    assert first.title == "Meal over 75: 310.45, Mill Bistro, 2025-03-15"
    assert (first.checks, first.priority) == (["meal_cap"], "medium")
    assert "travel-policy.pdf, 4.2" in first.reasons[0]


def test_rows_with_one_value_of_finding_are_one_finding(cards, file_from):
    rules = """[rule.cards]
        priority = "High"
        sql = "SELECT row_id, unit AS finding FROM lines WHERE spend > $materiality -- $period_end"
        """
    result = audit(cards, rules=file_from(rules, "rules.toml"), only="cards", materiality=80)
    assert [(len(f.rows), f.exposure, f.priority) for f in result.findings] == [
        (1, Decimal("842.00"), "high"),
        (2, Decimal("402.55"), "high"),
    ]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT nothing FROM lines", "nothing"),
        ("SELECT vendor FROM lines", "must return a column called row_id"),
        ("SELECT 99 AS row_id", "99 as a row_id"),
        ("DELETE FROM lines", "only a single SELECT"),
    ],
)
def test_a_broken_rule_fails_alone(cards, file_from, sql, cause):
    rules = file_from(f"{MEAL_CAP}[rule.broken]\n    sql = {json.dumps(sql)}", "rules.toml")
    result = audit(cards, rules=rules, only=["meal_cap", "broken"])
    [problem] = result.problems
    assert "broken" in problem and cause in problem
    assert len(result.findings) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[rule.a]\ntitle = 'A'", "rule a: it has no sql"),
        ("[rule.a]\nsql = 'x'\nprority = 'low'", "prority is none of"),
        ("[rules.a]\nsql = 'x'", "start each rule with"),
        ("[rule.a", "rules.toml"),
    ],
)
def test_a_wrong_rules_file_is_refused_by_name(cards, file_from, text, cause):
    with pytest.raises(SettingsError, match=cause):
        audit(cards, rules=file_from(text, "rules.toml"))


def test_a_rule_with_a_checks_name_runs_beside_it(cards, file_from):
    rules = file_from(MEAL_CAP.replace("meal_cap", "duplicates"), "rules.toml")
    result = audit(cards, rules=rules, only=["duplicates", "rule_duplicates"])
    assert [run.name for run in result.checks] == ["duplicates", "rule_duplicates"]


def test_a_saved_rule_reads_back_and_leaves_the_rest_of_the_file(file_from):
    path = file_from(f"# Agreed in March\n{MEAL_CAP}", "rules.toml")
    before = path.read_text()
    rule = Rule(
        name="odd", title='A "b" \\', sql="SELECT row_id\nFROM lines WHERE x = '''\"\"\"\\b'"
    )
    save_rule(path, rule)
    assert path.read_text().startswith(before)
    assert read_rules([path])[-1] == rule
    with pytest.raises(ToolError, match="already has"):
        save_rule(path, rule)


def test_the_example_selects_entries_and_lists_them_against_the_criteria(file_from, tmp_path):
    journal = file_from("""Entry,Date,Source,User,Account,Account Type,Description,Debit,Credit
        1,2025-03-03,Invoice,clerk,Debtors,asset,Order 18,100.00,
        1,2025-03-03,Invoice,clerk,Sales,income,Order 18,,100.00
        2,2025-03-31,Manual,CFO,Debtors,asset,As instructed,9000.00,
        2,2025-03-31,Manual,CFO,Sales,income,As instructed,,9000.00
        3,2025-03-31,Manual,clerk,Rent,expense,Shareholder loan,50.00,
        3,2025-03-31,Manual,clerk,Bank,asset,Shareholder loan,,50.00""")
    result = audit(journal, rules=EXAMPLE, materiality=5000, out=tmp_path / "out")
    assert not result.problems
    workbook = openpyxl.load_workbook(tmp_path / "out" / "workpaper.xlsx")
    header, *rows = workbook["Rules met"].values
    met = {
        row[2]: [name for name, cell in zip(header, row, strict=True) if cell == "Yes"]
        for row in rows
    }
    assert met == {
        "2": [
            "Manual posting to revenue",
            "Manual entry above materiality",
            "Entry with a word of interest",
            "Entry by senior management or an administrator",
        ],
        "3": ["Entry that names a related party"],
    }
    assert any("account_type = 'income'" in str(row) for row in workbook["Method"].values)


def test_the_examples_policy_tests_run_on_payments(file_from):
    book = file_from("""Date,Vendor,Merchant Category,Department,Description,Invoice,Approver,Amount
        2025-03-08,Mill Bistro,Restaurants,Sales,Wine,,,1310.45
        2025-03-10,Quay Hotel,Hotels,Sales,Room,Q-1181,Head of sales,700.00
        2025-03-10,Quay Hotel,Hotels,Sales,Room,Q-1182,Head of sales,310.00""")
    result = audit(book, rules=EXAMPLE, approval_limit=1000)
    hits = {run.name: run.hits for run in result.checks}
    assert not result.problems
    assert [hits[rule.name] for rule in read_rules([EXAMPLE]) if "payments" in rule.needs] == [
        1
    ] * 7


def test_the_example_knows_revenue_by_name_where_accounts_have_no_type(file_from):
    journal = file_from("""Entry,Date,Source,Account,Debit,Credit
        1,2025-03-31,Manual,1100 Debtors,9000.00,
        1,2025-03-31,Manual,4000 Sales,,9000.00
        2,2025-03-31,Manual,5000 Cost of sales,50.00,
        2,2025-03-31,Manual,2200 Sales tax,,50.00""")
    [finding] = audit(journal, rules=EXAMPLE, only=["manual_revenue"]).findings
    assert [row.line for row in finding.rows] == [3]
