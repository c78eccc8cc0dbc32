"""The weights file: what each factor of each scorecard is worth."""

import tomllib
from functools import lru_cache
from pathlib import Path

from pydantic import FiniteFloat, TypeAdapter

from ..models.hit import Scorecard

Weights = dict[str, dict[str, float]]  # scorecard -> factor -> points for each unit
FITTED = Path(__file__).with_name("weights.toml")


def read_weights(path: Path | None = None) -> Weights:
    return _parsed((path or FITTED).read_text(encoding="utf-8-sig"))


@lru_cache(maxsize=8)
def _parsed(text: str) -> Weights:
    return TypeAdapter(dict[str, dict[str, FiniteFloat]]).validate_python(tomllib.loads(text))


def priors(card: Scorecard) -> dict[str, float]:
    own = {name: prior for name, (prior, _) in card.factors.items()}
    return {"base": card.base, **own, "money": card.money, "crowding": card.crowding}


def weights_of(card: Scorecard, weights: Weights) -> dict[str, float]:
    """A factor that the file does not know yet keeps its prior."""
    fitted = weights.get(card.name, {})
    return {name: fitted.get(name, prior) for name, prior in priors(card).items()}
