"""The strings of programs, as XLIFF and PO hold them."""
