"""The sample folder of `crossfoot demo`, and how its audit did."""

from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..api import Audit, Settings
from ..api.settings import CLIENT_SETTINGS
from .books.company import APPROVAL_LIMIT
from .books.engagement import Planted, write_engagement


def prepare_demo(given: Settings) -> tuple[list[Path], Settings, list[Planted]]:
    """Save the files in `given.out`, and return them with the settings that suit them."""
    folder = given.out or Path()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        schemes = write_engagement(Path(scratch))
        files = [_save(draft, folder) for draft in sorted(Path(scratch).iterdir())]

    # The working folder's crossfoot.toml describes a client's book, not this one.
    own = {name: getattr(Settings(), name) for name in CLIENT_SETTINGS}
    own["approval_limit"] = [APPROVAL_LIMIT]
    if "embedding_model" not in given.model_fields_set:
        own["embedding_model"] = "spelling"  # the demo downloads nothing
    return files, given.model_copy(update=own), schemes


def _save(draft: Path, folder: Path) -> Path:
    """Under a name that overwrites nothing of the user's."""
    content = draft.read_bytes()
    paths = (folder / f"{draft.stem}{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.write_bytes(content)
    return path


def planted_note(schemes: list[Planted], audit: Audit) -> str:
    places = [place for scheme in schemes if (place := scheme.place_in(audit.findings))]
    where = f", within its first {max(places):,} findings" if places else ""
    return f"{len(schemes)} schemes were planted. The audit lists {len(places)} of them{where}."
