"""The sample book of `crossfoot demo`, and how its audit did."""

from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..api import Audit, Settings
from ..api.settings import CLIENT_SETTINGS
from .books import Scheme
from .books.company import APPROVAL_LIMIT, write_company


def prepare_demo(given: Settings) -> tuple[Path, Settings, list[Scheme]]:
    """Save the book in `given.out`, and return it with the settings that suit it."""
    folder = given.out or Path()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "book.csv")
        schemes = write_company(draft)
        content = draft.read_bytes()
    names = (f"sample-payments{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
    paths = (folder / name for name in names)
    book = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    book.write_bytes(content)

    # The working folder's crossfoot.toml describes a client's book, not this one.
    own = {name: getattr(Settings(), name) for name in CLIENT_SETTINGS}
    own["approval_limit"] = [APPROVAL_LIMIT]
    if "embedding_model" not in given.model_fields_set:
        own["embedding_model"] = "spelling"  # the demo downloads nothing
    return book, given.model_copy(update=own), schemes


def planted_note(schemes: list[Scheme], audit: Audit) -> str:
    cases = [[row.line for row in finding.rows] for finding in audit.findings]
    places = [place for scheme in schemes if (place := scheme.place_in(cases))]
    where = f", within its first {max(places):,} findings" if places else ""
    return f"{len(schemes)} schemes were planted. The audit lists {len(places)} of them{where}."
