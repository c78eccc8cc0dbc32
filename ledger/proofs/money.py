"""Choose a table's money: of the plausible readings, the one that adds up."""

from collections.abc import Collection
from dataclasses import replace

from ..cells.amounts import currency_in
from ..columns.directions import side_of
from ..columns.shapes import holds_codes, is_constant, written_as_money
from ..columns.vocabulary import meanings
from ..store import Store
from ..table import MONEY_ROLES, SourceTable
from .account_pairs import take_two_accounts
from .balanced_entries import (
    EntryProof,
    account_columns,
    could_number_entries,
    differs_within,
    prove_by_entries,
)
from .document_totals import take_gross_amounts, take_line_amounts
from .excerpt import ROWS, Excerpt, first_rows, whole_days
from .home_currency import take_home_currency
from .running_balance import BalanceProof, prove_by_balance
from .signings import Signing, as_named, pairs, single, written_with_minus
from .unsigned_amounts import sign_by_balance


def choose_money(store: Store, table: SourceTable, given: Collection[str]) -> SourceTable:
    """`given` holds the roles that the user has mapped or switched off."""
    roles = table.roles.keys()
    if not table.size or not ("date" in roles or (MONEY_ROLES & roles and "invoice" in roles)):
        return table
    excerpt = first_rows(store, table)
    if not excerpt.figures:
        return table
    table = _with_the_other_side(table, excerpt, given)
    fixed = not MONEY_ROLES.isdisjoint(given) or (
        "side" in given and bool(table.sides or "side" not in roles)
    )
    if not {"contra", "split"} & roles:
        table = _by_entries(store, table, excerpt, fixed, given)
    if "balance" not in given or "balance" in roles:
        table = _by_balance(table, excerpt, fixed or table.balanced)
    if "side" not in given:
        table = sign_by_balance(store, table, excerpt)
    if not fixed and not table.proofs and not {"account", "contra"} & {*given}:
        table = take_two_accounts(table, excerpt)
    if not fixed and not table.proofs:
        table = _by_two_columns(table, excerpt)
        table = take_line_amounts(take_gross_amounts(table, excerpt), excerpt)
    return table if "currency" in given else take_home_currency(table, excerpt, fixed)


def _with_the_other_side(
    table: SourceTable, excerpt: Excerpt, given: Collection[str]
) -> SourceTable:
    """The user need name only one of two sides."""
    named = [role for role in ("debit", "credit") if role in table.roles]
    if len(named) != 1 or set(named) != {"debit", "credit"} & set(given):
        return table
    for pair in pairs(table, excerpt):
        for signing in (pair, pair.turned()):
            if signing.roles[named[0]] == table.roles[named[0]]:
                return table.with_roles(**signing.roles)
    return table


def _by_balance(table: SourceTable, excerpt: Excerpt, fixed: bool) -> SourceTable:
    named = as_named(table, excerpt)
    proof = prove_by_balance(table, excerpt, named, fixed)
    if proof is None:
        return table
    signing = proof.signing
    is_new = signing is not named and "fee" not in signing.roles
    if is_new or (table.basis.get("debit") == "model" and not table.balanced):
        table = _taking(table, excerpt, _lowering_the_balance(proof), "balance")
    table = table.without_roles(*(r for r, c in table.roles.items() if c == proof.balance))
    return table.with_roles(balance=proof.balance).proving(
        f"'{proof.balance.header}' is the running balance of {signing.wording}.",
        "balance",
        *signing.roles,
    )


def _lowering_the_balance(proof: BalanceProof) -> Signing:
    """On a bank's statement, a debit is what lowers the balance."""
    two_sided = {"debit", "side"} & proof.signing.roles.keys()
    return proof.signing.turned() if two_sided and proof.run.sign > 0 else proof.signing


def _by_entries(
    store: Store, table: SourceTable, excerpt: Excerpt, fixed: bool, given: Collection[str]
) -> SourceTable:
    named = as_named(table, excerpt)
    proof = prove_by_entries(table, excerpt, named, fixed)
    if not proof and table.size > ROWS and "date" in table.roles and "vendor" not in table.roles:
        excerpt = whole_days(store, table)
        named = as_named(table, excerpt)
        proof = prove_by_entries(table, excerpt, named, fixed) if excerpt.figures else None
    if proof is None:
        return table
    journal = table if "account" in given else _with_accounts(table, excerpt, proof)
    account = journal.roles.get("account")
    if account and not differs_within(excerpt, account, proof):
        return table  # payments and their reversals
    if not account and proof.signing is not named:
        return table
    journal = replace(journal, balanced=True)
    if proof.signing is not named:
        journal = _taking(journal, excerpt, proof.signing, "entries")
    proved = [*proof.signing.roles]
    free = proof.key not in table.roles.values() and could_number_entries(proof.key)
    numbered = "entry" in table.roles and not is_constant(table.roles["entry"])
    if free and "entry" not in given and not numbered:
        journal = journal.with_roles(entry=proof.key)
    if journal.roles.get("entry") == proof.key:
        proved.append("entry")
    balanced = sum(not sum(proof.signing.amounts[row] for row in rows) for rows in proof.groups)
    sentence = (
        f"The postings under {proof.signing.wording} balance by '{proof.key.header}' "
        f"({balanced:,} of {len(proof.groups):,} tried)."
    )
    return journal.proving(sentence, *proved)


