"""The user's policies, contracts and invoices, as evidence about findings."""
