"""Users' files in and out, and reports."""
