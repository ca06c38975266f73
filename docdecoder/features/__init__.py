"""The document-level features, each written as factors over source words."""
