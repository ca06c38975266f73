"""Reports of what was changed and why."""
