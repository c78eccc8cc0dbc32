"""Fine-tune an adapter within a time budget. A run that was stopped carries on where it was."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .base_model import LanguageModel, Text
from .checkpoints import Checkpoint, load_adapter, read_checkpoint, save_checkpoint

LEARNING_RATE = 2e-3
WARM_UP_STEPS = 4
SECONDS_BETWEEN_SAVES = 60
progress = logging.getLogger("crossfoot.progress")


def fine_tune(
    model: LanguageModel,
    batch_at: Callable[[int], Sequence[Text]],
    folder: Path,
    data: str,
    *,
    steps: float,
    seconds: float,
    rate: float = LEARNING_RATE,
) -> Checkpoint:
    """Stops after `steps` or `seconds`, whichever is first. `data` names what the batches hold."""
    import torch

    weights = list(model.adapter().values())
    optimiser = torch.optim.AdamW(weights, weight_decay=0)
    state = read_checkpoint(folder)
    if state and (state.base_model, state.data) == (model.name, data):
        load_adapter(folder, model, optimiser)
    else:
        state = Checkpoint(base_model=model.name, data=data)
    saved = state.seconds
    try:
        while state.done < 1:
            started = time.monotonic()
            texts = batch_at(state.steps)
            warmth = min((state.steps + 1) / WARM_UP_STEPS, 1)
            optimiser.param_groups[0]["lr"] = rate * warmth * (1 - state.done)
            logits = model.logits(texts)
            answers = [token for text in texts for token in text.answers]
            loss = torch.nn.functional.cross_entropy(logits, logits.new_tensor(answers).long())
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
            state.steps += 1
            state.seconds += time.monotonic() - started
            state.done = max(state.steps / steps, state.seconds / seconds)
            left = duration(state.seconds * max(1 / state.done - 1, 0))
            progress.info(f"Fine-tuning: {min(state.done, 1):.0%}, about {left} to go")
            if state.seconds - saved > SECONDS_BETWEEN_SAVES:
                save_checkpoint(folder, state, model, optimiser)
                saved = state.seconds
    finally:  # Ctrl-C too
        if state.seconds > saved:
            save_checkpoint(folder, state, model, optimiser)
    return state


def duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 90 else f"{seconds:.0f} seconds"
