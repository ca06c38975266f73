"""Test sets, each with its scorer."""
