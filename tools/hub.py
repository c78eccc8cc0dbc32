"""Load a pretrained model from a folder or the cache, and download it only where neither has it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

Loaded = TypeVar("Loaded")


def from_hub(name: str, kind: str, load: Callable[[bool], Loaded]) -> Loaded:
    """`load` is told whether it must keep to local files, and raises if they are not whole."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging as transformers_logging

    constants.HF_HUB_DISABLE_TELEMETRY = True  # or the hub is called even for a local model
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    hub_logging.set_verbosity_error()
    try:
        return load(True)
    except Exception:  # a download that was cut short fails in many ways
        if Path(name).is_absolute() or Path(name).exists() or name.startswith("."):
            raise
    notice = "Downloading the %s %s, once. No ledger data is sent."
    logging.getLogger("crossfoot").warning(notice, kind, name)
    with suppress(HfHubHTTPError):  # with no network, fail now and not after minutes of retries
        url = hf_hub_url(name, "config.json")
        get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    return load(False)


def require_vocabulary(tokenizer: Callable[[str], dict[str, list[int]]]) -> None:
    """With its files missing, a tokenizer may still load, and read every word as the same one."""
    if tokenizer("paper")["input_ids"] == tokenizer("water")["input_ids"]:
        raise OSError("its tokenizer is missing")


def quickest_on_cpu() -> Any:
    """Half precision is several times quicker where it is native, and far slower elsewhere."""
    import torch

    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
