"""An adapter on disk, with what a run needs to carry on from it."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ...findings.atomic import replace_files
from ..contract import ToolError
from .base_model import LanguageModel

ADAPTER = "adapter.safetensors"
_MOMENTS = ("exp_avg", "exp_avg_sq", "step")


class Checkpoint(BaseModel):
    version: int = 1
    base_model: str
    data: str  # names what it was trained on
    steps: int = 0
    done: float = 0  # the share of the run
    seconds: float = 0


def read_checkpoint(folder: Path) -> Checkpoint | None:
    """None where there is no file that this release can use."""
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(folder / ADAPTER, "numpy") as file:
            checkpoint = Checkpoint.model_validate(json.loads((file.metadata() or {})["crossfoot"]))
    except (OSError, SafetensorError, KeyError, ValueError, ValidationError):
        return None
    return checkpoint if checkpoint.version == 1 else None


def save_checkpoint(
    folder: Path, checkpoint: Checkpoint, model: LanguageModel, optimiser: Any
) -> None:
    """One file, so that no interruption can part the weights from their place in the run."""
    from safetensors.torch import save

    tensors = dict(model.adapter())
    for name, weights in model.adapter().items() if checkpoint.done < 1 else ():
        tensors |= {f"{key}/{name}": each for key, each in optimiser.state[weights].items()}
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    folder.mkdir(parents=True, exist_ok=True)
    replace_files({folder / ADAPTER: save(on_cpu, {"crossfoot": checkpoint.model_dump_json()})})


def load_adapter(folder: Path, model: LanguageModel, optimiser: Any = None) -> None:
    from safetensors.torch import load_file

    tensors = load_file(folder / ADAPTER)
    for name, weights in model.adapter().items():
        if name not in tensors or tensors[name].shape != weights.shape:
            raise ToolError(f"{folder / ADAPTER} does not fit the model {model.name}")
        weights.data.copy_(tensors[name])
        if optimiser and f"step/{name}" in tensors:
            optimiser.state[weights] = {
                key: tensors[f"{key}/{name}"].to("cpu" if key == "step" else weights.device)
                for key in _MOMENTS
            }
