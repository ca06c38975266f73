"""Parallel text made ready for training: tokenised, numbered and word-aligned."""
