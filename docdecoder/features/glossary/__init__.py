"""The `glossary` feature: the user's terms are used, even where no hypothesis has them."""
