"""Thin bridges between the Predictor and other programs. Each imports only what it needs."""
