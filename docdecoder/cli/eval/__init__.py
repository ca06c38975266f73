"""`docdecoder eval`."""
