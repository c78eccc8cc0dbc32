"""Run a group's entities here or on a cluster, and then the checks of the whole."""

import logging
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from ...agent.context import Context
from ...agent.screening import screen
from ...findings import Audit
from ...findings.wording import count
from ...ledger import ReadError
from ...tools.rules.checks import planned_checks
from ..session import Session
from .cluster import Cluster
from .entity import EntitySession
from .folders import entity_folders
from .job import Job, check_entity
from .merging import GroupList

GROUP_ONLY = ("paid_by_two_entities", "bank_reconciliation", "balance_assertions")
ALSO_ACROSS = ("shared_details", "changed_bank_account")  # they see more in the whole


def screen_group(group: Session, context: Context) -> Audit:
    """An entity that fails is a problem in the group's report, and costs no other its own."""
    assert group.book.entities
    of_group = {*GROUP_ONLY}
    if "trial_balance" not in group.book.entities.split:
        of_group.add("completeness")
    only = [name for name in context.only if name not in of_group]
    names = group.book.entities.names if only or not context.only else ()
    listed = GroupList(group.book, context.criteria)
    with closing(_outcomes(group, (EntitySession(group, n, only) for n in names))) as outcomes:
        for entity, outcome in outcomes:
            with entity:
                _conclude(entity, outcome, listed)
    criteria = context.criteria.model_copy(update={"decided_rows": listed.decided_rows})
    if group.book.has("vendor"):  # each entity may number its own vendors
        of_group.update(ALSO_ACROSS)
    checks = [check for check in planned_checks(criteria, context.only) if check.name in of_group]
    own = screen(group.book, replace(context, criteria=criteria), checks)
    entities = count(len(names), "entity", "entities")
    own.plan.insert(0, f"Audit {entities}, by {group.book.entities.header}, each as its own book.")
    audit = listed.joined_with(own)
    if group.settings.out and names:
        _name_leftovers(group.settings.out, audit)
    return audit


def _name_leftovers(out: Path, audit: Audit) -> None:
    current = {entity.folder for entity in audit.entities}
    if left := [folder.name for folder in entity_folders(out) if folder.name not in current]:
        logging.getLogger("crossfoot").warning(
            f"{out} also holds earlier reports, whose entities were not audited in this run and "
            f"whose decisions were not read: {', '.join(left)}."
        )


def _conclude(entity: EntitySession, outcome: Audit | str, listed: GroupList) -> None:
    try:
        if isinstance(outcome, Audit):
            entity.conclude(outcome, listed)
            return
    except ReadError as error:  # no check could run on it
        outcome = str(error)
    listed.note_problems(entity.name, [f"It was not audited: {outcome}"])


def _outcomes(
    group: Session, entities: Iterable[EntitySession]
) -> Generator[tuple[EntitySession, Audit | str]]:
    """Each entity with its audit, or with why there is none."""
    cluster: Cluster[EntitySession] | None = None
    try:
        for entity in entities:
            if entity.finished:
                yield entity, entity.finished.audit
            elif address := group.settings.cluster:
                cluster = cluster or Cluster(address, group.progress)
                entity.context.progress("Sent to the cluster")
                cluster.submit(Job.of(entity.part, entity.context), entity)
                yield from cluster.results(all_of_them=False)
            else:
                yield entity, check_entity(entity.book, entity.context)
        if cluster:
            yield from cluster.results(all_of_them=True)
    finally:
        if cluster:
            cluster.close()
