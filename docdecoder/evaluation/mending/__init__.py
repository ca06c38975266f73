"""Harm to right translations, and repair of wrong ones."""
