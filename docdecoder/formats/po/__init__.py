"""GNU gettext catalogues."""
