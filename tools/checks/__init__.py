"""One audit check per module. Each registers itself when `tools.registry` imports it."""
