"""Findings against the errors that translators marked in systems' output."""
