"""The review page: templates, style and script, served as they are."""
