"""Phrase-based systems: Moses configurations, tables and the beam search."""
