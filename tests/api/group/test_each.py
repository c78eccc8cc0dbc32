import json

import pytest

import crossfoot.api as api
from crossfoot.ledger.entities import listing


def titled(audit, words):
    [finding] = [finding for finding in audit.findings if words in finding.title]
    return finding


def written(folder):
    return json.loads((folder / "findings.json").read_bytes())


def test_the_group_lists_each_entitys_findings_and_its_own(group_file, tmp_path):
    audit = api.audit(group_file, each="company", out=tmp_path / "out")
    across = titled(audit, "by both North Ltd and South GmbH")
    assert (across.priority, [row.line for row in across.rows]) == ("high", [3, 2])
    own = titled(audit, "South GmbH: 6,310.45 paid twice")
    assert (own.entity, sorted(row.line for row in own.rows)) == ("South GmbH", [36, 37])
    assert [(each.name, each.rows) for each in audit.entities] == [
        *[("East/West", 32), ("Isles", 32), ("North Ltd", 33), ("South GmbH", 33)]
    ]
    for entity in audit.entities:
        folder = tmp_path / "out" / entity.folder
        assert {"report.html", "workpaper.xlsx"} < {path.name for path in folder.iterdir()}
        assert written(folder)["sources"][0]["rows"] == entity.rows
    assert "Birch Metals" in (tmp_path / "out/Isles/report.html").read_text(encoding="utf-8")
    assert "South GmbH" not in (tmp_path / "out/Isles/report.html").read_text(encoding="utf-8")


def test_an_entity_gets_the_findings_of_its_own_file(group_file, file_from, tmp_path):
    api.audit(group_file, each="Company", out=tmp_path / "out")
    header, *rows = group_file.read_text().splitlines()
    own = [line.partition(",")[2] for line in [header, *rows] if line.startswith(("Co", "Isles"))]
    alone = api.audit(file_from("\n".join(own)))
    part = written(tmp_path / "out/Isles")
    assert [(f["id"], f["score"]) for f in part["findings"]] == [
        (finding.id, finding.score) for finding in alone.findings
    ]
    assert float(part["sources"][0]["total"]) == float(alone.sources[0].total)


def test_a_rerun_repeats_only_unfinished_entities(group_file, tmp_path):
    def stop_at_third(step):
        if step == "East/West: Writing the report":
            raise KeyboardInterrupt

    options, steps = {"each": "Company", "out": tmp_path / "out", "only": ["duplicates"]}, []
    with pytest.raises(KeyboardInterrupt):
        api.audit(group_file, progress=stop_at_third, **options)
    resumed = api.audit(group_file, progress=steps.append, **options)
    assert {step.partition(":")[0] for step in steps if ":" in step} == {"East/West", "Isles"}
    assert resumed.findings == api.audit(group_file, **options | {"out": None}).findings
    steps.clear()
    api.audit(group_file, progress=steps.append, trivial=9000, **options)
    assert "North Ltd: Checking duplicates" in steps


def test_a_decision_in_either_folder_shows_in_both(group_file, tmp_path):
    from openpyxl import load_workbook

    out = tmp_path / "out"
    settings = api.Settings(each="Company", out=out, only=["duplicates"])
    with api.Session(group_file, settings) as session:
        session.finish()
        session.decide(titled(session.audit, "North Ltd:").id, "cleared", "Two orders")
    workbook = load_workbook(out / "Isles/workpaper.xlsx")
    workbook["Findings"]["G2"] = "Confirmed"
    workbook.save(out / "Isles/workpaper.xlsx")
    with api.Session(group_file, settings) as session:
        assert titled(session.finish(), "Isles:").decision.status == "confirmed"
        assert written(out / "North Ltd")["findings"][0]["decision"]["note"] == "Two orders"
        assert not written(out / "South GmbH")["findings"][0]["decision"]
        session.decide(titled(session.audit, "Isles:").id, None)
    assert not titled(api.audit(group_file, settings), "Isles:").decision
    assert not written(out / "Isles")["findings"][0]["decision"]


def test_any_name_gets_a_folder_of_its_own_inside_the_groups(file_from, tmp_path):
    names = ["../up", "..", "CON", "report.html", "", "a/b", "a\\b", "Acme", " ACME "]
    rows = [f"2025-03-{13 + n},Alder,{100 + n}.50,{name}" for n, name in enumerate(names)]
    path = file_from("\n".join(["Date,Vendor,Amount,Entity", *rows]))
    audit = api.audit(path, each="Entity", out=tmp_path / "out", only=["duplicates"])
    folders = {path.parent for path in tmp_path.rglob("findings.json")} - {tmp_path / "out"}
    assert folders == {tmp_path / "out" / entity.folder for entity in audit.entities}
    assert len(folders) == len(names) - 1
    assert sum(entity.rows for entity in audit.entities) == len(names)


def test_a_vendor_list_serves_every_entity_but_for_anothers_rows(group_file, file_from):
    listed = [f"V{n},Supplier {name},Active," for n, name in enumerate("ABCD")]
    listed += ["V5,Alder Printing,Active,", "V6,Birch Metals,Blocked,Isles"]
    listed += [
        f"V6,Birch Metals,Active,{name}" for name in ("North Ltd", "South GmbH", "East/West")
    ]
    vendors = file_from("\n".join(["Vendor No,Vendor Name,Status,Company", *listed]), "vendors.csv")
    audit = api.audit([group_file, vendors], each="Company", only=["blocked_vendors"])
    [finding] = audit.findings
    assert finding.entity == "Isles"
    assert [row.line for row in finding.rows if row.table == "vendors"] == [7]


