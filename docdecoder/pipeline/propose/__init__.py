"""From features' wishes to edits, each with its probability of being an improvement."""
