"""Audit a group: each entity as its own book, and then the whole."""
