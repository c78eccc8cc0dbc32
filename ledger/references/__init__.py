"""The tables that come with the population: vendors, staff, orders, balances and the bank."""
