"""Ablations: what each feature and operation is worth on a test set."""
