"""The measures, and their significance."""
