"""Changing a file's text in place, so that the rest stays byte for byte."""
