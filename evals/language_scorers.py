"""Each row's score from a language model on this machine, tuned and untuned, for any suite."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ..ledger import Book
from ..tools.checks.language.trained import adapter_picks
from ..tools.language.base_model import load_base_model
from ..tools.language.batches import picks
from ..tools.language.likelihood import Recipe, surprises
from ..tools.profiles.columns import Floats
from .harness import Setup


def language_scorers(setup: Setup) -> dict[str, Callable[[Book], Floats]]:
    """None unless asked for. They have no time limit, so a busy machine changes no figure."""
    scorers: dict[str, Callable[[Book], Floats]] = {}
    if name := setup.base_model:
        scorers = {
            "likelihood": partial(_likelihood, Recipe(name, math.inf)),
            "likelihood_random_order": partial(_likelihood, Recipe(name, math.inf, ordered=False)),
            "likelihood_untuned": partial(_likelihood, Recipe(name, math.inf, passes=0)),
            "trained_untuned": lambda book: picks(book, load_base_model(name), math.inf).scores,
        }
    if adapter := setup.adapter:
        scorers["trained"] = lambda book: adapter_picks(book, adapter, math.inf).scores
    return scorers


def _likelihood(recipe: Recipe, book: Book) -> Floats:
    with TemporaryDirectory() as folder:
        return surprises(book, recipe, Path(folder)).scores
