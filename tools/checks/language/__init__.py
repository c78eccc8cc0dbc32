"""Checks that run a language model on this machine, and only when asked for."""
