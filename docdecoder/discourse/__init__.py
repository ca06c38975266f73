"""Who and what a text speaks of: coreference, people and their genders."""
