"""A causal language model with a LoRA adapter, on a GPU where there is one."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from ..contract import ToolError
from ..hub import from_hub, quickest_on_cpu, require_vocabulary

RANK = 16
INSTALL = 'pip install ".[language]"'
Tensor = Any


@dataclass(frozen=True)
class Text:
    """Tokens, and the places at which the model is asked what comes next."""

    tokens: list[int]
    asked: list[int]
    answers: list[int]  # a token for each of `asked`


@dataclass
class LanguageModel:
    name: str
    network: Any  # its adapter starts as no change at all
    tokenizer: Any
    _tokens: dict[str, list[int]] = field(default_factory=dict[str, list[int]])

    def tokens(self, text: str) -> list[int]:
        """Text that spells a control token stays text."""
        if text not in self._tokens:
            encoded = self.tokenizer(text, add_special_tokens=False, split_special_tokens=True)
            self._tokens[text] = encoded["input_ids"]
        return self._tokens[text]

    @property
    def room(self) -> int:
        """The most tokens in one text."""
        return min(getattr(self.network.config, "max_position_embeddings", None) or 1024, 1024)

    def logits(self, texts: Sequence[Text]) -> Tensor:
        """A row for each place that is asked about, text by text."""
        import torch

        longest = max(len(text.tokens) for text in texts)
        # Padding follows the text, so a causal model needs no mask.
        padded = [text.tokens + [0] * (longest - len(text.tokens)) for text in texts]
        places = [n * longest + at for n, text in enumerate(texts) for at in text.asked]
        # The vocabulary is a fifth of a small model's work, so it is applied only where asked.
        hook = self.network.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: (inputs[0].flatten(0, 1)[places][None],)  # pyright: ignore[reportUnknownLambdaType]
        )
        with hook:
            tokens = torch.tensor(padded, device=self.network.device)
            return self.network(input_ids=tokens, use_cache=False).logits[0].float()

    def adapter(self) -> dict[str, Tensor]:
        return {name: each for name, each in self.network.named_parameters() if each.requires_grad}


def load_base_model(name: str) -> LanguageModel:
    if not find_spec("peft"):
        raise ToolError(f"it needs the extra `language`: {INSTALL}")
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForCausalLM, AutoTokenizer

    device, dtype = _hardware()

    def load(local: bool) -> tuple[Any, Any]:
        tokenizer: Any = AutoTokenizer.from_pretrained(name, local_files_only=local)
        require_vocabulary(tokenizer)
        options = {"local_files_only": local, "use_safetensors": True, "trust_remote_code": False}
        return AutoModelForCausalLM.from_pretrained(name, dtype=dtype, **options), tokenizer

    try:
        network, tokenizer = from_hub(name, "language model", load)
    except Exception as error:  # the hub, the network and torch each raise their own kinds
        cause = str(error).strip().partition("\n")[0]
        raise ToolError(
            f"the language model {name} could not be loaded ({cause}); name a folder that holds "
            "it with --base-model"
        ) from error
    lora = LoraConfig(
        r=RANK, lora_alpha=2 * RANK, target_modules=_adapted_layers(network), task_type="CAUSAL_LM"
    )
    with torch.random.fork_rng([]), warnings.catch_warnings(action="ignore"):
        torch.manual_seed(0)
        return LanguageModel(name, get_peft_model(network, lora).to(device).eval(), tokenizer)


def _adapted_layers(network: Any) -> list[str]:
    """The linear layers of the upper half. Gradients then stop there, which halves the work."""
    from torch.nn import Linear
    from transformers.pytorch_utils import Conv1D

    names = [
        name
        for name, module in network.named_modules()
        if isinstance(module, Linear | Conv1D) and module is not network.get_output_embeddings()
    ]
    return names[len(names) // 2 :] if network.config.num_hidden_layers > 2 else names


def _hardware() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    return "cpu", quickest_on_cpu()
