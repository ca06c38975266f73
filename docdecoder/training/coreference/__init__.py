"""The resolver's networks and its encoder's adapter."""
