"""English noun phrases, people with their genders, and speech."""
