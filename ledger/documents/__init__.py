"""Policies, contracts and invoices, read into passages."""
