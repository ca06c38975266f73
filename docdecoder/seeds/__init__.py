"""Where the hypotheses come from that the search starts with."""
