import subprocess
import sys

import numpy as np
import pytest

from crossfoot.tools import ToolError
from crossfoot.tools.embeddings.embedding import load_encoder  # before the fixture replaces it

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "red", "green", "apples", "pears"]
WORDS += ["paper", "water"]


@pytest.fixture
def tiny_model(tmp_path):
    """A real transformer with random weights, in a folder."""
    from transformers import BertConfig, BertModel, BertTokenizer

    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(WORDS), **sizes)).save_pretrained(tmp_path)
    BertTokenizer(vocab={word: n for n, word in enumerate(WORDS)}).save_pretrained(tmp_path)
    return str(tmp_path)


def test_texts_of_mixed_lengths_keep_their_order_and_load_quietly(tiny_model, capfd):
    capfd.readouterr()
    encode = load_encoder(tiny_model)
    texts = ["red green apples", "pears", "red " * 100, "apples", "green pears"]
    alone = np.concatenate([encode([text]) for text in texts])
    assert np.allclose(encode(texts), alone, atol=1e-5)
    assert len(np.unique(alone.round(4), axis=0)) == len(texts)
    assert capfd.readouterr() == ("", "")


def test_a_folder_without_a_model_fails_in_one_line_and_announces_no_download(tmp_path, caplog):
    with pytest.raises(ToolError, match="could not be loaded") as failure:
        load_encoder(str(tmp_path))
    assert "\n" not in str(failure.value)
    assert "Downloading" not in caplog.text


def test_listing_the_tools_imports_no_heavy_library():
    code = (
        "import sys, crossfoot.tools as t; t.all_tools(); "
        "sys.exit(bool({'torch', 'pyod', 'sklearn'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
