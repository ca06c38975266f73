"""Word alignment of a sentence with its translation, with no corpus from the user."""
