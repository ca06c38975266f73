"""Scores for any system's output, and experiments with our own."""
