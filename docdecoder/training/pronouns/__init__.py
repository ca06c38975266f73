"""The pronoun network."""
