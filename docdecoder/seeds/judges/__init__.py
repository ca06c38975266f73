"""The Judge seam: models that say how much likelier an edit is than what stands, in its place."""
