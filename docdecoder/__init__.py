"""A document-level translation decoder."""
