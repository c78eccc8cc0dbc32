"""Checks of payments that do not suit a journal."""
