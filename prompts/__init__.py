"""The words that a model is given, one prompt to a file."""

from importlib.resources import files
from string import Template


def prompt(name: str, /, **values: object) -> str:
    """The file `NAME.md` with each `$variable` filled in. A missing variable is an error."""
    text = files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8")
    return Template(text).substitute(values).strip()
