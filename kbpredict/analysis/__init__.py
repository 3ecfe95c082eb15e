"""How good a model is, and what a corpus holds."""
