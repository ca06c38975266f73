"""The search over a document's candidates, and their scores."""
