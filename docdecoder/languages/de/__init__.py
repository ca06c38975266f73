"""German, where gender is bound up with case."""
