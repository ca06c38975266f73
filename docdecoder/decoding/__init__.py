"""The way from a document's hypotheses to its best translation."""
