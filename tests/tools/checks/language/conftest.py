import pytest


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A causal model with random weights, which reads text byte by byte."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("tiny-model")
    pieces = [*sorted(pre_tokenizers.ByteLevel.alphabet()), "Ġy", "Ġn"]
    bytewise = Tokenizer(
        models.BPE({piece: n for n, piece in enumerate(pieces)}, [("Ġ", "y"), ("Ġ", "n")])
    )
    bytewise.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    PreTrainedTokenizerFast(tokenizer_object=bytewise).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 4}
    config = LlamaConfig(
        vocab_size=len(pieces), num_hidden_layers=1, initializer_range=0.2, **sizes
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    return str(folder)
