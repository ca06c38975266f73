"""What each feature and operation is worth on a test set, and tuning their weights."""
