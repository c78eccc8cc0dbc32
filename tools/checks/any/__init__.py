"""Checks that suit any kind of book."""
