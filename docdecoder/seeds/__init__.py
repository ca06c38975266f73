"""The Seeder seam: where the hypotheses come from that the search starts with."""
