"""Training of everything that docdecoder can load."""
