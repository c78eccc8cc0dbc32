"""The accounts that a scheme needs: the book's own, or new ones named in its style."""

from collections import Counter
from random import Random

from .draft import NoRoom

# Nature: a number in the French chart, a Beancount root, and a name.
NEW_ACCOUNTS = {
    "suspense": ("471000", "Assets", "Suspense"),
    "fixed": ("215400", "Assets", "Equipment"),
    "prepaid": ("486000", "Assets", "Prepayments"),
    "stock": ("370000", "Assets", "Inventory"),
    "accrual": ("151800", "Liabilities", "Provisions"),
    "loan": ("455000", "Liabilities", "Loans"),
    "write_off": ("654000", "Expenses", "Bad debts"),
}


class Chart:
    def __init__(self, natures: dict[str, str], uses: Counter[str], random: Random) -> None:
        self.natures, self.uses, self.random = natures, uses, random

    def nature(self, account: str) -> str:
        """A busy account that nothing names is taken for the bank."""
        nature = self.natures.get(account, "other")
        return "cash" if nature == "control" else nature

    def account(self, nature: str) -> str:
        """One of the book's accounts of this nature, a busy one more often, or else a new one."""
        if own := [account for account in self.uses if self.nature(account) == nature]:
            return self.random.choices(own, [self.uses[account] for account in own])[0]
        if nature not in NEW_ACCOUNTS:
            raise NoRoom
        number, root, name = NEW_ACCOUNTS[nature]
        [(busiest, _)] = self.uses.most_common(1)
        if busiest.isdigit():
            return number
        if busiest[:1].isdigit():
            return f"{number} {name}"
        return f"{root}:{name.title().replace(' ', '')}" if ":" in busiest else name
