"""The `address` feature: each speaker addresses each listener in one register."""
