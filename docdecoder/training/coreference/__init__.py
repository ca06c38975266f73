"""The resolver's rankers and adapter."""
