"""Scores for any system's output."""
