"""Teaching a small encoder to read as the large one does."""
