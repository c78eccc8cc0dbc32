"""The audit checks. Each registers itself when `tools.registry` imports its module."""
