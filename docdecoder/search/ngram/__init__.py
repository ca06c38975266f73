"""N-gram models in arrays that compiled code can query."""
