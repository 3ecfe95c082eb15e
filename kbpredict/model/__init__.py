"""The read-only n-gram model and its SQL."""
