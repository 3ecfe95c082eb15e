"""Readers of text files, archives and chat logs."""
