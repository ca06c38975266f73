"""Tokens, morphology and syntax in one UD-shaped form, whichever parser made them."""
