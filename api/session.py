"""An open book with its findings and the reviewer's decisions."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from importlib.metadata import version
from typing import Self

from ..agent.context import Context
from ..agent.graph import run_audit
from ..agent.llm.messages import ModelFault
from ..agent.llm.model import Model, connect
from ..agent.screening import screen
from ..findings import Audit, Criteria, Finding, Hit
from ..findings.decisions.cap import capped
from ..findings.decisions.matching import Decisions
from ..findings.decisions.store import DecisionStore
from ..findings.models.review import Status
from ..findings.ranking.rank import rank, with_new
from ..ledger import Book, ReadError
from ..report.outputs import check_folder, write_outputs
from ..tools import ToolError
from ..tools.preloading import preload
from ..tools.rules.checks import checks_for
from ..tools.rules.selections import rule_matches
from .opening import Books, open_book
from .settings import Settings, SettingsError

Progress = Callable[[str], None]


def quiet(_: str) -> None:
    """The `Progress` that shows nothing."""


def named_model(settings: Settings) -> Model | None:
    """Only a name connects a model, so that a stray key never sends a ledger anywhere."""
    if settings.no_model or not settings.model:
        return None
    base_url = settings.base_url or os.environ.get("OPENAI_BASE_URL") or None
    try:
        return connect(settings.model, base_url, os.environ.get("OPENAI_API_KEY"), settings.timeout)
    except ModelFault as fault:
        raise SettingsError(f"--base-url or OPENAI_BASE_URL: {fault}") from None


def _chosen_checks(settings: Settings) -> tuple[str, ...]:
    checks = checks_for(settings.criteria) if settings.only else []
    names = {name: check.name for check in checks for name in (*check.aliases, check.name)}
    if unknown := set(settings.only) - set(names):
        raise SettingsError(f"--only {min(unknown)!r}: choose from {', '.join(sorted(names))}")
    return tuple(names[name] for name in settings.only)


def _not_run(audit: Audit, only: tuple[str, ...]) -> list[str]:
    """Raises `ReadError` where nothing was tested, which must never pass for a clean book."""
    skipped = [run for run in audit.checks if run.status == "skipped"]
    causes = [_why_not(run.name, run.reason or "") for run in skipped if run.name in only]
    cure = "`crossfoot inspect` shows how the files were read, and --map ROLE=COLUMN corrects it."
    if len(skipped) == len(audit.checks):
        raise ReadError(f"{' '.join(causes) or 'no check could run on these columns.'} {cure}")
    return [f"{cause} {cure}" for cause in causes]


def _why_not(check: str, reason: str) -> str:
    subject = "it " if reason.startswith(("needs ", "suits ")) else ""
    return f"{check} could not run: {subject}{reason.rstrip('.')}."


class Session:
    """Reads the files at once, and audits them on first use. Use it in a `with` block."""

    def __init__(
        self,
        source: "Books | Book",
        settings: Settings,
        model: Model | None = None,
        progress: Progress = quiet,
        *,
        eager: bool = False,
    ) -> None:
        """`eager` says that the audit comes next, so its libraries load during the reading."""
        self._only = _chosen_checks(settings)
        if settings.cluster and not settings.each:
            raise SettingsError(
                "--cluster shares out a group's entities, so it needs --each COLUMN"
            )
        if settings.out:
            check_folder(settings.out)
        self.settings = settings
        self.progress = progress
        self.model = model or named_model(settings)
        store = DecisionStore(settings.out)  # first, since a damaged one stops the run
        progress("Reading")
        reader = self.model if settings.review else None
        onlooker = None
        if eager and not (settings.only or settings.cluster or reader):
            onlooker = partial(preload, embedding_model=settings.embedding_model)
        is_open = isinstance(source, Book)
        self.book = source if is_open else open_book(source, settings, reader, onlooker)
        self.decisions = Decisions(store, self.book)

    @property
    def disclosure(self) -> str:
        told: list[str] = []
        if self.settings.cluster:
            told.append(
                "Every row, with the reference tables and documents, goes to the scheduler and "
                f"workers of the Dask cluster at {self.settings.cluster}."
            )
        if self.model:
            from ..agent.disclosure import disclosure

            cases = min(self.settings.review, self.criteria.max_findings)
            told.append(disclosure(self.book, self.model, cases, self.settings.sweep))
        return " ".join(told) or "No model is connected, so no ledger data leaves this machine."

    @property
    def sends_rows(self) -> bool:
        return bool(self.model or self.settings.cluster)

    @cached_property
    def criteria(self) -> Criteria:
        decided = self.decisions.decided_rows()
        return self.settings.criteria.model_copy(update={"decided_rows": decided})

    @property
    def audit(self) -> Audit:
        """The findings, with the reviewer's decisions as they stand."""
        return self.decisions.apply(self._undecided)

    @property
    def findings(self) -> list[Finding]:
        return self.audit.findings

    @property
    def is_audited(self) -> bool:
        return "_undecided" in vars(self)

    def _context(self) -> Context:
        # A short list must not change the counts or the money at stake.
        most = self.criteria.max_findings
        counted = {"max_findings": max(most, Criteria().max_findings)}
        return Context(
            criteria=self.criteria.model_copy(update=counted),
            only=self._only,
            model=self.model if self.settings.review or self.settings.sweep else None,
            sweep=self.settings.sweep,
            focus=self.settings.focus,
            review=min(self.settings.review, most),
            limits=self.settings.limits,
            folder=self.settings.out,
            progress=self.progress,
            cleared=self.decisions.is_cleared,
        )

    def _screened(self, context: Context) -> Audit:
        if self.book.entities:
            from .group.run import screen_group

            return screen_group(self, context)
        return screen(self.book, context)

    @cached_property
    def _undecided(self) -> Audit:
        context, most = self._context(), self.criteria.max_findings
        settings = self.settings.model_dump(mode="json")
        audit = run_audit(self.book, context, self._screened(context))
        if most < context.criteria.max_findings:
            audit = capped(audit, most, self.criteria.decided_rows | self.decisions.decided_rows())
        ran = {run.name for run in audit.checks if run.status == "ran"}
        return audit.model_copy(
            update={
                "version": version("crossfoot"),
                "settings": settings,
                "problems": audit.problems + _not_run(audit, self._only),
                "rule_matches": audit.rule_matches
                if self.book.entities
                else rule_matches(self.book, self.criteria, ran),
            }
        )

    def finding(self, id_prefix: str) -> Finding:
        wanted = "f-" + id_prefix.lower().removeprefix("f-")
        matches = [f for f in self.findings if f.id.lower().startswith(wanted)]
        if len(matches) != 1:
            number = f"{len(matches):,} findings have" if matches else "no finding has"
            cure = "type more of it" if matches else "an audit's ids need its files and options"
            raise ToolError(f"{number} an id that starts with {id_prefix}; {cure}")
        return matches[0]

    def decide(self, id_prefix: str, status: Status | None, note: str = "") -> Finding:
        finding = self.finding(id_prefix)
        self.decisions.decide(finding, status, note)
        return finding

    def add_to_report(self, hits: Sequence[Hit]) -> list[Finding]:
        """List the hits among the findings and write the report. Returns those that are new."""
        before = self._undecided.findings
        after = with_new(before, rank(self.book, hits, self.criteria)[0])
        self._undecided = self._undecided.model_copy(update={"findings": after})
        self.finish()
        known = {finding.id for finding in before}
        return [finding for finding in after if finding.id not in known]

    def finish(self) -> Audit:
        """The audit with its pictures and totals, written to the folder `out` if there is one."""
        from ..tools.exhibits import illustrate

        audit = self.audit
        self.progress("Writing the report")
        audit = illustrate(audit, self.book, self.criteria)
        if self.settings.out:
            notices = self.decisions.save()
            for notice in notices + write_outputs(audit, self.book, self.settings.out):
                logging.getLogger("crossfoot").warning(notice)
        return audit

    def close(self) -> None:
        self.book.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