def test_entities_may_use_the_same_entry_numbers(file_from):
    rows = [
        f"{entity},{n},2025-03-{12 + n},{account},{sign * (100 * n + gap * (n == 2) * (sign > 0))}"
        for entity, gap in (("A", 7), ("B", -7))
        for n in range(1, 13)
        for account, sign in (("6000 Rent", 1), ("1000 Bank", -1))
    ]
    path = file_from("\n".join(["Company,Journal No,Date,Account,Amount", *rows]))
    audit = api.audit(path, each="Company", only=["unbalanced"])
    assert sorted(finding.entity for finding in audit.findings) == ["A", "B"]


def test_what_cannot_be_done_is_refused_with_its_cause(group_file, tmp_path, monkeypatch):
    with pytest.raises(api.ReadError, match="no column 'Firm'; choose from Company, Date"):
        api.audit(group_file, each="Firm")
    with pytest.raises(api.SettingsError, match="needs --each"):
        api.audit(group_file, cluster="tcp://127.0.0.1:1")
    (tmp_path / "Isles").mkdir()
    moved = group_file.rename(tmp_path / "Isles/group.csv")
    with pytest.raises(FileExistsError, match="holds files under audit"):
        api.audit(moved, each="Company", out=tmp_path, only=["duplicates"])
    monkeypatch.setattr(listing, "MOST_ENTITIES", 3)
    with pytest.raises(api.ReadError, match="4 different values"):
        api.audit(moved, each="Company")


def journal_of_two(file_from):
    rows = [
        f"{entity},{n},2025-03-{12 + n},{account},{sign * size * n}"
        for entity, size in (("A", 100), ("B", 7))
        for n in range(1, 13)
        for account, sign in (("6000 Rent", 1), ("1000 Bank", -1))
    ]
    return file_from("\n".join(["Company,Journal No,Date,Account,Amount", *rows]))


@pytest.mark.parametrize("gap", [0, 500])
def test_a_trial_balance_that_names_entities_is_not_netted(file_from, gap):
    rows = [
        f"{entity},{account},0,{sign * (moved + error)}"
        for entity, moved, error in (("A", 7800, gap), ("B", 546, -gap), ("C", 99, 0))
        for account, sign in (("6000 Rent", 1), ("1000 Bank", -1))
    ]
    header = "Company,Account,Opening Balance,Closing Balance"
    files = [journal_of_two(file_from), file_from("\n".join([header, *rows]), "trial balance.csv")]
    audit = api.audit(files, each="Company", only=["completeness"])
    assert {finding.entity for finding in audit.findings} == ({"A", "B"} if gap else set())
    assert audit.sources[0].controls["trial balance"] == (not gap)


def test_rules_met_keeps_the_entities_entries_apart(file_from):
    sql = "SELECT row_id FROM lines WHERE amount = (SELECT max(amount) FROM lines)"
    rules = file_from(f'[rule.largest]\ntitle = "Largest"\nsql = "{sql}"', "rules.toml")
    audit = api.audit(journal_of_two(file_from), each="Company", rules=[rules], only=["largest"])
    met = [
        dict(zip(audit.rule_matches.columns, row, strict=True)) for row in audit.rule_matches.rows
    ]
    assert [(row["Entity"], row["Debits"]) for row in met] == [("A", 1200), ("B", 84)]


def test_a_file_for_each_keeps_its_rows_and_its_folder(file_from, tmp_path, monkeypatch):
    fees = [f"2025-{month:02}-15,Quay Lettings,{1900 + month}.50" for month in range(1, 13)]
    for name in ("north.csv", "south.csv"):
        file_from("\n".join(["Date,Vendor,Amount", *fees]), name)
    monkeypatch.chdir(tmp_path)
    for source in (tmp_path, ["north.csv", "south.csv"]):
        audit = api.audit(source, each="file", out="out", only=["duplicates"])
        assert [(each.folder, each.rows) for each in audit.entities] == [
            ("north", 12),
            ("south", 12),
        ]


def test_a_folder_outlives_its_entitys_spelling_and_quotes_no_other(group_file, tmp_path, caplog):
    options = {"each": "Company", "out": tmp_path / "out", "only": ["duplicates"]}
    api.audit(group_file, **options)
    later = group_file.read_text().replace("Isles", "ISLES").replace("East/West", "North Ltd")
    group_file.write_text(later + "South GmbH,2025-05-14,Elm,1,PRIVATE\n,2025-05-14,Elm,2,5.00\n")
    audit = api.audit(group_file, **options)
    assert {each.name: each.folder for each in audit.entities}["ISLES"] == "Isles"
    assert "were not read: East-West" in caplog.text
    assert "PRIVATE" in str(audit.sources[0].warnings)
    assert "audited as (blank)" in audit.sources[0].warnings[-1]
    assert "PRIVATE" not in str(written(tmp_path / "out/Isles"))
