"""Reading and changing grammatical gender in French, German and Spanish."""
