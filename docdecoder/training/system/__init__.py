"""Phrase-based systems, and tuning them."""
