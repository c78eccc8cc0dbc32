"""Checks of journals. `entries/` holds what they share."""
