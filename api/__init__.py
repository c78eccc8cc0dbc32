"""crossfoot's only public Python. See docs/python.md."""

from ..findings import Audit, Finding
from ..ledger import ReadError
from .job import audit, findings_frame
from .session import Session
from .settings import Settings, SettingsError, load_settings

__all__ = [
    "Audit",
    "Finding",
    "ReadError",
    "Session",
    "Settings",
    "SettingsError",
    "audit",
    "findings_frame",
    "load_settings",
]
