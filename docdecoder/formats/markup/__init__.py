"""Markup that several formats share: setting it aside, and putting it back."""
