"""Project files: reading and writing them, and the survey that fills them in."""
