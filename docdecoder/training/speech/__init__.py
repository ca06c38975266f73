"""Training the model of who speaks to whom."""
