"""The word aligner's lexical table."""
