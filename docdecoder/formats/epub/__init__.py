"""EPUB 2 and 3, whose pages are read as HTML."""
