"""From text to a model file: count, smooth, prune, write."""
