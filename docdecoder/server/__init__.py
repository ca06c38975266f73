"""`docdecoder serve`: the APIs of DeepL and LibreTranslate, our own, and the review page."""
