"""HTML, whose elements Markdown, Word and strings borrow as names for their markup."""
