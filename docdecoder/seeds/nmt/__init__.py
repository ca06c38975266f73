"""An NMT model as the seeder."""
