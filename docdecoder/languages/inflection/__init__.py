"""The inflection machinery that every language's grammar builds on."""
