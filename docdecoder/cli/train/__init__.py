"""`docdecoder train`."""
