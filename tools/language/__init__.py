"""Small language models as detectors. PyTorch and peft are imported only when one is used."""
