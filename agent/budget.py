"""Limits on what a model may spend."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    case_requests: int = 12
