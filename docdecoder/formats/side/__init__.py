"""What users give beside the text: n-best lists, genders, glossaries and decisions."""
