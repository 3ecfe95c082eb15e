"""Tokens, letter case and filters: what training, learning and typing share."""
