"""The annealer. It sees arrays only."""
