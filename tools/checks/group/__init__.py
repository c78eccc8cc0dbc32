"""Checks that only make sense across the entities of a group."""
