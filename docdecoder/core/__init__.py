"""What every layer uses: documents, results, errors, file I/O, the cache and downloads."""
