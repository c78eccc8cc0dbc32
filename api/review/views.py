"""What a reviewer sees in the browser."""

from datetime import datetime

from ...findings import Audit, Exhibit, Finding
from ...findings.decisions.parties import subjects
from ...findings.models.review import Overpayment
from ...report.export import as_csv
from ...report.page import live_page
from ...report.page.static_page import ranks, render_page
from ...report.page.templating import render
from ...report.source_rows import USUAL_COLUMNS, SourceRows
from ...report.wording import recoveries
from ...tools import ToolError
from ...tools.exhibits import illustrate, pictures
from ...tools.exhibits.party import PAGE, party_history
from ...tools.exhibits.totals import overpayments, with_shown_totals
from ..session import Session
from .forms import UnknownFinding

PARTS = ("overpayments", "exceptions", "earlier", "sign-off")


class Views:
    """`written` is the audit as its report was written, with its pictures."""

    def __init__(self, session: Session, written: Audit) -> None:
        self._session, self._book = session, session.book
        self._unchanging = {"overview": written.overview, "notes": written.notes}
        self._pictures: dict[str, Exhibit | None] = {f.id: f.exhibit for f in written.shown}

    @property
    def audit(self) -> Audit:
        return with_shown_totals(self._session.audit, self._book).model_copy(
            update=self._unchanging
        )

    def page(self) -> str:
        return live_page.render_live_page(self.audit, self._book, self._session.decisions.reviewer)

    def report(self) -> str:
        audit = illustrate(self._session.audit, self._book, self._session.criteria)
        return render_page(audit, self._book, datetime.now().astimezone())

    def news(self) -> dict[str, object]:
        """All of the page that a decision can change, but for the open finding."""
        audit = self.audit
        return {
            "summary": render("summary.html", audit=audit, live=True),
            "states": live_page.states(audit),
            "size": len(audit.findings),
            "notices": self._session.decisions.store.notices,
        }

    def finding(self, finding_id: str) -> str:
        audit = self.audit
        finding = _among(audit, finding_id)
        if finding_id not in self._pictures:
            drawn, _ = pictures([finding], self._book, self._session.criteria)
            self._pictures[finding_id] = drawn.get(finding_id, finding.exhibit)
        subject = subjects(self._book, [finding])[finding_id]
        finding = finding.model_copy(
            update={"exhibit": self._pictures[finding_id], "subject": subject}
        )
        return live_page.render_pane(finding, audit, self._book, bool(self._session.model))

    def party(self, finding_id: str, page: int) -> str:
        audit = self._session.audit
        finding = _among(audit, finding_id)
        party = party_history(self._book, finding, page)
        if not party:
            raise ToolError("these rows name no vendor, account or user")
        listing = finding.model_copy(update={"rows": party.rows})
        own = set(finding.row_ids)
        return render(
            "party.html",
            party=party,
            page=page,
            rows=SourceRows(self._book, [listing], PAGE, USUAL_COLUMNS).table(listing, 12),
            marked={at for at, row in enumerate(party.rows) if row.row_id in own},
            findings=[f for f in audit.findings if f.subject == party.name or f is finding],
        )

    def part(self, name: str) -> str:
        if name not in PARTS:
            raise ToolError(f"the page has no part called {name}")
        audit = self.audit
        owed = self._overpayments(audit)
        return render(f"{name}.html", audit=audit, overpayments=owed, ranks=ranks(audit), live=True)

    def export(self) -> bytes:
        return as_csv(recoveries.itemised(self._overpayments(self._session.audit)))

    def _overpayments(self, audit: Audit) -> list[Overpayment]:
        """With those of earlier months' exports, since money comes back long after."""
        earlier = audit.earlier_decisions + self._session.decisions.in_other_periods()
        return overpayments(self._book, audit.findings, earlier)


def _among(audit: Audit, finding_id: str) -> Finding:
    for finding in audit.findings:
        if finding.id == finding_id:
            return finding
    raise UnknownFinding(finding_id)
