"""The entities' findings and the group's own, as one list about the group's rows."""

from collections import defaultdict
from collections.abc import Sequence

from ...agent.screening import tally
from ...findings import Audit, CheckRun, Criteria, Finding, Table
from ...findings.decisions.cap import within_cap
from ...findings.models.audit import EntityRun
from ...findings.ranking.rank import finding_id, link, places_of
from ...ledger import Book
from ...ledger.references.trial_balance.roll_forward import record_agreement

Owned = tuple[Finding, str, Sequence[int]]  # with its entity, and the group's id for each row id
_STATUSES = ("failed", "ran", "skipped")


def in_the_group(group: Book, owned: Sequence[Owned]) -> list[Finding]:
    rows = [[int(ids[row]) for row in finding.row_ids] for finding, _, ids in owned]
    places = places_of(group, sorted({row for each in rows for row in each})) if owned else {}
    assert group.entities
    shared_tables = group.references.keys() - group.entities.split.keys()
    lifted: list[Finding] = []
    for (finding, entity, _), own in zip(owned, rows, strict=True):
        refs = [places[row] for row in own]
        # One about a shared list alone is the same finding in every entity.
        shared = bool(own) and {ref.table for ref in refs} <= shared_tables
        title = finding.title if shared else f"{entity}: {finding.title}"
        changes = {"id": finding_id(refs, finding.checks[0], title), "title": title, "rows": refs}
        lifted.append(finding.model_copy(update=changes | {"entity": None if shared else entity}))
    return lifted


class GroupList:
    """Keeps only what could be listed, however many entities there are."""

    def __init__(self, group: Book, criteria: Criteria) -> None:
        self._group, self._most = group, criteria.max_findings
        self._kept: list[Owned] = []
        self.decided_rows = criteria.decided_rows
        self._entities: list[EntityRun] = []
        self._runs: list[CheckRun] = []
        self._problems: list[tuple[str, str]] = []
        self._rules_met: dict[str, Table] = {}
        self._rolled_forward: list[bool | None] = []
        self._left_out = 0

    def add(
        self, entity: EntityRun, audit: Audit, group_ids: Sequence[int], rules_met: Table | None
    ) -> None:
        owned = self._kept + [(finding, entity.name, group_ids) for finding in audit.findings]
        owned.sort(key=lambda each: (-each[0].score, each[1]))
        self._kept = owned[: self._most] + [
            (finding, name, ids)
            for finding, name, ids in owned[self._most :]
            if self.decided_rows and any(ids[row] in self.decided_rows for row in finding.row_ids)
        ]
        self._left_out += audit.left_out + len(owned) - len(self._kept)
        self._entities.append(entity)
        self._runs += audit.checks
        self._rules_met |= {entity.name: rules_met} if rules_met else {}
        self._rolled_forward += [
            source.controls.get("trial balance")
            for source in audit.sources
            if source.table == "lines"
        ]

    def note_problems(self, entity: str, problems: Sequence[str]) -> None:
        self._problems += [(entity, problem) for problem in problems]

    def joined_with(self, own: Audit) -> Audit:
        """`own` holds what the checks of the whole group found."""
        found = _without_repeats(in_the_group(self._group, self._kept), own.findings)
        findings = within_cap(found, self._most, self.decided_rows)
        link(findings)
        if False in self._rolled_forward or set(self._rolled_forward) == {True}:
            record_agreement(own.sources, all(self._rolled_forward))
        left_out = own.left_out + self._left_out + len(found) - len(findings)
        problems = [
            f"{n}: {text}" for n, text in sorted(self._problems) if text not in own.problems
        ]
        changes = {
            "findings": findings,
            "left_out": left_out,
            "summary": tally(self._group, findings, left_out),
            "checks": _together(self._runs, own.checks),
            "problems": own.problems + problems,
            "rule_matches": _stacked(self._rules_met),
            "entities": sorted(self._entities, key=lambda entity: entity.name),
        }
        return own.model_copy(update=changes)


def _without_repeats(of_entities: list[Finding], of_group: list[Finding]) -> list[Finding]:
    """Best first. A check that ran for both adds only what no entity could see alone."""
    seen = {(check, row) for f in of_entities for check in f.checks for row in f.row_ids}
    further = [f for f in of_group if not (f.rows and (f.checks[0], f.row_ids[0]) in seen)]
    # One about a shared list alone gives way to one that also cites the payments at stake.
    paid = {
        (check, row) for f in of_entities if f.entity for check in f.checks for row in f.row_ids
    }
    own = [
        f for f in of_entities if f.entity or not all((f.checks[0], r) in paid for r in f.row_ids)
    ]
    by_id: dict[str, Finding] = {}
    for finding in sorted(further + own, key=lambda finding: -finding.score):
        by_id.setdefault(finding.id, finding)
    return list(by_id.values())


def _stacked(tables: dict[str, Table]) -> Table | None:
    """The entities' tables as one. A rule may have been skipped in some."""
    headings = {
        entity: [(name, table.columns[:at].count(name)) for at, name in enumerate(table.columns)]
        for entity, table in sorted(tables.items())
    }
    columns = list(dict.fromkeys(heading for own in headings.values() for heading in own))
    rows: list[list[object]] = [
        [entity, *map(dict(zip(own, row, strict=True)).get, columns)]
        for entity, own in headings.items()
        for row in tables[entity].rows
    ]
    names = ["Entity", *(name for name, _ in columns)]
    return Table(title="Rules met", columns=names, rows=rows) if rows else None


def _together(of_entities: list[CheckRun], of_group: list[CheckRun]) -> list[CheckRun]:
    """A check failed if it did anywhere. Remarks about one entity stay in its own report."""
    by_name: defaultdict[str, list[CheckRun]] = defaultdict(list)
    for run in of_entities:
        by_name[run.name].append(run)
    runs = {run.name: run for run in of_group}
    for name, each in by_name.items():
        worst = min(each, key=lambda run: (_STATUSES.index(run.status), run.reason or ""))
        if name not in runs or worst.status == "failed":
            hits, rows = sum(run.hits for run in each), sum(run.population for run in each)
            runs[name] = worst.model_copy(update={"hits": hits, "population": rows, "notes": []})
    return [runs[name] for name in sorted(runs)]
