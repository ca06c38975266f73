"""Manual evaluation of pronouns."""