def _with_accounts(table: SourceTable, excerpt: Excerpt, proof: EntryProof) -> SourceTable:
    if "account" in table.roles:
        return table
    found = account_columns(table, excerpt, proof)
    if not found:
        return table
    account, *rest = found
    if account == table.roles.get("description"):
        table = table.without_roles("description")
    cells = excerpt.cells
    names = [
        column
        for column in rest
        if holds_codes(account) and not holds_codes(column)
        if len(set(zip(cells[account], cells[column], strict=True))) == len(set(cells[account]))
    ]
    doubt = None
    if len(rest) > len(names[:1]):
        doubt = f"'{account.header}' is taken for the account. If not, give --map account=COLUMN."
    table = table.guessing(doubt, account=account)
    return table.with_roles(account_name=names[0]) if names else table


def _by_two_columns(table: SourceTable, excerpt: Excerpt) -> SourceTable:
    """Two columns of money that are never filled together are two sides."""
    named = as_named(table, excerpt)
    if named and set(named.roles) != {"amount"}:
        return table
    headed = meanings(table.roles["amount"].header) if named else {}
    if headed.get("amount", 9) < 4 and not {"debit", "credit"} & headed.keys():
        return table
    for pair in pairs(table, excerpt):
        if len({currency_in(column.header) for column in pair.columns} - {None}) > 1:
            continue
        guessed = named is None or table.basis.get("amount") == "values"
        varied = len(set(pair.amounts)) > 2 or any(map(written_as_money, pair.columns))
        if varied and (guessed or (named and named.columns < pair.columns)):
            debits = sum(amount > 0 for amount in pair.amounts)
            commoner = pair if 2 * debits >= excerpt.size else pair.turned()
            proof = f"{pair.wording} are never filled together, so they are two sides."
            return _taking(table, excerpt, commoner, "nothing").proving(proof)
    return table


def _taking(table: SourceTable, excerpt: Excerpt, signing: Signing, shown_by: str) -> SourceTable:
    """With this signing. Arithmetic finds the two sides, but words say which is the debit."""
    if not {"debit", "side"} & signing.roles.keys():
        return signing.given_to(table)
    if said := _as_words_have_it(signing, excerpt, journal=shown_by == "entries"):
        return (signing if said > 0 else signing.turned()).given_to(table)
    table = signing.given_to(table)
    debits, credits = (sum(sign * amount > 0 for amount in signing.amounts) for sign in (1, -1))
    if shown_by == "balance" and debits > credits:
        return table
    if "debit" in signing.roles:
        debit, credit = (signing.roles[role].header for role in ("debit", "credit"))
        doubt = f"'{debit}' is taken for debits or money out, and '{credit}' for credits."
        return table.guessing(f"{doubt} If not, give --map debit=COLUMN.", **signing.roles)
    side = signing.roles["side"]
    marks = ", ".join(repr(cell[:20]) for cell, sign in signing.sides.items() if sign < 0)
    return table.guessing(
        f"Rows with {marks} under '{side.header}' are taken for credits. "
        f"If not, give --map 'side={side.header}=VALUE' with the value of a credit.",
        side=side,
    )


def _as_words_have_it(signing: Signing, excerpt: Excerpt, journal: bool) -> int:
    """Above 0 if headers, cells or minus signs agree with the signing, and below if they do not."""
    said = sum(sign * side_of(cell, journal) for cell, sign in signing.sides.items())
    minus = 0
    for role, sign in (("debit", 1), ("credit", -1)):
        if column := signing.roles.get(role):
            headed = meanings(column.header)
            worded = side_of(column.header.lower().removesuffix("s"), journal)
            said += sign * ((("debit" in headed) - ("credit" in headed)) or worded)
            minus += sign * written_with_minus(single(excerpt, column).amounts)
    if said or journal:
        return said or -minus
    commoner = sum((amount > 0) - (amount < 0) for amount in signing.amounts)
    return minus if minus * commoner > 0 else 0  # a card's statement writes refunds with a minus
