"""Features that hold quotation marks, names, terms and repeated segments to one form."""
