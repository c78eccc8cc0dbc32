"""The whole job in one call."""

from typing import TYPE_CHECKING

from ..agent.llm.model import Model
from ..findings import Audit, Finding
from .opening import Books
from .session import Progress, Session, quiet
from .settings import Settings, SettingsError, load_settings

if TYPE_CHECKING:
    from pandas import DataFrame


def audit(
    source: "Books",
    settings: Settings | None = None,
    *,
    model: str | Model | None = None,
    progress: Progress = quiet,
    **options: object,
) -> Audit:
    """Audit files, folders or DataFrames. Files are written only when `out` names a folder.

    Options are the command's flags, such as `approval_limit=5000`, and fall back on the
    environment as flags do. A `Settings` object is used just as it is.
    """
    name, connected = (model, None) if isinstance(model, str) else (None, model)
    if settings is None:
        settings = load_settings(model=name, **options)
    elif options or name:
        raise SettingsError("give either a Settings object or options, not both")
    with Session(source, settings, connected, progress, eager=True) as session:
        return session.finish()


def findings_frame(audit: Audit) -> "DataFrame":
    """One row per finding, best first, with the fields of `findings.json`."""
    from pandas import DataFrame

    fields = [name for name, field in Finding.model_fields.items() if not field.exclude]
    return DataFrame([finding.model_dump() for finding in audit.findings], columns=fields)
