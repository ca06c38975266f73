"""The probability that an edit is an improvement."""
