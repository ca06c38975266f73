"""Model files: those that ship, and those that arrive on first use."""
