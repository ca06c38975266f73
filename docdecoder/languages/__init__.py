"""The Language seam: all that is particular to a target language."""
