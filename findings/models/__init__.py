"""Hits, findings and the audit, as plain data."""
