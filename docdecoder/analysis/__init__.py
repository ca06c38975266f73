"""What can be known of a text: its syntax, its word links, and whom and what it speaks of."""
