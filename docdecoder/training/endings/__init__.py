"""The trees that read a word's grammar from its ending."""
