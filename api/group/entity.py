"""One entity of a group, open as its own book with its own folder."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...agent.context import Context
from ...findings import Audit, Finding
from ...findings.decisions.decision_file import when
from ...findings.decisions.last_report import FINDINGS
from ...findings.decisions.workbook_lines import WORKBOOK
from ...findings.models.audit import EntityRun
from ...findings.models.review import ReviewEvent
from ...ledger.entities.parts import cut_part, open_part
from ...report.outputs import PAGE
from ...report.workbook.seals import digest
from ..session import Session
from .folders import Finished, entity_folder, finished_in, job_digest, mark_finished
from .merging import GroupList, in_the_group


class EntitySession(Session):
    """Its checks are run elsewhere, and handed to `conclude`."""

    def __init__(self, group: Session, name: str, only: Sequence[str]) -> None:
        self.group, self.name = group, name
        out = group.settings.out and entity_folder(group.settings.out, name, group.book)
        own = {"each": None, "cluster": None, "no_model": True, "only": [*only], "out": out}
        self.part, self._group_ids = cut_part(group.book, name)
        super().__init__(open_part(self.part), group.settings.model_copy(update=own))
        in_group = np.isin(self._group_ids, list(group.criteria.decided_rows))
        decided = self.criteria.decided_rows.union(np.flatnonzero(in_group).tolist())
        self.criteria = self.criteria.model_copy(update={"decided_rows": decided})
        self.context = replace(self._context(), progress=self._progress)
        self._job = job_digest(self.part, self.criteria, self.context.only)
        self.finished = finished_in(out, self._job)

    def conclude(self, checked: Audit, listed: GroupList) -> None:
        """Write the entity's reports, unless those in its folder are up to date, and add its
        findings to the group's."""
        self._checked = checked
        listed.note_problems(self.name, self.audit.problems)
        self._share_decisions(checked.findings)
        out = self.settings.out
        if out and not self._is_written():
            self._progress("Writing the report")
            self.finish()
            if not any(run.status == "failed" for run in checked.checks):
                mark_finished(
                    out, Finished(job=self._job, decisions=self._decided(), audit=checked)
                )
        run = EntityRun(
            name=self.name,
            folder=out.name if out else None,
            rows=self.book.size - self.book.history_size,
            findings=len(checked.findings) + checked.left_out,
            high=sum(finding.priority == "high" for finding in checked.findings),
        )
        listed.decided_rows = self.group.decisions.decided_rows()
        listed.add(run, checked, self._group_ids, self.audit.rule_matches)

    def _screened(self, context: Context) -> Audit:
        return self._checked

    def _progress(self, step: str) -> None:
        self.group.progress(f"{self.name}: {step}")

    def _decided(self) -> str:
        return digest(self.decisions.store.file.content())

    def _is_written(self) -> bool:
        out, finished = self.settings.out, self.finished
        present = out and all((out / name).exists() for name in (PAGE, WORKBOOK, FINDINGS))
        return bool(present and finished and finished.decisions == self._decided())

    def _share_decisions(self, findings: Sequence[Finding]) -> None:
        """A finding may be decided in the entity's folder or the group's. The later word stands."""
        decided = [f for f in findings if not self.criteria.decided_rows.isdisjoint(f.row_ids)]
        lifted = in_the_group(self.group.book, [(f, self.name, self._group_ids) for f in decided])
        here, there = self.decisions.standing(decided), self.group.decisions.standing(lifted)
        self.decisions.adopt(_later(decided, there, than=here))
        self.group.decisions.adopt(_later(lifted, here, than=there))


def _later(
    findings: Sequence[Finding], events: Sequence[ReviewEvent], than: Sequence[ReviewEvent]
) -> list[tuple[Finding, ReviewEvent]]:
    return [
        (finding, event)
        for finding, event, other in zip(findings, events, than, strict=True)
        if when(event) > when(other)
    ]
